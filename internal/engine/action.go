package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

func (s Action) take(ctx context.Context, r *Run) error {
	t, mask := &r.task, r.e.Masker.Mask
	if t.Done(s.Name) {
		return fmt.Errorf("the job asked for the step %q twice", s.Name)
	}
	if t.Mode.DryRun && !s.Harmless {
		return End{task.Proposed, "a dry run: it would " + cmp.Or(s.Note, s.Name)}.take(ctx, r)
	}
	step := r.enter(s.Name)
	step.Note, step.Detail = mask(s.Note), mask(s.Detail)
	// A step that is running already was approved, and then perhaps interrupted.
	if step.Status != task.StepRunning && (s.Approval == Person || s.Approval == Usual && !t.Mode.Yes) {
		return r.await(step)
	}
	if s.Shared && r.batched {
		r.putOff = true
		return r.await(step)
	}
	step.Status = task.StepRunning
	r.event(s.Name + ": started")
	if err := r.save(store.Change{}); err != nil {
		return err
	}

	result, err := s.run(ctx, r)
	step = t.Step(s.Name)
	if err != nil {
		r.event(s.Name + ": " + err.Error())
		if next, ok := err.(Step); ok && ctx.Err() == nil { // a step is returned bare
			return next.take(ctx, r)
		}
		if s.Insist && ctx.Err() == nil {
			step.Note = mask(err.Error()) + ". Approving tries again now"
			return r.await(step)
		}
		return err
	}
	step.Status, step.Data = task.StepDone, result.Data
	step.Note, step.Detail = mask(cmp.Or(result.Note, s.Note)), mask(cmp.Or(result.Detail, s.Detail))
	if result.Files != nil {
		t.Files = result.Files
	}
	r.event(s.Name + ": " + cmp.Or(result.Note, "done"))
	return r.save(store.Change{})
}

func (r *Run) await(step *task.Step) error {
	step.Status, r.task.State, r.task.Reason = task.StepWaiting, task.Waiting, step.Note
	r.event(step.Name + ": waiting for approval")
	return r.save(store.Change{})
}

func (s Action) run(ctx context.Context, r *Run) (Result, error) {
	if s.Hold {
		release, err := r.e.Live.Hold(ctx)
		if err != nil {
			return Result{}, err
		}
		defer release()
	}
	if !s.Harmless {
		r.acted.Store(true)
	}
	r.Say(s.Name)
	defer r.feed.stop()
	return s.Run(ctx, r)
}

// Say names what the task is doing now.
func (r *Run) Say(phase string) { r.feed.begin(phase, nil) }

// Output shows what is written to it, masked, until the next Say.
func (r *Run) Output() io.Writer { return r.feed }

// Progress shows how far a long action has got.
func (r *Run) Progress(p task.Progress) { r.feed.progress(p) }

// Note adds a line to the task's timeline and stores it.
func (r *Run) Note(text string) error {
	r.event(text)
	return r.save(store.Change{})
}

// Load returns the bytes of changes that a task recorded.
func (r *Run) Load(changes []task.Change) ([]diff.File, error) {
	return live.Load(r.e.Store, changes)
}

// Undo takes back another task, as a person could.
func (r *Run) Undo(ctx context.Context, id int64) error {
	_, err := r.e.undo(ctx, id)
	return err
}

// Overrule gives another task a new outcome, when what it did on a branch has been pushed for it, or left out.
func (r *Run) Overrule(ctx context.Context, id int64, outcome End) error {
	other, err := r.e.acquire(ctx, id, true)
	if err != nil {
		return err
	}
	defer other.release()
	return outcome.take(ctx, other)
}

// Child runs a finding as a task under this one, in the same mode, until it ends
// or needs a person. Asked for the same key again, it carries on with that task.
func (r *Run) Child(ctx context.Context, f task.Finding) (task.Task, error) {
	e := r.e
	children, err := e.Store.Children(r.task.ID)
	if err != nil {
		return task.Task{}, err
	}
	var child task.Task
	for _, c := range children {
		if c.Key == f.Key {
			child = c
		}
	}
	if child.ID == 0 {
		fresh := e.newTask(f)
		fresh.task.Parent, fresh.task.Asked, fresh.task.Mode = r.task.ID, true, r.task.Mode
		if err := fresh.save(store.Change{}); err != nil {
			return task.Task{}, err
		}
		child = fresh.task
	}
	if child.State != task.Queued {
		return child, nil
	}
	run, err := e.acquire(ctx, child.ID, true)
	if err != nil {
		return child, err
	}
	run.task.Mode = r.task.Mode
	if err := run.start(store.Change{}); err != nil {
		return child, err
	}
	return run.finish(ctx)
}
