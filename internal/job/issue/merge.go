package issue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/model/prompt"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/gitcopy"
)

// planMerge drafts the merge of the base into the branch, and gives it to the round if it has conflicts.
func (w *work) planMerge(ctx context.Context, now reading, r *round) error {
	tree := w.Gates.Tree
	m, err := tree.Merge(ctx, now.tip, now.base)
	if errors.Is(err, gitcopy.ErrOldGit) && !now.pull.Conflicts {
		return nil
	} else if err != nil || len(m.Conflicts) == 0 {
		return err
	}
	release, err := tree.At(m.Draft).Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	const cannot = "the conflict with %s needs a person, since %s"
	if i := slices.IndexFunc(m.Conflicts, func(name string) bool { return !w.mayRevise(name) }); i >= 0 {
		r.Obstacle = fmt.Sprintf(cannot, now.pull.Base, "mechanic may not edit "+m.Conflicts[i])
	} else if len(m.Unmarked) > 0 {
		r.Obstacle = fmt.Sprintf(cannot, now.pull.Base, m.Unmarked[0]+" was moved or deleted, or is not text")
	} else {
		r.Merge, r.Incoming = &m, now.base
	}
	return nil
}

// merging reports whether the round's work is on top of a merge. One that fails is left out if more was asked for.
func (w *work) merging() bool {
	return w.Round.Merge != nil && (!w.t.Done(stepMerge) || w.kept(stepMerge) != nil)
}

const conflictLegend = `A conflict has the pull request's lines after <<<<<<<, the lines that both started from after |||||||, and the base's lines after =======.
`

// resolveConflicts is the step in which the model resolves the merge's conflicts. The gates judge the result against the new base.
// Even a small model is asked for blocks: a span that is written back takes its layout from the old one, which markers break.
func (w *work) resolveConflicts(ctx context.Context) engine.Edit {
	var files []prompt.File
	for _, name := range w.Round.Merge.Conflicts {
		f := prompt.File{Path: name}
		content, _ := w.Gates.Tree.Read(ctx, w.parent(), name) // the step reads it again, and reports a failure
		for _, c := range gitcopy.ConflictsIn(content) {
			f.Parts = append(f.Parts, prompt.Excerpt{Path: name, From: c.From + 1, To: c.To})
		}
		files = append(files, f)
	}
	step := w.editBranch(stepMerge, files)
	step.Brief.Lead = w.revisionLead() + "The base has been merged into it. " + conflictLegend
	step.Brief.Task = step.Brief.Lead + "Replace each conflict, markers and all, with code that keeps what both sides meant. Change nothing else."
	if w.Round.Request != "" {
		step.Brief.Task += "\nWhat follows is done after the merge. Heed only what it says of the conflicts.\n" + w.Round.Request
	}
	step.Format = w.formatAgainstBase(step.Format)
	step.Vet, step.Optional = w.resolvesAll, w.Round.Request != ""
	step.NeedsPerson = func(files []diff.File) string {
		return guard.ChangesAJudge(slices.DeleteFunc(slices.Clone(files), keepsBothSides))
	}
	return step
}

type formatter = func(context.Context, []diff.File) []diff.File

// formatAgainstBase formats the lines that differ from the base's. A file with
// markers cannot be formatted, so compared with that, every line would count as changed.
func (w *work) formatAgainstBase(format formatter) formatter {
	return func(ctx context.Context, files []diff.File) []diff.File {
		fromBase := slices.Clone(files)
		for i, f := range files {
			var err error
			if fromBase[i].Before, err = w.Gates.Tree.Read(ctx, w.Round.Incoming, f.Path); err != nil {
				return files
			}
		}
		tidy := format(ctx, fromBase)
		for i, f := range files {
			tidy[i].Before = f.Before
		}
		return tidy
	}
}

func (w *work) resolvesAll(files []diff.File) error {
	const markersEach = 4
	markers := func(content []byte) int {
		return len(slices.DeleteFunc(diff.Shown(content), func(line string) bool { return !gitcopy.IsConflictMarker(line) }))
	}
	for _, name := range w.Round.Merge.Conflicts {
		i := diff.Index(files, name)
		if i < 0 || markers(files[i].After) > markers(files[i].Before)-markersEach*len(gitcopy.ConflictsIn(files[i].Before)) {
			return fmt.Errorf("%s still has conflict markers", name)
		}
	}
	return nil
}

// keepsBothSides reports whether a resolution has the lines that the conflicted file had, and
// no others. That is the usual conflict in a test file: each side has added a test in the same place.
func keepsBothSides(f diff.File) bool {
	lines := func(content []byte) (all []string) {
		for _, line := range diff.Shown(content) {
			if trimmed := strings.TrimSpace(line); trimmed != "" && !gitcopy.IsConflictMarker(line) {
				all = append(all, trimmed)
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(all)))
	}
	return slices.Equal(lines(f.Before), lines(f.After))
}
