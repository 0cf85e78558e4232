// Package quickfix repairs type and lint errors by rule. Rules only guess, so the project's own
// tool checks each guess in unsaved buffers, and a guess is sure only if no rival passes too.
package quickfix

import (
	"cmp"
	"context"
	"slices"

	"mechanic/internal/check/analysis"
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
	// Old are the errors that were there then. A break can hide some, and its fix is not to blame for their return.
	Old []diagnostic.Diagnostic
	// Diagnose includes old errors, and may return those of other files too.
	Diagnose func(ctx context.Context, files []string, unsaved analysis.Buffers) ([]diagnostic.Diagnostic, error)
	// Fixes may be nil.
	Fixes func(ctx context.Context, d diagnostic.Diagnostic, unsaved analysis.Buffers) ([]analysis.Fix, error)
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

// rules are tried in order, until the developer's own change settles the matter.
var rules = []func(*repair){
	(*repair).followMoves,
	(*repair).followRenames,
	(*repair).restoreImports,
	(*repair).undoTypo,
	(*repair).addImport,
	(*repair).repointImport,
	(*repair).correctSpelling,
	(*repair).guessMoves,
	(*repair).guessRename,
	(*repair).dropImports,
	(*repair).applyToolFixes,
}

// repair is one search for a problem's fix.
type repair struct {
	*checker
	now     *tree
	history *history
	// lead is what the problem's Lead complains of, and all includes its Along.
	lead, all []complaint
	passed    []candidate
}

// candidate is a rule's guess.
type candidate struct {
	summary string
	draft   *tree
	// settled means that the developer's own change shows it to be right, whatever else passes.
	settled bool
	doubt   string
	// watch lists files that it may break, besides those that it edits.
	watch []string

	files []diff.File
	left  int // how many errors remain with it
}

// Repair looks for fixes. An error means that the tool gave no verdict.
func Repair(ctx context.Context, p Project, problem Problem) (Result, error) {
	if len(problem.Lead) == 0 {
		return Result{}, nil
	}
	now := newTree(p, languageOf(problem.Lead[0].File))
	r := &repair{now: now, history: newHistory(p, now), lead: complaints(problem.Lead)}
	r.all = append(complaints(problem.Along), r.lead...)
	r.checker = &checker{ctx: ctx, project: p, problem: problem, known: map[*tree]map[string][]diagnostic.Diagnostic{}}
	for _, rule := range rules {
		rule(r)
		if r.err != nil {
			return Result{}, r.err
		}
		if slices.ContainsFunc(r.passed, func(c candidate) bool { return c.settled }) {
			break
		}
	}
	return r.result(), nil
}

// offer keeps a candidate if it passes, and reports whether it does.
func (r *repair) offer(c candidate) bool {
	if c.draft == nil {
		return false
	}
	c.draft = c.draft.formatted(r.now)
	c.files = c.draft.changesFrom(r.now)
	same := func(other candidate) bool { return diff.Unified(other.files) == diff.Unified(c.files) }
	switch {
	case slices.ContainsFunc(r.passed, same):
		return true
	case len(c.files) == 0, Silences(c.files) != nil, r.history.takenBack(c.files) != nil:
		return false
	}
	verdict := r.check(c.draft, c.watch)
	if r.err != nil || len(verdict.faults) > 0 {
		return false
	}
	c.left = verdict.left
	r.passed = append(r.passed, c)
	return true
}

func (r *repair) result() (result Result) {
	if len(r.passed) == 0 {
		return result
	}
	slices.SortStableFunc(r.passed, func(a, b candidate) int {
		return cmp.Or(score(b.settled)-score(a.settled), a.left-b.left)
	})
	for _, c := range r.passed {
		result.Options = append(result.Options, Option{c.summary, c.files})
	}
	best := r.passed[0]
	result.Doubt = best.doubt
	if !best.settled && len(r.passed) > 1 {
		result.Doubt = cmp.Or(best.doubt, "another fix passes too: "+r.passed[1].summary)
	}
	result.Sure = result.Doubt == ""
	return result
}

// score counts the conditions that hold.
func score(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
