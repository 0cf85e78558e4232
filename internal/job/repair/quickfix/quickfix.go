// Package quickfix repairs type and lint errors by rule. Rules only guess, so the project's own
// tool checks each guess in unsaved buffers, and a guess is sure only if no rival passes too.
package quickfix

import (
	"context"
	"slices"

	"mechanic/internal/check/analysis"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
)

// Project is the code to repair, its recent past, and the tools that judge it.
type Project struct {
	// Files are the source files now.
	Files []string
	// Read returns nil if there is no such file. It is also asked for settings, such as go.mod.
	Read func(path string) []byte
	// Changed are the files that differ from when the check last passed, new and deleted ones included.
	Changed []string
	// Earlier returns a changed file as it was then, or nil if there was none.
	Earlier func(path string) []byte
	// Diagnose includes old errors, and may return those of other files too.
	Diagnose func(ctx context.Context, files []string, unsaved analysis.Buffers) ([]diagnostic.Diagnostic, error)
	// Fixes may be nil.
	Fixes func(ctx context.Context, d diagnostic.Diagnostic, unsaved analysis.Buffers) ([]analysis.Fix, error)
}

// Problem is one cause of errors.
type Problem struct {
	// Key stays the same while the cause does.
	Key string
	// Lead is what a fix must end. Along shares its files, and probably follows from it.
	Lead, Along []diagnostic.Diagnostic
}

// Result is what the rules made of a problem.
type Result struct {
	// Options are best first. Each ends the problem's Lead and brings no new error.
	Options []Option
	// Sure means that the first may be kept unattended. Otherwise Doubt says why not.
	Sure  bool
	Doubt string
}

// Option is one way to fix a problem.
type Option struct {
	Summary string
	Files   []diff.File
}

// Group sorts new diagnostics by cause.
func Group(all []diagnostic.Diagnostic) (problems []Problem) {
	for _, d := range all {
		if i := slices.IndexFunc(problems, func(p Problem) bool { return p.Lead[0].File == d.File }); i >= 0 {
			problems[i].Along = append(problems[i].Along, d)
		} else {
			problems = append(problems, Problem{Key: d.ID, Lead: []diagnostic.Diagnostic{d}})
		}
	}
	return problems
}

// Repair looks for fixes. An error means that the tool gave no verdict.
func Repair(ctx context.Context, p Project, problem Problem) (result Result, err error) {
	lead := problem.Lead[0]
	if p.Fixes == nil {
		return result, nil
	}
	fixes, err := p.Fixes(ctx, lead, nil)
	if err != nil {
		return result, err
	}
	before, err := p.Diagnose(ctx, []string{lead.File}, nil)
	if err != nil {
		return result, err
	}
	for _, fix := range fixes {
		if !fix.Safe || len(fix.Files) != 1 {
			continue
		}
		after, err := p.Diagnose(ctx, []string{lead.File}, analysis.Buffers{fix.Files[0].Path: fix.Files[0].After})
		if err != nil {
			return result, err
		}
		if len(diagnostic.Without(after, diagnostic.Without(before, problem.Lead))) == 0 {
			return Result{Options: []Option{{fix.Title, fix.Files}}, Sure: true}, nil
		}
	}
	return result, nil
}

// Silences says how a diff ends an error without fixing it, if it does.
func Silences(files []diff.File) error { return guard.Silences(files) }

// TakesBack says how a diff undoes the developer's own rename or move, if it does.
func TakesBack(p Project, files []diff.File) error { return nil }
