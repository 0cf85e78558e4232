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
	"mechanic/internal/tree/live"
)

// inTree holds the step's tree while apply has an attempt's diff, unless the guard no longer allows that.
func (x editing) inTree(ctx context.Context, a *task.Attempt, apply func(context.Context, *task.Attempt, []diff.File) error) error {
	files, err := x.Load(a.Changes)
	if err != nil {
		return err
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
	return apply(ctx, a, files)
}

// applyToCheckout writes an approved attempt and checks it in place. It stays only if it passes.
func (x editing) applyToCheckout(ctx context.Context, a *task.Attempt, files []diff.File) error {
	resultsSeen := a.Checked // by whoever approved it
	generated, err := x.write(files)
	if err == nil {
		err = x.checkInPlace(ctx, a, files)
	}
	if err == nil && failure(a) == nil && (resultsSeen || unclear(a) == "") {
		if generated, err = x.produced(generated); err == nil {
			err = x.keep(a, append(files, generated...))
		}
		if err == nil {
			return nil
		}
	}
	if err != nil || !x.mayBeOld(a) {
		x.notKept(ctx, err)
	}
	return x.rollBack()
}

// checkInPlace checks an edit in the checkout, and makes sure that it was still there at the end.
func (x editing) checkInPlace(ctx context.Context, a *task.Attempt, files []diff.File) error {
	if err := x.checkAttempt(ctx, x.e.Live.Dir, a, files); err != nil {
		return err
	}
	return x.stillOurs(ctx, files)
}

// notKept records why the newest attempt was checked and not kept: an error, a failure, or a decision still to come.
func (x editing) notKept(ctx context.Context, err error) {
	a := x.latest()
	switch failed := failure(a); {
	case ctx.Err() != nil:
		x.pause(context.Cause(ctx))
	case isStale(err):
		x.end(task.Stale, err.Error())
	case err != nil:
		x.end(task.Failed, err.Error())
	case failed == nil:
		a.Outcome = task.Undecided
	case failed.Status == task.Broken:
		a.Outcome, a.Reason = task.CheckFailed, failed.Name+" cannot run: "+failed.Summary
		x.fail("")
	default:
		a.Outcome, a.Reason = task.CheckFailed, failed.Name+" failed: "+failed.Summary
	}
}

// keep closes the journal, records the outcome and sets the job's memos, in one transaction.
func (x editing) keep(a *task.Attempt, files []diff.File) error {
	before := x.task.Clone()
	change := store.Change{Memos: x.Memos, Closes: x.Branch == nil}
	step := x.enter(x.Name)
	step.Status, step.Note, a.Outcome = task.StepDone, cmp.Or(step.Note, a.Summary), task.Kept
	for _, f := range files {
		step.Kept, change.Contents = append(step.Kept, live.Record(f)), append(change.Contents, f.Before, f.After)
	}
	x.label(x.Labels...)
	if label, ok := map[task.Author]string{task.Rule: task.ByRule, task.Person: task.ByHand}[a.By]; ok {
		x.label(label)
	}
	if before := x.baseline(); x.Baseline && before != nil && len(a.Changes) > 0 && !mended(*before, a) {
		x.label(task.Unproven)
	}
	if a.Unverified {
		x.label(task.Unverified)
	}
	x.task.Hint, x.task.KeptAt = "", time.Now()
	if x.Last && len(a.Changes) == 0 && (len(x.generators()) == 0 || !slices.ContainsFunc(files, diff.File.Changed)) {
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

// stillAllowed asks the rules again, because the config may have changed while the task waited.
func (x editing) stillAllowed(files []diff.File) error {
	for _, f := range files {
		if err := x.guard().Path(x.Rules, f.Path); err != nil {
			return err
		}
	}
	return nil
}

// write puts the files in the tree. It returns the generated files as they were before.
func (x editing) write(files []diff.File) (generated []diff.File, err error) {
	existing, err := x.generatedIn(x.dir())
	if err != nil {
		return nil, err
	}
	for _, path := range union(existing, x.Generated) {
		// One that the edit writes itself is already taken care of.
		if !slices.ContainsFunc(files, func(f diff.File) bool { return f.Path == path }) {
			before, err := x.dir().Read(path)
			if err != nil {
				return nil, err
			}
			generated = append(generated, diff.File{Path: path, Before: before})
		}
	}
	if err := x.e.recover(); err != nil { // of an earlier write that a full disk, say, left open
		return nil, err
	}
	x.task.Heads = x.e.Live.Heads(live.Paths(slices.Concat(files, generated)))
	return generated, x.e.Live.Write(live.Write{Task: &x.task, Files: files, Generated: generated, Generates: x.Generates, Heads: x.task.Heads})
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
