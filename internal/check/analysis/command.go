package analysis

import (
	"context"
	"path/filepath"
	"slices"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// A driver says how one tool is asked about some files, and how its answer is read.
type driver struct {
	check func(*request) ([]finding, error)
	// fix returns what the tool offers for one of all that check found. It is nil for a tool that fixes nothing.
	fix func(r *request, f finding, all []finding) ([]offer, error)
	// env is added to the tool's environment.
	env   []string
	close func()
}

// drivers has an entry for each tool that is no language server. Each call gives new ones, as some keep state.
func drivers() map[string]driver {
	golang, eslint, mypy := &goBuilder{}, &eslintWorker{}, &mypyShadows{}
	return map[string]driver{
		"command":  {check: runCommand},
		"go build": {check: golang.check, env: goOffline},
		"go vet":   {check: goVet, fix: listedOffers, env: goOffline},
		"mypy":     {check: mypy.check, env: []string{"PYTHONDONTWRITEBYTECODE=1"}},
		"ruff":     {check: ruffCheck, fix: listedOffers},
		"eslint":   {check: eslint.check, fix: listedOffers, close: eslint.stop},
		"oxlint":   {check: oxlint.check, fix: oxlint.fix},
		"biome":    {check: biome.check, fix: biome.fix},
	}
}

func init() {
	for protocol := range drivers() {
		Protocols[protocol] = startCommand
	}
}

// finding is a diagnostic as a tool gave it.
type finding struct {
	diagnostic.Diagnostic
	warning bool
	offers  []offer
}

// commandAnalyzer is the Analyzer for all drivers.
type commandAnalyzer struct {
	driver
	root string
	tool toolchain.Tool
	// changed holds the files that have been saved since the last answer.
	changed map[string]bool
}

func startCommand(_ context.Context, root string, tool toolchain.Tool) (Analyzer, error) {
	root, err := filepath.EvalSymlinks(root) // tools print real paths
	if err != nil {
		return nil, err
	}
	a := &commandAnalyzer{drivers()[tool.Protocol], root, tool, map[string]bool{}}
	if a.fix != nil {
		return commandFixer{a}, nil
	}
	return a, nil
}

func (a *commandAnalyzer) Changed(paths []string) {
	for _, name := range paths {
		a.changed[name] = true
	}
}

func (a *commandAnalyzer) Close() {
	if a.close != nil {
		a.close()
	}
}

func (a *commandAnalyzer) Diagnose(ctx context.Context, files []string, unsaved Buffers) (all []diagnostic.Diagnostic, err error) {
	const batch = 500 // names that fit on any command line
	batches := slices.Collect(slices.Chunk(files, batch))
	if a.tool.Scope == toolchain.Whole {
		batches = [][]string{nil}
	}
	for _, files := range batches {
		r := a.newRequest(ctx, files, unsaved)
		found, err := r.findings()
		r.end()
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			if !f.warning || a.tool.WarningsFail {
				all = append(all, f.Diagnostic)
			}
		}
	}
	return all, nil
}
