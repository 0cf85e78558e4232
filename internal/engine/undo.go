package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mechanic/internal/api"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// undo takes back a task and those that followed from it, as one write.
func (e *Engine) undo(ctx context.Context, id int64) ([]task.Task, error) {
	if t, err := e.Store.Task(id); err == nil && t.OnBranch() {
		return e.undoOnBranch(ctx, id)
	}
	release, err := e.Live.Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := errors.Join(e.Live.Busy(ctx), e.recover()); err != nil {
		return nil, err
	}
	family, err := e.family(id)
	if err != nil {
		return nil, err
	}
	var runs []*Run
	var written []diff.File
	change := store.Change{Closes: true}
	for _, t := range family {
		r, err := e.acquire(ctx, t.ID, false)
		if err != nil {
			return nil, err
		}
		defer r.release()
		files, err := r.Load(t.Kept())
		if err != nil {
			return nil, err
		}
		if err := e.Live.Undoable(ctx, t.Heads, files); err != nil {
			return nil, fmt.Errorf("task %d was not undone: %w", t.ID, err)
		}
		runs, written, change.Restore = append(runs, r), append(written, files...), slices.Insert(change.Restore, 0, t.ID)
	}

	first := runs[0]
	reversed, err := e.Live.Reverse(first.task.ID, written)
	if conflict, ok := errors.AsType[*live.ConflictError](err); ok {
		first.task.Reason, first.task.Backup = conflict.Error(), conflict.Backup
		return nil, errors.Join(err, first.save(store.Change{}))
	} else if err != nil {
		return nil, err
	}
	// A save made while a producer ran was kept as part of its output.
	aside, err := e.Live.SetAside(first.task.ID, slices.DeleteFunc(slices.Clone(reversed), func(f diff.File) bool { return edited(family, f.Path) }))
	if err != nil {
		return nil, err
	} else if aside != "" {
		first.event(asideIn + aside)
	}
	heads := e.Live.Heads(live.Paths(reversed))
	if err := e.Live.Write(live.Write{Task: &first.task, Files: reversed, Heads: heads, Undo: true}); err != nil {
		return nil, errors.Join(err, e.recover())
	}
	for i, r := range runs {
		r.end(task.Undone, "")
		r.task.Backup, family[i] = "", r.task.Brief()
	}
	if err := e.save(change, runs...); err != nil {
		return nil, errors.Join(err, e.recover())
	}
	return family, nil
}

// edited reports whether a file is in a diff that one of the tasks kept, and so was not generated.
func edited(tasks []task.Task, path string) bool {
	return slices.ContainsFunc(tasks, func(t task.Task) bool {
		return slices.ContainsFunc(t.Attempts, func(a task.Attempt) bool {
			return a.Outcome == task.Kept && slices.ContainsFunc(a.Changes, func(c task.Change) bool { return c.Path == path })
		})
	})
}

// family returns a task, or the latest if id is 0, and the kept tasks that followed from it, in the order they were kept.
func (e *Engine) family(id int64) ([]task.Task, error) {
	first, err := e.toUndo(id)
	if err != nil {
		return nil, err
	}
	family := []task.Task{first}
	for i := 0; i < len(family); i++ {
		children, err := e.Store.Children(family[i].ID)
		if err != nil {
			return nil, err
		}
		family = append(family, slices.DeleteFunc(children, func(t task.Task) bool { return !api.Allows(&t, api.Undo) })...)
	}
	slices.SortStableFunc(family, byKeeping)
	return family, nil
}

func byKeeping(a, b task.Task) int { return a.KeptAt.Compare(b.KeptAt) }

func (e *Engine) toUndo(id int64) (task.Task, error) {
	if id != 0 {
		t, err := e.Store.Task(id)
		if err == nil {
			_, err = api.RouteOf(&t, api.Undo)
		}
		return t, err
	}
	tasks, err := e.Store.History(0)
	if err != nil {
		return task.Task{}, err
	}
	tasks = slices.DeleteFunc(tasks, func(t task.Task) bool {
		return t.OnBranch() || !api.Allows(&t, api.Undo) || !slices.ContainsFunc(t.Kept(), func(c task.Change) bool { return c.Before != c.After })
	})
	if len(tasks) == 0 {
		return task.Task{}, errors.New("there is nothing to undo")
	}
	return slices.MaxFunc(tasks, byKeeping), nil
}

// undoOnBranch has a task's job take its commit off the branch.
func (e *Engine) undoOnBranch(ctx context.Context, id int64) ([]task.Task, error) {
	r, err := e.settle(ctx, api.Command{Op: api.Undo, Task: id}, false)
	if err != nil {
		return nil, err
	} else if r.task.State != task.Undone {
		return nil, fmt.Errorf("task %d was not undone: %s", id, r.task.Reason)
	}
	return []task.Task{r.task.Brief()}, nil
}

func (r *Run) revert(context.Context, api.Command) (store.Change, error) {
	r.enter(task.UndoStep).Status, r.task.State = task.StepRunning, task.Running
	return store.Change{}, nil
}
