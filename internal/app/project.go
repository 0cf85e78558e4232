// Package app builds a working mechanic from a config: the jobs, the engine that
// runs them, and the watchers. The command line reaches the engine and the store only through it.
package app

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/check/gate"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/contract"
	"mechanic/internal/job/repair"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/ops/probe"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree/files"
)

// Project holds the parts that need no writer's lock: enough to search and to probe.
type Project struct {
	Config *config.Config
	Store  *store.Store

	masker    *secret.Masker
	guard     *guard.Guard
	checker   *syntax.Checker
	model     *llm.Client
	pm2       *pm2.Cache
	sources   files.Set
	contracts *contract.Job
	syntax    *repair.Syntax
	logs      *repair.Logs
	gates     *gate.Gates
	types     *repair.Diagnostics
	tests     *repair.Tests
	monitored []repair.Monitored // types, lint and tests
}

// load opens a project. Source files are looked for under roots, or else where the config says.
func load(cfg *config.Config, roots []string) (*Project, error) {
	p := &Project{
		Config: cfg, masker: cfg.Masker(), model: llm.New(cfg.Model), pm2: &pm2.Cache{},
		checker: syntax.NewChecker(cfg.Root, filepath.Join(cfg.StateDir, "syntax"), config.StateRoot()),
		sources: files.Set{Root: cfg.Root, Roots: roots},
	}
	if cfg.Withholds(config.Tools) != nil {
		p.checker.StartOutsideProject()
	}
	if roots == nil {
		p.sources.Roots = cfg.Repair.Roots
	}
	var err error
	if p.sources.Ignore, err = files.Compile(cfg.Repair.Ignore); err != nil {
		return nil, cfg.Wrong("repair.ignore", err.Error(), "")
	}
	if p.guard, err = guard.New(cfg, p.checker.Verdict); err != nil {
		return nil, err
	}
	if err := cfg.Register(); err != nil {
		return nil, err
	}
	if p.Store, err = store.Open(cfg.StateDir); err != nil {
		return nil, err
	}
	p.gates = gate.New(cfg, p.Store)
	repairs := repair.Project{Config: cfg, Store: p.Store, Guard: p.guard}
	p.contracts = contract.New(cfg, p.Store, p.guard)
	p.contracts.Copy = p.gates.Snapshot("cascade")
	p.syntax = repair.NewSyntax(repairs, p.checker, p.sources)
	p.logs = &repair.Logs{Project: repairs, Masker: p.masker, PM2: p.pm2, ReadOnly: true}
	// A type checker needs the whole project, whichever files were asked about.
	p.addMonitored(repairs, files.Set{Root: cfg.Root, Roots: cfg.Repair.Roots, Ignore: p.sources.Ignore})
	return p, nil
}

// Close releases the project.
func (p *Project) Close() error {
	for _, job := range p.monitored {
		job.Close()
	}
	p.checker.Close()
	return p.Store.Close()
}

// liveJobs are those that work on the developer's checkout, the most urgent first.
func (p *Project) liveJobs() []engine.Job {
	return []engine.Job{p.contracts, p.syntax, p.types, p.monitored[1], p.logs, p.tests}
}

// skipped lists the source files that the last search did not check, and what it left out of logs.
func (p *Project) skipped() []syntax.Skipped {
	_, skipped := p.syntax.Coverage()
	return append(skipped, p.logs.Skipped()...)
}

// gaps says what the last search should have covered and could not, and which settings were ignored.
func (p *Project) gaps() []string {
	gaps := syntax.Summarize(slices.DeleteFunc(p.skipped(), func(s syntax.Skipped) bool { return s.Expected }))
	if _, gap := p.logs.Coverage(); gap != "" {
		gaps = append(gaps, p.masker.Mask(gap))
	}
	return slices.Concat(p.Config.Notes, gaps)
}

func (p *Project) newProbes(model func(context.Context) (llm.Info, error)) *probe.Set {
	// A store error is ignored: it costs only a probe's earlier results.
	return probe.New(p.Config, probe.Deps{
		Masker: p.masker, Model: model, PM2: p.pm2,
		Load: func(key string) []byte {
			saved, _ := store.Recall[[]byte](p.Store, key)
			return saved
		},
		Save: func(key string, memory []byte) { _ = store.Remember(p.Store, key, memory) },
	})
}

// Withheld says what work on a finding needs that the project is not trusted with, or returns nil.
// Those settings are already missing from the config. This stops a job from running without them, or detecting others.
func (p *Project) Withheld(f task.Finding) error { return p.Config.Withholds(p.needs(f)...) }

// needs lists the settings that work on a finding relies on.
func (p *Project) needs(f task.Finding) (keys []string) {
	cfg := p.Config
	switch f.Kind {
	case task.Contract:
		for i, n := range cfg.Nodes {
			if strings.Contains("+"+f.Node+"+", "+"+n.ID+"+") {
				keys = append(keys, fmt.Sprintf("nodes[%d]", i))
			}
		}
		return keys
	case task.Syntax, task.Log:
		if f.Kind == task.Log && cfg.Repair.Verify == "" && !slices.ContainsFunc(cfg.Withheld, implied) {
			return []string{config.Tools}
		}
		return []string{"repair.verify"}
	case task.Type, task.Lint, task.Test:
		return []string{config.Tools, "repair.verify"}
	case task.Issue:
		keys = []string{"issues"}
	case task.Improve:
		keys = []string{"improve", "reviewers"}
	}
	return append(keys, config.Tools, "gates")
}

func implied(p config.Permission) bool { return p.Implied }
