package quickfix

import (
	"context"
	"maps"
	"slices"

	"mechanic/internal/lang/diagnostic"
)

// checker asks the project's tool about drafts.
type checker struct {
	ctx     context.Context
	project Project
	problem Problem
	// known holds the errors of each file in each tree that has been asked about.
	known map[*tree]map[string][]diagnostic.Diagnostic
	// err is the tool's first failure. After it nothing is asked, and no verdict counts.
	err error
}

// verdict is what the tool makes of a draft.
type verdict struct {
	// faults are the errors that the draft brings, and those of the Lead that it leaves.
	faults []diagnostic.Diagnostic
	// left counts those of the problem's Along that remain.
	left int
}

// check judges a draft by the problem's files, those that it edits, and some more.
func (c *checker) check(draft *tree, more []string) verdict {
	files := slices.AppendSeq(slices.Clone(more), maps.Keys(draft.unsaved))
	for _, d := range slices.Concat(c.problem.Lead, c.problem.Along) {
		files = append(files, d.File)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	after := c.errors(draft, files)
	v := verdict{faults: diagnostic.Without(after, c.problem.Along)}
	v.left = len(after) - len(v.faults)
	if len(v.faults) > 0 {
		before := c.errors(draft.saved(), files)
		hidden := diagnostic.Without(c.project.Old, before)
		v.faults = diagnostic.Without(after, append(diagnostic.Without(before, c.problem.Lead), hidden...))
	}
	return v
}

// errors returns those of some files in a tree.
func (c *checker) errors(t *tree, files []string) (all []diagnostic.Diagnostic) {
	if c.known[t] == nil {
		c.known[t] = map[string][]diagnostic.Diagnostic{}
	}
	known := c.known[t]
	var ask []string
	for _, file := range files {
		if _, ok := known[file]; !ok && t.read(file) != nil {
			ask, known[file] = append(ask, file), nil
		}
	}
	if len(ask) > 0 && c.err == nil {
		var found []diagnostic.Diagnostic
		found, c.err = c.project.Diagnose(c.ctx, ask, t.unsaved)
		for _, d := range found {
			if slices.Contains(ask, d.File) {
				known[d.File] = append(known[d.File], d)
			}
		}
	}
	for _, file := range files {
		all = append(all, known[file]...)
	}
	return all
}
