package engine

import (
	"cmp"
	"context"
	"fmt"

	"mechanic/internal/api"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// request starts work that was asked for by name.
func (e *Engine) request(ctx context.Context, cmd api.Command) (*Run, error) {
	f, err := e.Named(ctx, cmd.Kind, cmd.Name)
	if err == nil {
		cmd.Task, err = e.adopt(f, cmd.Mode)
	}
	if err != nil {
		return nil, err
	}
	return e.begin(ctx, cmd, false)
}

// Named returns the finding for work that can be asked for by name.
func (e *Engine) Named(ctx context.Context, kind task.Kind, name string) (task.Finding, error) {
	job, err := e.job(kind)
	if err = cmp.Or(err, e.withheld(task.Finding{Kind: kind})); err != nil {
		return task.Finding{}, err
	}
	requester, ok := job.Job.(Requester)
	if !ok {
		return task.Finding{}, fmt.Errorf("%s work is found, not asked for", kind)
	}
	return requester.Request(ctx, name)
}

// Take runs what another machine found, unattended, until it ends, needs a person
// or is put off. If ctx ends first, the task stops where it can be picked up again.
func (e *Engine) Take(ctx context.Context, f task.Finding) (task.Task, error) {
	cmd := api.Command{Mode: task.Mode{Yes: true, Run: task.Cycle}, Wait: true}
	var err error
	if cmd.Task, err = e.adopt(f, cmd.Mode); err != nil {
		return task.Task{}, err
	}
	r, err := e.begin(ctx, cmd, true)
	if err != nil {
		return task.Task{}, err
	}
	return r.finish(ctx)
}

// finish waits for a task to stop, and stops it if ctx ends.
func (r *Run) finish(ctx context.Context) (task.Task, error) {
	defer context.AfterFunc(ctx, func() { r.cancel(context.Cause(ctx)) })()
	<-r.done
	return r.task, context.Cause(ctx)
}

// adopt returns the task for a finding that no search here made, making one if need be.
func (e *Engine) adopt(f task.Finding, mode task.Mode) (int64, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	fresh := e.newTask(f)
	fresh.task.Asked, fresh.task.Mode = true, mode
	var change store.Change
	for _, t := range e.Board.InView() {
		switch {
		case t.Kind != f.Kind || t.Key != f.Key || !t.State.Open():
		case len(t.Steps) == 0 && e.runs[t.ID] == nil:
			change.Delete = append(change.Delete, t.ID)
		case t.Mode.DryRun == mode.DryRun:
			return t.ID, nil
		}
	}
	if err := e.save(change, fresh); err != nil {
		return 0, err
	}
	return fresh.task.ID, e.pruneLocked()
}
