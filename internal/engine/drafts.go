package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mechanic/internal/api"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// editing returns the edit step that the task is at.
func (r *Run) editing(ctx context.Context) (editing, error) {
	t := r.task
	t.Mode.Yes, t.Mode.Force = false, true // no limit holds a person back
	step, err := r.e.next(ctx, t)
	if claimed, ok := step.(Claimed); ok { // the claim is taken when the task moves
		step = claimed.Then
	}
	switch step := step.(type) {
	case Edit:
		return editing{r, step}, nil
	case End:
		return editing{}, fmt.Errorf("task %d has nothing to edit: %s", t.ID, step.Reason)
	}
	return editing{}, cmp.Or(err, fmt.Errorf("task %d has nothing to edit at this step", t.ID))
}

// mostDrafts is how many untouched files are worth opening in an editor.
const mostDrafts = 8

// draft returns the task's files with its newest diff in them. It needs no claim: it changes nothing.
func (e *Engine) draft(ctx context.Context, cmd api.Command) ([]api.File, error) {
	t, err := e.Store.Task(cmd.Task)
	if err != nil {
		return nil, err
	}
	if t.State == task.Undone {
		t.Steps, t.Attempts = nil, nil
	}
	x, err := e.handle(t).editing(ctx)
	if err != nil {
		return nil, err
	}
	now, err := x.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := x.Load(x.startingPoint(cmd).Changes)
	if err != nil {
		return nil, err
	}
	var drafts []api.File
	for _, f := range changes {
		// The diff is carried over to a file that has been saved since, if it can be.
		if content, ok := diff.Merge(f.Before, now[f.Path], f.After); ok && len(f.Hunks()) > 0 {
			drafts = append(drafts, api.File{Path: f.Path, Base: task.HashOf(now[f.Path]), Content: content, Line: f.Hunks()[0].Line()})
		}
	}
	for _, path := range x.Rules.Editable {
		if len(drafts) < mostDrafts && !slices.ContainsFunc(drafts, func(f api.File) bool { return f.Path == path }) {
			draft := api.File{Path: path, Base: task.HashOf(now[path]), Content: now[path]}
			if path == t.File {
				draft.Line = t.Line
			}
			drafts = append(drafts, draft)
		}
	}
	return drafts, nil
}

// startingPoint is the diff that a person is looking at.
func (x editing) startingPoint(cmd api.Command) task.Option {
	a := cmp.Or(x.task.Attempt(cmd.Attempt), x.latest())
	switch {
	case a == nil || a.Step != x.Name:
		return task.Option{}
	case cmd.Option > 0 && cmd.Option <= len(a.Others):
		return a.Others[cmd.Option-1]
	}
	return a.Option
}

// edited takes a person's draft as a new attempt. One that the guard refuses is
// stored all the same, so that they can carry on from it.
func (r *Run) edited(ctx context.Context, cmd api.Command) (store.Change, error) {
	x, err := r.editing(ctx)
	if err != nil {
		return store.Change{}, err
	}
	now, err := x.snapshot(ctx)
	if err != nil {
		return store.Change{}, err
	}
	var files []diff.File
	for _, draft := range cmd.Files {
		if task.HashOf(now[draft.Path]) != draft.Base {
			return store.Change{}, errors.New(draft.Path + " was saved while its draft was open; edit again to start from that")
		}
		if f := (diff.File{Path: draft.Path, Before: now[draft.Path], After: draft.Content}); string(f.Before) != string(f.After) {
			files = append(files, f)
		}
	}
	r.dropAttempt("a person edited it")
	a := task.Attempt{By: task.Person, Outcome: task.Undecided}
	t := &r.task
	t.State, t.Reason, t.Standing, t.Mode.Yes = task.Running, "", false, false
	if err := x.vet(ctx, files, true); err != nil {
		a.Outcome, a.Reason = task.Refused, r.e.Masker.Mask(err.Error())
		t.State, t.Reason = task.Waiting, a.Reason
	}
	return x.add(a, Suggestion{Files: files}), nil
}
