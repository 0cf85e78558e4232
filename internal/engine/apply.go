package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
	"mechanic/internal/tree/live"
)

// try writes an attempt and checks it. It stays only if it is approved and passes.
func (x editing) try(ctx context.Context, a *task.Attempt) error {
	files, err := x.Load(a.Changes)
	if err != nil {
		return err
	}
	seen := a.Checked && a.Outcome == task.Approved // whoever approved it saw the results
	if seen && x.Copy != nil {
		return x.keep(a, files)
	}
	x.Say("waiting for the tree")
	release, err := x.hold(ctx)
	if err != nil {
		return err
	}
	defer release()

	if err := x.stillAllowed(files); err != nil {
		return End{task.Stale, err.Error()}.take(ctx, x.Run)
	}
	generated, err := x.write(files)
	if err == nil {
		err = x.check(ctx, a, files)
	}
	if err == nil {
		err = x.stillOurs(ctx, files)
	}
	failed := failure(a)
	if err == nil && failed == nil && a.Outcome == task.Approved && (seen || unclear(a) == "") {
		if err = x.keepWith(a, files, generated); err == nil {
			return nil
		}
		a = x.latest()
	}

	switch {
	case ctx.Err() != nil:
		x.pause(context.Cause(ctx))
	case isStale(err):
		x.end(task.Stale, err.Error())
	case err != nil:
		x.end(task.Failed, err.Error())
	case failed != nil:
		a.Outcome, a.Reason = task.CheckFailed, failed.Name+" failed: "+failed.Summary
		if failed.Status == task.Broken {
			a.Reason = failed.Name + " cannot run: " + failed.Summary
			x.fail("")
		}
	default:
		a.Outcome = task.Undecided
	}
	if x.Copy != nil {
		return x.save(store.Change{})
	}
	return x.rollBack()
}

// stillAllowed asks the rules again, because the config may have changed while the task waited.
func (x editing) stillAllowed(files []diff.File) error {
	for _, f := range files {
		if err := x.guard().Path(x.Rules, f.Path); err != nil {
			return err
		}
	}
	return nil
}

// isStale reports whether an error says that the tree is no longer the one that a diff was made for.
func isStale(err error) bool {
	_, saved := errors.AsType[*tree.StaleError](err)
	_, switched := errors.AsType[*live.SwitchedError](err)
	return saved || switched
}

// write puts the files in the tree. It returns the generated files as they were before.
func (x editing) write(files []diff.File) (generated []diff.File, err error) {
	for _, path := range x.Generated {
		// One that the edit writes itself is already taken care of.
		if !slices.ContainsFunc(files, func(f diff.File) bool { return f.Path == path }) {
			before, err := x.dir().Read(path)
			if err != nil {
				return nil, err
			}
			generated = append(generated, diff.File{Path: path, Before: before})
		}
	}
	if x.Copy != nil {
		return generated, x.swap(files)
	}
	if err := x.e.recover(); err != nil { // of an earlier write that a full disk, say, left open
		return nil, err
	}
	x.task.Heads = x.e.Live.Heads(append(live.Paths(files), x.Generated...))
	return generated, x.e.Live.Write(live.Write{Task: &x.task, Files: files, Generated: generated, Heads: x.task.Heads})
}

// check runs the checks in order, until one fails.
func (x editing) check(ctx context.Context, a *task.Attempt, files []diff.File) error {
	a.Checks, a.Checked = x.plan(files), false
	results := a.Checks[len(a.Checks)-len(x.Checks):]
	for i, c := range x.Checks {
		if a.Unverified && !c.Produces {
			results[i].Status, results[i].Summary = task.Skip, "kept without it"
			continue
		}
		if i == slices.IndexFunc(x.Checks, func(c Check) bool { return c.Produces }) {
			if err := x.beginProducing(ctx, files); err != nil {
				return err
			}
		}
		x.e.Board.Put([]task.Task{x.task}) // the results so far; they are stored with the verdict
		x.feed.begin(c.Name, nil)
		started := time.Now()
		result := c.Run(ctx, x.feed, files)
		x.feed.stop()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		result.Name, result.Command, result.Took = c.Name, cmp.Or(result.Command, c.Command), time.Since(started)
		if results[i] = result.Masked(x.e.Masker.Mask); failure(a) != nil {
			break
		}
	}
	a.Checked = true
	return nil
}

func (r *Run) masked(checks []task.Check) []task.Check {
	checks = slices.Clone(checks)
	for i, c := range checks {
		checks[i] = c.Masked(r.e.Masker.Mask)
	}
	return checks
}

func failure(a *task.Attempt) *task.Check { return task.FirstWith(a.Checks, task.Fail, task.Broken) }

// unclear says what the checks could not tell, or returns "".
func unclear(a *task.Attempt) string {
	if c := task.FirstWith(a.Checks, task.Unclear); c != nil {
		return c.Name + ": " + c.Summary
	}
	return ""
}

// inPlace makes sure that the checks judged the edit, and not something saved over it.
func (x editing) inPlace(files []diff.File) error {
	for _, f := range files {
		if now, err := x.dir().Read(f.Path); err != nil {
			return err
		} else if !f.InPlace(now) {
			return fmt.Errorf("the edit was overwritten while it was being checked: %w", &tree.StaleError{Path: f.Path})
		}
	}
	return nil
}

func (x editing) keepWith(a *task.Attempt, files, generated []diff.File) (err error) {
	if generated, err = x.produced(generated); err != nil {
		return err
	}
	return x.keep(a, append(files, generated...))
}

// keep closes the journal, records the outcome and sets the job's memos, in one transaction.
func (x editing) keep(a *task.Attempt, files []diff.File) error {
	before := x.task.Clone()
	change := store.Change{Memos: x.Memos, Closes: x.Copy == nil}
	step := x.enter(x.Name)
	step.Status, step.Note, a.Outcome = task.StepDone, cmp.Or(step.Note, a.Summary), task.Kept
	for _, f := range files {
		step.Kept, change.Contents = append(step.Kept, live.Record(f)), append(change.Contents, f.Before, f.After)
	}
	x.label(x.Labels...)
	if label, ok := map[task.Author]string{task.Rule: task.ByRule, task.Person: task.ByHand}[a.By]; ok {
		x.label(label)
	}
	if before := x.baseline(); x.Baseline && before != nil && before.Status == task.Pass && len(a.Changes) > 0 {
		x.label(task.Unproven)
	}
	if a.Unverified {
		x.label(task.Unverified)
	}
	x.task.Hint, x.task.KeptAt = "", time.Now()
	if x.Last && len(a.Changes) == 0 {
		x.end(task.Unchanged, "no edit was needed")
	} else if x.Last {
		x.end(task.Applied, a.Summary)
	}
	err := x.save(change)
	if err != nil {
		x.task = before
	}
	return err
}

// rollBack reverses the write in the journal, and saves the task as it closes it.
func (r *Run) rollBack() error {
	asides, err := r.e.Live.TakeBack()
	if r.aside = ""; len(asides) > 0 {
		r.aside = asideIn + strings.Join(asides, " and ")
		r.event(r.aside)
	}
	if conflict, ok := errors.AsType[*live.ConflictError](err); ok {
		if !r.task.State.Succeeded() { // an undo that was cut short leaves its task as it was
			r.end(task.Stale, conflict.Error())
		}
		r.task.Reason, r.task.Backup = conflict.Error(), conflict.Backup
	} else if err != nil {
		return fmt.Errorf("the edit could not be taken back, and will be when mechanic next writes: %w", err)
	}
	return r.save(store.Change{Closes: true})
}
