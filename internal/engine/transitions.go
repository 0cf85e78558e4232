package engine

import (
	"context"
	"fmt"
	"slices"

	"mechanic/internal/api"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// follow returns the claim that op is to act on, as the table in api/transitions.go says.
// If op is refused, the claim is released.
func (r *Run) follow(ctx context.Context, op api.Op) (*Run, error) {
	route, err := api.RouteOf(&r.task, op)
	switch route {
	case api.Successor:
		return r.successor()
	case api.Reclaim:
		err = r.reclaim(ctx)
	}
	if err != nil {
		r.release()
		return nil, err
	}
	return r, nil
}

// successor hands a standing task's finding to a new task, and claims that one instead.
func (r *Run) successor() (*Run, error) {
	defer r.release()
	e, fresh := r.e, r.e.newTask(r.task.Finding)
	e.mu.Lock()
	defer e.mu.Unlock()
	r.task.Standing = false
	if err := e.save(store.Change{}, r, fresh); err != nil {
		return nil, err
	}
	return e.claimLocked(fresh.task.ID)
}

// reclaim takes a finding back from the task made for it since, unless work on that one has begun.
func (r *Run) reclaim(ctx context.Context) error {
	e := r.e
	if !r.task.Asked {
		if err := e.Look(ctx, r.kind); err != nil {
			return err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	tasks := e.Board.InView()
	i := slices.IndexFunc(tasks, func(t task.Task) bool { return t.Key == r.task.Key && t.Kind == r.kind && t.Current() })
	switch {
	case i < 0 && r.task.Asked:
		return nil
	case i < 0 || tasks[i].Fingerprint != r.task.Fingerprint:
		return fmt.Errorf("task %d is stale: %w", r.task.ID, errSuperseded)
	case tasks[i].Tried() || e.runs[tasks[i].ID] != nil:
		return fmt.Errorf("task %d has taken over from task %d", tasks[i].ID, r.task.ID)
	}
	r.task.Standing = true
	return r.save(store.Change{Delete: []int64{tasks[i].ID}})
}
