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
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// rehearsable returns the checks that a diff faces before it reaches the checkout.
func (x editing) rehearsable() []check.Check {
	if x.Branch != nil || x.e.Sandbox == nil || x.task.Mode.DryRun {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(x.Checks), func(c check.Check) bool { return c.Rehearsal == check.Never })
}

// rehearsalsCount reports whether the copy is known to tell the step's bad diffs from its good ones.
func (x editing) rehearsalsCount(ctx context.Context) bool {
	step := x.enter(x.Name)
	return slices.ContainsFunc(x.rehearsable(), func(c check.Check) bool {
		return c.Rehearsal == check.Always || step.InCopy != nil && step.Unrehearsed == ""
	}) && x.e.Sandbox.Unusable(ctx) == nil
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
	if err = cmp.Or(err, x.e.Sandbox.Unusable(ctx)); err != nil {
		return task.Check{Name: task.Rehearsal, Status: task.Skip, Summary: err.Error()}
	}
	verdict, started := task.Check{Status: task.Skip, Summary: "no check can be run in a copy"}, time.Now()
	var passed, skipped []string
	for _, c := range x.rehearsable() {
		run := x.inSandbox
		if c.Rehearsal == check.IfAlike {
			run = x.inSandboxIfAlike
		}
		switch result := run(ctx, c, files); {
		case result.Status == task.Fail:
			result.Name, result.Command, result.Summary = task.Rehearsal, "", c.Name+": "+result.Summary
			return result
		case result.Status == task.Pass:
			passed, verdict.Output = append(passed, c.Name), verdict.Output+result.Output
		case c.Rehearsal == check.IfAlike || passed == nil:
			skipped = append(skipped, c.Name+": "+result.Summary)
		}
	}
	if skipped != nil {
		verdict.Summary = strings.Join(skipped, "; ")
	} else if passed != nil {
		verdict.Status, verdict.Summary = task.Pass, strings.Join(passed, ", ")
	}
	verdict.Name, verdict.Took = task.Rehearsal, time.Since(started)
	return verdict
}

// inSandbox runs a check on some changes in the copy. What it prints names the checkout's files.
func (x editing) inSandbox(ctx context.Context, c check.Check, files []diff.File) task.Check {
	x.Say("waiting for the copy")
	release, err := x.hold(ctx) // so that no other task's unverified write is copied
	if err == nil {
		release()
		release, err = check.HoldWith(ctx, x.e.Sandbox, files)
	}
	if err != nil {
		return task.Check{Status: task.Skip, Summary: err.Error()}
	}
	defer release()
	root := x.e.Sandbox.Root()
	if needed := check.Needs(c.Command, x.e.Live.Dir, tree.Dir(root)); needed != "" {
		x.enter(x.Name).Unrehearsed = "it needs " + needed
		return task.Check{Status: task.Skip, Summary: "it needs " + needed}
	}
	c.Name = "rehearsing " + c.Name
	result := x.runCheck(ctx, c, check.Target{Dir: tree.Dir(root), Files: files, Sandbox: x.e.Sandbox.Run})
	return result.Masked(strings.NewReplacer(root, string(x.e.Live.Dir)).Replace)
}

// inSandboxIfAlike is inSandbox for a command that may not work there. Once that shows, the step skips it.
func (x editing) inSandboxIfAlike(ctx context.Context, c check.Check, files []diff.File) task.Check {
	step := x.enter(x.Name)
	run := func(files []diff.File) task.Check {
		result := x.inSandbox(ctx, c, files)
		if result.Status == task.Pass || result.Status == task.Skip || ctx.Err() != nil {
			return result
		}
		if lacked := check.Lacks(result, x.e.Live.Dir, tree.Dir(x.e.Sandbox.Root())); lacked != "" {
			step.Unrehearsed = "it seems to need " + lacked
		}
		return result
	}
	if step.InCopy == nil && step.Unrehearsed == "" {
		unedited := run(nil)
		if unedited.Status == task.Skip || ctx.Err() != nil {
			return unedited
		}
		unedited.Output, step.InCopy = "", &unedited
	}
	var result task.Check
	if step.Unrehearsed == "" {
		result = run(files)
	}
	if step.Unrehearsed != "" || result.Status == task.Skip {
		return task.Check{Status: task.Skip, Summary: cmp.Or(step.Unrehearsed, result.Summary)}
	}
	if c.OnlyNew {
		result = check.OnlyOld(*step.InCopy, result)
	}
	// A copy that fails without the diff and passes with it has all that it needs, so the checkout is not disturbed to compare.
	turned := step.InCopy.Status == task.Fail && result.Status == task.Pass && result.Failures == nil
	if !turned && x.baseline() == nil {
		step.Before = x.inCheckout(ctx, c)
	}
	if before := x.baseline(); before != nil && !check.Alike(*step.InCopy, *before) {
		step.Unrehearsed = "a copy of the checkout gives another result"
		return task.Check{Status: task.Skip, Summary: step.Unrehearsed}
	}
	return result
}

// inCheckout runs a check on the checkout as it is. It returns nil if ctx ends first.
func (x editing) inCheckout(ctx context.Context, c check.Check) *task.Check {
	release, err := x.hold(ctx)
	if err != nil {
		return nil
	}
	defer release()
	result := x.runCheck(ctx, c, check.Target{Dir: x.e.Live.Dir})
	if result.Output = ""; ctx.Err() != nil {
		return nil
	}
	return &result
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
