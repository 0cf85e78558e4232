package engine

import (
	"cmp"
	"context"
	"fmt"

	"mechanic/internal/api"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// Do carries out a command about tasks.
func (e *Engine) Do(ctx context.Context, cmd api.Command) (reply api.Reply, err error) {
	var r *Run
	switch cmd.Op {
	case api.Look:
		err = e.Look(ctx, cmd.Kinds...)
		return api.Reply{Tasks: e.Board.InView()}, err
	case api.History, api.Show:
		return Read(e.Store, cmd)
	case api.Undo:
		reply.Tasks, err = e.undo(ctx, cmd.Task)
		return reply, err
	case api.DecideEach:
		return e.decideEach(ctx, cmd.Each)
	case api.Draft:
		reply.Files, err = e.draft(ctx, cmd)
		return reply, err
	case api.Select:
		return reply, e.selected(cmd.Task)
	case api.Request:
		r, err = e.request(ctx, cmd)
	case api.Start:
		r, err = e.begin(ctx, cmd, false)
	default:
		r, err = e.decide(ctx, cmd, false)
	}
	if err != nil {
		return reply, err
	}
	if !cmd.Wait {
		t, err := e.Store.Task(r.id)
		return api.Reply{Task: &t}, err
	}
	if err := r.wait(ctx); err != nil {
		return reply, err
	}
	// Work that was asked for by name, such as a whole cascade, has done that of the tasks which a search made.
	if t := &r.task; t.Asked && !t.OnBranch() && t.State.Succeeded() {
		_ = e.Look(ctx, t.Kind) // it has succeeded even so, and the next search withdraws them
	}
	return api.Reply{Task: new(r.task.Clone())}, nil
}

// Read answers the commands that need no engine, only the record.
func Read(s *store.Store, cmd api.Command) (api.Reply, error) {
	if cmd.Op == api.Show {
		t, err := s.Task(cmd.Task)
		return api.Reply{Task: &t}, err
	}
	tasks, err := s.History(cmd.Limit)
	for i := range tasks {
		tasks[i] = tasks[i].Brief()
	}
	return api.Reply{Tasks: tasks}, err
}

// begin starts a task, or joins it if it is running already.
func (e *Engine) begin(ctx context.Context, cmd api.Command, unasked bool) (*Run, error) {
	e.mu.Lock()
	r, err := e.claimLocked(cmd.Task)
	other := e.runs[cmd.Task]
	e.mu.Unlock()
	if err != nil && other != nil {
		if !cmd.Wait {
			return other, nil
		}
		if err := other.wait(ctx); err != nil || !other.task.State.Open() {
			return other, err
		}
		return e.begin(ctx, cmd, unasked)
	} else if err != nil {
		return nil, err
	}

	t := &r.task
	route, err := api.RouteOf(t, api.Start)
	refused := t.State == task.Rejected || t.State == task.Undone
	switch {
	case route == api.Report:
		return r.answer(t.State, t.Reason), nil
	case t.State == task.Waiting && cmd.Mode.DryRun: // a dry run must not use up a waiting decision
		return r.answer(task.Proposed, t.Reason), nil
	case err == nil && refused && cmd.Mode.Run != "" && !cmd.Mode.Force:
		return r.answer(task.Skipped, fmt.Sprintf("it was %s, which holds until it changes; --force starts it again", t.State)), nil
	}
	if r, err = r.follow(ctx, api.Start); err != nil {
		return nil, err
	}
	r.task.Mode, r.unasked, r.awaited = cmd.Mode, unasked, cmd.Wait
	return r, r.start(store.Change{})
}

// answer releases a task untouched, with a state and a reason that are only for the reply.
func (r *Run) answer(state task.State, reason string) *Run {
	r.task.State, r.task.Reason = state, reason
	r.release()
	return r
}

// selected starts a queued task that was only waiting its turn.
func (e *Engine) selected(id int64) error {
	r, err := e.claim(id)
	if err != nil {
		return nil // it has started or gone since the screen was drawn
	}
	if t := r.task; t.State != task.Queued || t.Blocked != "" || t.OnBranch() {
		r.release()
		return nil
	}
	r.task.Mode = task.Mode{}
	return r.start(store.Change{})
}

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
	if !kind.Traits().OnBranch { // work in the checkout is made of what is to be found there now
		if err := e.Look(ctx, kind); err != nil {
			return task.Finding{}, err
		}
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
