package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// rehearsable returns the checks that a diff faces before it reaches the checkout.
func (x editing) rehearsable() []check.Check {
	if x.Branch != nil || x.e.Sandbox == nil || x.task.Mode.DryRun {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(x.Checks), func(c check.Check) bool { return c.Rehearsal == check.Never })
}

// rehearsalsCount reports whether the copy is known to tell the step's bad diffs from its good ones.
func (x editing) rehearsalsCount() bool {
	step := x.enter(x.Name)
	return slices.ContainsFunc(x.rehearsable(), func(c check.Check) bool {
		return c.Rehearsal == check.Always || step.InCopy != nil && step.Unrehearsed == ""
	}) && x.e.Sandbox.Unusable() == nil
}

// rehearseFirst rehearses an attempt before its decision. A person at a prompt waits
// only a moment for that, and is then asked while it goes on.
func (x editing) rehearseFirst(ctx context.Context, a *task.Attempt) error {
	const patience = 10 * time.Second
	limited := ctx
	if !x.task.Mode.Yes {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	if x.rehearse(limited, a); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if limited.Err() != nil {
		return x.decide(ctx, a)
	}
	x.withdrawIfFailed(a)
	return x.save(store.Change{})
}

// rehearse tries an attempt's diffs in the copy. If ctx ends first, it records none of their results.
func (x editing) rehearse(ctx context.Context, a *task.Attempt) {
	first, others := x.rehearseDiff(ctx, a.Changes), slices.Clone(a.Others)
	for i := range others {
		if !a.Sure || first.Status == task.Fail {
			others[i].Rehearsal = new(x.rehearseDiff(ctx, others[i].Changes))
		}
	}
	if ctx.Err() == nil {
		a.Rehearsal, a.Others = &first, others
	}
}

// rehearseDiff is the first failure of any check, or else a pass if each gave one.
func (x editing) rehearseDiff(ctx context.Context, changes []task.Change) task.Check {
	files, err := x.Load(changes)
	if err = cmp.Or(err, x.e.Sandbox.Unusable()); err != nil {
		return task.Check{Name: task.Rehearsal, Status: task.Skip, Summary: err.Error()}
	}
	verdict, started := task.Check{Status: task.Skip, Summary: "no check can be run in a copy"}, time.Now()
	var passed, skipped []string
	partly := false // a command of the user's own could not be run
	for _, c := range x.rehearsable() {
		run := x.inSandbox
		if c.Rehearsal == check.IfAlike {
			run = x.inSandboxIfAlike
		}
		switch result := run(ctx, c, files); result.Status {
		case task.Fail:
			x.locate(ctx, result, files)
			result.Name, result.Command, result.Summary = task.Rehearsal, "", result.Name+": "+result.Summary
			return result
		case task.Pass:
			passed, verdict.Output = append(passed, c.Name), verdict.Output+result.Output
		default:
			skipped, partly = append(skipped, c.Name+": "+result.Summary), partly || c.Rehearsal == check.IfAlike
		}
	}
	if partly || passed == nil && skipped != nil {
		verdict.Summary = strings.Join(skipped, "; ")
	} else if passed != nil {
		verdict.Status, verdict.Summary = task.Pass, strings.Join(passed, ", ")
	}
	verdict.Name, verdict.Took = task.Rehearsal, time.Since(started)
	return verdict
}

// withdrawIfFailed takes a diff that failed its rehearsal off offer, unless a person wrote it.
// Those of its alternatives that passed become the next attempt.
func (x editing) withdrawIfFailed(a *task.Attempt) (withdrawn bool) {
	if !a.Rehearsed(task.Fail) || a.By == task.Person {
		return false
	}
	a.Outcome, a.Unwritten, a.Reason = task.CheckFailed, true, "it failed its rehearsal: "+a.Rehearsal.Summary
	passed := slices.DeleteFunc(slices.Clone(a.Others), func(o task.Option) bool { return !o.Rehearsed(task.Pass) })
	if len(passed) > 0 {
		passed[0].Checks = slices.Clone(a.Checks)
		x.task.Attempts = append(x.task.Attempts, task.Attempt{
			Number: a.Number + 1, Step: a.Step, By: a.By, Option: passed[0], Others: passed[1:], Outcome: task.Undecided,
			Provable: a.Provable, Doubt: "the likeliest edit failed its rehearsal", At: time.Now(),
		})
	}
	return true
}
