package engine

import (
	"cmp"
	"context"
	"slices"

	"mechanic/internal/check"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
	"mechanic/internal/tree/live"
)

// generators returns the checks that prepare for the others.
func (s Edit) generators() []check.Check {
	return slices.DeleteFunc(slices.Clone(s.Checks), func(c check.Check) bool { return !c.Prepares })
}

func isProducer(c check.Check) bool { return c.Produces && !c.Prepares }

// endGenerating makes what the generators wrote part of the step's write, so that a save to those files from now on is the user's.
func (x editing) endGenerating() error {
	generated, err := x.e.Live.Generated()
	if err != nil {
		return err
	}
	var later []string
	if slices.ContainsFunc(x.Checks, isProducer) {
		later = x.Generated
	}
	generated = slices.DeleteFunc(generated, func(f diff.File) bool { return slices.Contains(later, f.Path) })
	if err := x.noteRegenerated(generated, x.e.Live.Dir); err != nil {
		return err
	}
	return x.e.Live.EndGenerating(x.enter(x.Name).Regenerated, later)
}

// generatedIn lists the generators' files in a tree.
func (s Edit) generatedIn(dir tree.Dir) ([]string, error) {
	return files.Within(string(dir), s.Generates)
}

// lacksSurvey reports whether the copy may yet show what the generators change, and what that breaks.
func (x editing) lacksSurvey() bool {
	step := x.enter(x.Name)
	return len(x.generators()) > 0 && len(x.rehearsable()) > 0 && step.InCopy == nil && step.Unrehearsed == ""
}

// survey finds that out, so that the first diff is made knowing it.
func (x editing) survey(ctx context.Context) error {
	step := x.enter(x.Name)
	if err := x.e.Sandbox.Unusable(); err != nil {
		step.Unrehearsed = err.Error()
	} else if result := x.measureCopy(ctx, x.judge()); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if result.Status == task.Skip {
		step.Unrehearsed = cmp.Or(step.Unrehearsed, result.Summary)
	}
	return x.save(store.Change{})
}

// regeneratedInCopy records what the generators have just done in the copy.
func (x editing) regeneratedInCopy(copy tree.Dir) error {
	was, err := x.generatedIn(x.e.Live.Dir)
	now, copyErr := x.generatedIn(copy)
	var before []diff.File
	for _, path := range union(was, now) {
		content, readErr := x.e.Live.Read(path)
		before, err = append(before, diff.File{Path: path, Before: content}), cmp.Or(err, readErr)
	}
	return cmp.Or(err, copyErr, x.noteRegenerated(before, copy))
}

// noteRegenerated records how the files in dir differ from their Before.
func (x editing) noteRegenerated(generated []diff.File, dir tree.Dir) (err error) {
	var changes []task.Change
	var contents [][]byte
	for _, f := range generated {
		if f.After, err = dir.Read(f.Path); err != nil {
			return err
		} else if f.Changed() {
			changes, contents = append(changes, live.Record(f)), append(contents, f.Before, f.After)
		}
	}
	step := x.enter(x.Name)
	if slices.Equal(changes, step.Regenerated) {
		return nil
	}
	step.Regenerated = changes
	return x.e.Store.Attach(x.task.ID, contents)
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
