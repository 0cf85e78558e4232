package quickfix

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
)

// checker asks the project's tool about drafts.
type checker struct {
	ctx     context.Context
	project Project
	problem Problem
	history *history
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

func newChecker(ctx context.Context, p Project, problem Problem, h *history) *checker {
	return &checker{ctx: ctx, project: p, problem: problem, history: h, known: map[*tree]map[string][]diagnostic.Diagnostic{}}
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
		v.faults = diagnostic.Without(after, diagnostic.Without(c.errors(draft.saved(), files), c.problem.Lead))
	}
	if len(v.faults) > 0 && c.wereThereEarlier(v.faults, after, files) {
		v.faults = nil
	}
	return v
}

// wereThereEarlier reports whether some of a draft's errors are only old ones in a new guise: the break
// hid them, or they have moved with their file, or their message has a new name in it.
func (c *checker) wereThereEarlier(faults, all []diagnostic.Diagnostic, files []string) bool {
	h := c.history
	// Some tools cannot resolve an import of a file that is only a buffer, and so would excuse any missing name.
	isMissing := func(d diagnostic.Diagnostic) bool { return understand(d).kind <= unknownName && h.origin[d.File] == "" }
	if !h.isKnown() || slices.ContainsFunc(faults, isMissing) {
		return false
	}
	asEarlier := func(list []diagnostic.Diagnostic) []diagnostic.Diagnostic {
		list = slices.Clone(list)
		for i, d := range list {
			message, _, _ := strings.Cut(d.Message, "\n")
			for _, rn := range h.renames {
				message = strings.ReplaceAll(message, rn.name, rn.from)
			}
			list[i].ID = diagnostic.ID(cmp.Or(h.origin[d.File], d.File), d.Code, message)
		}
		return list
	}
	var then []string
	for _, file := range files {
		if slices.ContainsFunc(faults, func(d diagnostic.Diagnostic) bool { return d.File == file }) {
			then = append(then, cmp.Or(h.origin[file], file))
		}
	}
	failure := c.err
	earlier := asEarlier(c.errors(h.earlier, then))
	c.err = failure // With no verdict on the past, the faults stand.
	return len(diagnostic.Without(asEarlier(faults), diagnostic.Without(earlier, asEarlier(diagnostic.Without(all, faults))))) == 0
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
