package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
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

	// unasked means that the pilot started it, and peeking that it may use no model.
	unasked, peeking bool
	// missed means that a search passed over the task. It is guarded by the engine's mu.
	missed bool
	// acted means that it has begun an action that changes something.
	acted atomic.Bool
	// id and kind are the task's, for reading while the task changes.
	id   int64
	kind task.Kind
	feed *feed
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
	look := r.missed || !r.task.State.Open() && !r.kind.Background()
	e.mu.Unlock()
	// Asking the jobs again after each task is all there is to a cascade.
	if look && r.kind.Background() {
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
	t.State, t.Reason, t.Standing, t.RetryAt = task.Running, "", false, time.Time{}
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
	}()
	return nil
}

// move asks the job for the next step, and takes the task one move along it.
func (r *Run) move(ctx context.Context) error {
	step, err := r.e.next(ctx, r.task)
	if err != nil {
		return err
	}
	return step.take(ctx, r)
}

func (e *Engine) next(ctx context.Context, t task.Task) (Step, error) {
	if t.Blocked != "" {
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
	return job.Next(ctx, t.Clone())
}

// holdFor keeps the live tree still for a job that reads it.
func (e *Engine) holdFor(ctx context.Context, kind task.Kind) (func(), error) {
	if kind.Background() {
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

// pause leaves a cancelled task where it can be picked up again.
func (r *Run) pause(cause error) {
	t := &r.task
	switch last := t.Last(); {
	case errors.Is(cause, errSuperseded):
		r.end(task.Stale, cause.Error())
	case last != nil && last.Outcome == task.Approved && !t.Kind.Background():
		last.Outcome, last.Reason = task.CheckFailed, "interrupted: "+cause.Error()
		r.end(task.Reverted, last.Reason)
		t.RetryAt = time.Now()
	case last != nil && last.Outcome == task.Undecided && !t.Kind.Background():
		t.State = task.Waiting
	default:
		t.State = task.Queued
	}
}

// end gives the task its outcome. The caller saves it.
func (r *Run) end(state task.State, reason string) {
	t := &r.task
	t.State, t.Reason, t.RetryAt = state, r.e.Masker.Mask(reason), time.Time{}
	// An outcome that leaves the finding in place is remembered, so that it is not tried again at once.
	t.Standing = !t.Asked && !state.Succeeded() && state != task.Stale && state != task.Proposed
	if state != task.Proposed && state != task.Quarantined {
		r.drop(t.Reason)
	}
	if n := len(t.Steps); n > 0 && t.Steps[n-1].Status != task.StepDone {
		t.Steps[n-1].Status = task.StepFailed
		if state == task.Proposed || state == task.Quarantined {
			t.Steps[n-1].Status = task.StepWaiting
		}
	}
}

// drop sets aside the attempt on offer, if there is one.
func (r *Run) drop(reason string) {
	if a := r.task.Last(); a != nil && (a.Outcome == task.Undecided || a.Outcome == task.Approved) {
		a.Outcome, a.Reason = task.Dropped, reason
	}
}

func (r *Run) event(text string) {
	r.task.Events = append(r.task.Events, task.Event{At: time.Now(), Text: r.e.Masker.Mask(text)})
}

func (r *Run) label(labels ...string) {
	for _, label := range labels {
		if !slices.Contains(r.task.Labels, label) {
			r.task.Labels = append(r.task.Labels, label)
		}
	}
}

// enter returns the record of the step being taken, making one if it is new.
func (r *Run) enter(name string) *task.Step {
	if r.task.Step(name) == nil {
		r.task.Steps = append(r.task.Steps, task.Step{Name: name})
	}
	return r.task.Step(name)
}

// save stores the task along with change, and then shows it.
func (r *Run) save(change store.Change) error {
	if r.saved.Open() && !r.task.State.Open() {
		r.ending()
	}
	return r.e.save(change, r)
}

func (r *Run) ending() {
	job, err := r.e.job(r.kind)
	if err != nil {
		return // recovery comes before the jobs
	}
	if ender, ok := job.Job.(Ender); ok {
		if note := ender.Ending(r.e.ctx, r.task.Clone()); note != "" {
			r.event(note)
		}
	}
}

func (e *Engine) save(change store.Change, runs ...*Run) error {
	for _, r := range runs {
		r.task.Updated = time.Now()
		if r.task.State != r.saved && !r.task.State.Open() {
			r.event(string(r.task.State))
		}
		change.Tasks = append(change.Tasks, &r.task)
	}
	if err := e.Store.Commit(change); err != nil {
		return err
	}
	var tasks []task.Task
	for _, r := range runs {
		tasks = append(tasks, r.task)
	}
	e.Board.Put(tasks, change.Delete...)
	for _, r := range runs {
		if r.task.State != r.saved && e.OnState != nil {
			e.OnState(r.task.Brief())
		}
		r.saved = r.task.State
	}
	return nil
}

func (s End) take(_ context.Context, r *Run) error {
	r.end(s.State, s.Reason)
	return r.save(store.Change{})
}

func (s Later) take(_ context.Context, r *Run) error {
	t := &r.task
	if r.unasked {
		t.State, t.Reason, t.RetryAt = task.Queued, r.e.Masker.Mask(s.Reason), s.Until
		if t.Pending() != nil {
			t.State = task.Waiting
		}
	} else {
		r.end(task.Skipped, s.Reason)
		t.Standing, t.RetryAt = false, s.Until
	}
	return r.save(store.Change{})
}
