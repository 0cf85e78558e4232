// Package app builds a working mechanic from a config: the jobs, the engine that
// runs them, and what watches the project. It decides nothing that they could.
package app

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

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

// Project is what can be done without the right to write: finding, probing and reading the record.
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
}

// Load opens a project. Source files are looked for under roots, or else where the config says.
func Load(cfg *config.Config, roots []string) (*Project, error) {
	p := &Project{
		Config: cfg, masker: cfg.Masker(), model: llm.New(cfg.Model), pm2: &pm2.Cache{},
		checker: syntax.NewChecker(cfg.Root, filepath.Join(cfg.StateDir, "syntax")),
		sources: files.Set{Root: cfg.Root, Roots: roots},
	}
	if cfg.Withholds(config.Tools) != nil {
		p.checker.KeepOut()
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
	repairs := repair.Project{Config: cfg, Store: p.Store, Guard: p.guard}
	p.contracts = contract.New(cfg, p.Store, p.guard)
	p.syntax = repair.NewSyntax(repairs, p.checker, p.sources)
	p.logs = &repair.Logs{Project: repairs, Masker: p.masker, PM2: p.pm2, ReadOnly: true}
	return p, nil
}

// Close releases the project.
func (p *Project) Close() error {
	p.checker.Close()
	return p.Store.Close()
}

// liveJobs are those that work on the developer's checkout, the most urgent first.
func (p *Project) liveJobs() []engine.Job { return []engine.Job{p.contracts, p.syntax, p.logs} }

// Check lists the findings. If since is set, contracts are compared with that git ref.
func (p *Project) Check(ctx context.Context, since string) ([]task.Finding, error) {
	if since != "" {
		if err := p.contracts.Since(ctx, since); err != nil {
			return nil, err
		}
	}
	var all []task.Finding
	for _, job := range p.liveJobs() {
		findings, err := job.Find(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, findings...)
	}
	for i := range all {
		all[i].Message, all[i].Blocked = p.masker.Mask(all[i].Message), p.masker.Mask(all[i].Blocked)
	}
	return all, nil
}

// Skipped lists the source files to which the last search gave no verdict, and what it left out of logs.
func (p *Project) Skipped() []syntax.Skipped {
	_, skipped := p.syntax.Coverage()
	return append(skipped, p.logs.Skipped()...)
}

// Gaps says what the last search should have covered and could not, and which settings were passed over.
func (p *Project) Gaps() []string {
	gaps := syntax.Summarize(slices.DeleteFunc(p.Skipped(), func(s syntax.Skipped) bool { return s.Expected }))
	if _, trouble := p.logs.Coverage(); trouble != "" {
		gaps = append(gaps, p.masker.Mask(trouble))
	}
	return slices.Concat(p.Config.Notes, gaps)
}

// Interrupted reports an error if a step's write has been neither kept nor taken back.
func (p *Project) Interrupted() error {
	journal, err := p.Store.Journal()
	if journal != nil {
		return errors.New("a step is being verified or was interrupted, so these files may hold an unverified edit; `mechanic fix` rolls back an interrupted one")
	}
	return err
}

// Probes returns the project's probes.
func (p *Project) Probes() *probe.Set { return p.probesOf(p.model.Probe) }

func (p *Project) probesOf(model func(context.Context) (llm.Info, error)) *probe.Set {
	// Without their memory, probes only lose their past.
	return probe.New(p.Config, probe.Deps{
		Masker: p.masker, Model: model, PM2: p.pm2,
		Load: func(key string) []byte {
			saved, _ := store.Recall[[]byte](p.Store, key)
			return saved
		},
		Save: func(key string, memory []byte) { _ = store.Remember(p.Store, key, memory) },
	})
}
