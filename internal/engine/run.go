package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

// Run is the sole right to change one task, for as long as it moves. An action is
// handed it, to reach the engine's services.
type Run struct {
	e     *Engine
	task  task.Task
	saved task.State

	ctx    context.Context
	cancel context.CancelCauseFunc
	done   chan struct{}

	// unasked means that the scheduler started it, and rulesOnly that it may use no model.
	unasked, rulesOnly bool
	// awaited means that a command waits for it to stop.
	awaited bool
	// batched means that it is one of several decided at once, and putOff that it has stopped at a Shared action.
	batched, putOff bool
	// searchAgain means that a search could not update the task, because it was running. It is guarded by the engine's mu.
	searchAgain bool
	// acted means that it has begun an action that changes something.
	acted atomic.Bool
	// id and kind are the task's, for reading while the task changes.
	id   int64
	kind task.Kind
	feed *feed
	// aside says where the last rollBack put what it replaced, if it did.
	aside string
}

// handle wraps a task that nothing else can be changing.
func (e *Engine) handle(t task.Task) *Run {
	r := &Run{e: e, task: t, saved: t.State, id: t.ID, kind: t.Kind, done: make(chan struct{})}
	r.feed = &feed{board: e.Board, mask: e.Masker.Mask, live: task.Live{Task: t.ID}}
	return r
}

// claim takes a task that is not running.
func (e *Engine) claim(id int64) (*Run, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.claimLocked(id)
}

var errRunning = errors.New("is running")

func (e *Engine) claimLocked(id int64) (*Run, error) {
	if e.ctx.Err() != nil {
		return nil, errShutdown
	}
	if e.runs[id] != nil {
		return nil, fmt.Errorf("task %d %w", id, errRunning)
	}
	t, err := e.Store.Task(id)
	if err != nil {
		return nil, err
	}
	r := e.handle(t)
	r.ctx, r.cancel = context.WithCancelCause(e.ctx)
	e.runs[id] = r
	e.workers.Add(1)
	return r, nil
}

// acquire claims a task once it is free. With interrupt it stops the task first;
// without, it waits only for one that has already published its last move.
func (e *Engine) acquire(ctx context.Context, id int64, interrupt bool) (*Run, error) {
	for {
		e.mu.Lock()
		r, err := e.claimLocked(id)
		other := e.runs[id]
		e.mu.Unlock()
		if !errors.Is(err, errRunning) {
			return r, err
		}
		if interrupt {
			other.cancel(errTakenOver)
		} else if t, _ := e.Store.Task(id); t.State == task.Running {
			return nil, fmt.Errorf("task %d is running: it has no decision waiting", id)
		}
		if err := other.wait(ctx); err != nil {
			return nil, err
		}
	}
}

func (r *Run) wait(ctx context.Context) error {
	select {
	case <-r.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r *Run) release() {
	e := r.e
	e.mu.Lock()
	delete(e.runs, r.task.ID)
	look := r.searchAgain || !r.task.State.Open() && !r.task.OnBranch()
	e.mu.Unlock()
	// Asking the jobs again after each task is all there is to a cascade.
	if look && r.task.OnBranch() {
		e.Poke(r.kind)
	} else if look {
		e.Poke()
	}
	signal(e.wake)
	r.cancel(nil)
	close(r.done)
	e.workers.Done()
}

// start sets the task running, and gives up the claim when it stops.
func (r *Run) start(change store.Change) error {
	t := &r.task
	t.State, t.Reason, t.Standing, t.Capped, t.RetryAt = task.Running, "", false, false, time.Time{}
	if err := r.save(change); err != nil {
		r.release()
		return err
	}
	go func() {
		defer r.release()
		r.e.Masker.Refresh()
		for r.task.State == task.Running {
			if err := r.move(r.ctx); err != nil {
				r.halt(err)
			}
		}
		// Delete the task if the user fixed the error first.
		if r.rulesOnly && r.task.State == task.Stale {
			_ = r.e.save(store.Change{Delete: []int64{r.id}}) // if this fails, it stays as stale
		}
	}()
	return nil
}

// move asks the job for the next step, and takes the task one move along it.
func (r *Run) move(ctx context.Context) error {
	step, err := r.e.next(ctx, r.task)
	if err != nil {
		return err
	}
	err = step.take(ctx, r)
	if until := r.retryAt(err); !until.IsZero() && ctx.Err() == nil {
		return Later{err.Error(), until}.take(ctx, r)
	}
	return err
}

// retryAt says when to try again after an error that will pass, and is zero for any other.
func (r *Run) retryAt(err error) time.Time {
	job, _ := r.e.job(r.kind)
	if err == nil || job == nil {
		return time.Time{}
	}
	switch postponer, postpones := job.Job.(Postponer); {
	case errors.Is(err, gitcopy.ErrOutage) && (r.unasked || postpones):
		return time.Now().Add(time.Minute)
	case postpones:
		return postponer.RetryAt(r.task, err)
	}
	return time.Time{}
}

func (e *Engine) next(ctx context.Context, t task.Task) (Step, error) {
	untrusted := e.withheld(t.Finding)
	if t.Blocked != "" && (untrusted == nil || !t.Untrusted || !t.Mode.DryRun) {
		return End{task.Skipped, t.Blocked}, nil
	}
	job, err := e.job(t.Kind)
	if err != nil {
		return nil, err
	}
	release, err := e.holdFor(ctx, t.Kind)
	if err != nil {
		return nil, err
	}
	defer release()
	if untrusted != nil {
		return e.nextUntrusted(ctx, job, t.Clone(), untrusted)
	}
	return job.Next(ctx, t.Clone())
}

// holdFor keeps the live tree still for a job that reads it.
func (e *Engine) holdFor(ctx context.Context, kind task.Kind) (func(), error) {
	if kind.Traits().OnBranch {
		return func() {}, context.Cause(ctx)
	}
	return e.Live.Hold(ctx)
}

// halt stops a task that was cancelled or cannot go on.
func (r *Run) halt(err error) {
	switch cause := context.Cause(r.ctx); {
	case r.task.State != task.Running && r.task.State == r.saved:
		return
	case cause != nil:
		r.pause(cause)
	default:
		r.end(task.Failed, err.Error())
	}
	if err := r.save(store.Change{}); err != nil {
		// It cannot be stored, but the person watching must still be told.
		r.end(task.Failed, err.Error())
		r.e.Board.Put([]task.Task{r.task})
	}
}
