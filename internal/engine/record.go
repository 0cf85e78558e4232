package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
)

// pause leaves a cancelled task where it can be picked up again.
func (r *Run) pause(cause error) {
	t := &r.task
	switch last := t.Last(); {
	case errors.Is(cause, errSuperseded):
		r.end(task.Stale, cause.Error())
	case last != nil && last.Outcome == task.Approved && !t.Kind.Traits().Resumes:
		last.Outcome, last.Reason = task.CheckFailed, "interrupted: "+cause.Error()
		r.end(task.Reverted, last.Reason)
		t.RetryAt = time.Now()
	case last != nil && last.Outcome == task.Undecided && !t.Kind.Traits().Resumes:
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
		r.dropAttempt(t.Reason)
	}
	if n := len(t.Steps); n > 0 && t.Steps[n-1].Status != task.StepDone {
		switch last := &t.Steps[n-1]; {
		case state.Succeeded():
			last.Status, last.Note = task.StepDone, t.Reason
		case state == task.Proposed || state == task.Quarantined:
			last.Status = task.StepWaiting
		default:
			last.Status = task.StepFailed
		}
	}
}

// dropAttempt sets aside the attempt on offer, if there is one.
func (r *Run) dropAttempt(reason string) {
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
			if job, err := e.job(r.kind); err == nil {
				job.endings.Add(1)
			}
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
		if len(e.jobs) > 0 { // recovery comes before the jobs
			e.followWithRehearsal(&r.task)
		}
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

func (s Capped) take(ctx context.Context, r *Run) error {
	r.task.Capped = true
	return s.Later.take(ctx, r)
}
