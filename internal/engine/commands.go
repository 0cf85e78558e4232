package engine

import (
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
		err = e.Look(ctx)
		return api.Reply{Tasks: e.Board.InView()}, err
	case api.History, api.Show:
		return Read(e.Store, cmd)
	case api.Undo:
		reply.Tasks, err = e.undo(ctx, cmd.Task)
		return reply, err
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
		r, err = e.decide(ctx, cmd)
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
	r.task.Mode, r.unasked = cmd.Mode, unasked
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
