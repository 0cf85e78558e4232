package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// baseline returns the result of the step's first check on the files as they were, or nil.
func (x editing) baseline() *task.Check {
	if i := slices.IndexFunc(x.task.Attempts, func(a task.Attempt) bool { return a.Step == x.Name && a.By == task.Nobody && a.Checked }); i >= 0 {
		checks := x.task.Attempts[i].Checks
		return verdictOf(checks[:min(len(checks), len(x.generators())+1)])
	}
	return x.enter(x.Name).Before
}

// verdictOf returns the result that a run of checks ended with.
func verdictOf(results []task.Check) *task.Check {
	return cmp.Or(task.FirstWith(results, task.Fail, task.Broken), &results[len(results)-1])
}

// reference returns the result whose failures are old, or nil if that is still to be measured.
func (x editing) reference() *task.Check {
	if x.Earlier != nil {
		return x.enter(x.Name).Old
	}
	return x.baseline()
}

// excused returns a result on the unedited files as a pass, if its failures are all from before the step's cause.
func (x editing) excused(unedited task.Check) task.Check {
	if old := x.enter(x.Name).Old; old != nil {
		return check.OnlyOld(*old, unedited)
	}
	return unedited
}

// allowOld returns a failed check as a pass if its failures are old. A test that fails with and without the step's
// cause may yet be about it. So if nothing else failed, and no person has seen the attempt, the result is unclear.
func (x editing) allowOld(result task.Check, a *task.Attempt) task.Check {
	before := x.reference()
	if before == nil || result.Status != task.Fail {
		return result
	}
	unseen := x.task.Mode.Yes || a.By == task.Nobody && len(x.generators()) == 0
	if result = check.OnlyOld(*before, result); result.Status == task.Pass && x.Earlier != nil && unseen && check.OfTests(result) && !x.failsUnedited() {
		result.Status, result.Summary = task.Unclear, "it fails just as it did before the change, so it cannot tell if the change has been followed"
	}
	return result
}

// failsUnedited reports whether the checks are known to need an edit.
func (x editing) failsUnedited() bool {
	before := x.baseline()
	return before != nil && x.excused(*before).Status == task.Fail
}

// lacksBaseline reports whether the step is still to learn whether a pass after an edit would mean anything.
func (x editing) lacksBaseline() bool { return x.Baseline && x.baseline() == nil }

// mayBeOld reports whether an attempt's failure may have been there without it, which is still to be measured.
func (x editing) mayBeOld(a *task.Attempt) bool {
	failed := failure(a)
	return failed != nil && check.MayBeOld(*failed) && x.reference() == nil &&
		slices.ContainsFunc(x.Checks, func(c check.Check) bool { return c.OnlyNew && c.Name == failed.Name })
}

// weighFailure measures that. If nothing is new, the attempt stays approved and is written again.
func (x editing) weighFailure(ctx context.Context, a *task.Attempt) error {
	measure := x.measure
	if x.Earlier != nil {
		measure = func(ctx context.Context) error { return x.measureEarlier(ctx, *failure(a)) }
	}
	if err := measure(ctx); err != nil || x.task.State != task.Running {
		return err
	}
	if check.OnlyOld(*x.reference(), *failure(a)).Status != task.Pass {
		x.notKept(ctx, nil)
	} else {
		a.Checked = false // no one has seen the result that is to come
	}
	return x.save(store.Change{})
}

// measure runs the check with no edit.
func (x editing) measure(ctx context.Context) error {
	x.Say("waiting for the tree")
	release, err := x.hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	result, err := x.trial(ctx, nil)
	if err == nil {
		result.Output = ""
		x.enter(x.Name).Before = &result
	}
	return err
}

// judge returns the check that has a baseline: the one that allows old failures, or else the first that is no generator.
func (x editing) judge() check.Check {
	return x.Checks[max(len(x.generators()), slices.IndexFunc(x.Checks, func(c check.Check) bool { return c.OnlyNew }))]
}

// trial returns that check's verdict on some changes.
// It leaves the tree as it was, and may end the task as stale.
func (x editing) trial(ctx context.Context, changes []task.Change) (task.Check, error) {
	files, err := x.Load(changes)
	if err != nil {
		return task.Check{}, err
	}
	if err := x.stillAllowed(files); err != nil {
		return task.Check{}, End{task.Stale, err.Error()}.take(ctx, x.Run)
	}
	x.Checks = append(x.generators(), x.judge())
	var scratch task.Attempt
	if _, err = x.write(files); err == nil {
		err = x.checkInPlace(ctx, &scratch, files)
	}
	if isStale(err) {
		x.end(task.Stale, err.Error())
		return task.Check{}, x.rollBack()
	} else if err = cmp.Or(x.rollBack(), err); err != nil {
		return task.Check{}, err
	}
	return *verdictOf(scratch.Checks), nil
}

// prove says why a rule's diff may not be kept unattended even if it passes, or returns "".
func (x editing) prove(ctx context.Context, a *task.Attempt) (doubt string, err error) {
	if a.Doubt != "" {
		return a.Doubt, nil
	}
	if !x.failsUnedited() {
		return "no check fails without it", nil
	}
	release, err := x.hold(ctx)
	if err != nil {
		return "", err
	}
	defer release()
	for _, rival := range a.Others {
		if rival.Rehearsed(task.Fail) {
			continue
		} else if rival.Rehearsed(task.Pass) {
			return "another edit passes too: " + rival.Summary, nil
		}
		if result, err := x.trial(ctx, rival.Changes); err != nil || result.Status != task.Fail {
			return "another edit passes too: " + rival.Summary, err
		}
	}
	return "", nil
}

// decideByRule is the unattended decision about a rule's diff that only the checks can vouch for.
func (x editing) decideByRule(ctx context.Context, a *task.Attempt) error {
	doubt, err := x.prove(ctx, a)
	if err != nil || x.task.State != task.Running {
		return err
	}
	a.Doubt = doubt
	switch {
	case doubt == "":
		a.Outcome = task.Approved
	case !x.hasModel(ctx):
		return x.ask(whyUnsure(a))
	default:
		x.dropAttempt(whyUnsure(a))
	}
	return x.save(store.Change{})
}

func whyUnsure(a *task.Attempt) string { return cmp.Or(a.Flag, "the rule is not sure: "+a.Doubt) }

func (x editing) hasModel(ctx context.Context) bool {
	if x.task.Mode.NoModel || x.Brief.Task == "" || x.tries() >= x.MaxAttempts {
		return false
	}
	info, err := x.findModel(ctx, x.model())
	return err == nil && (info.Present || info.Loading)
}

// setAside returns the rule's diff that was passed over for the model's, unless it has been offered again.
func (x editing) setAside() *task.Attempt {
	byRule := slices.DeleteFunc(x.round(), func(a task.Attempt) bool { return !a.Provable || a.Unwritten })
	if len(byRule) == 1 && byRule[0].Outcome == task.Dropped {
		return &byRule[0]
	}
	return nil
}

// offerAgain leaves such a diff to a person, now that the model has done no better.
func (x editing) offerAgain(a task.Attempt) error {
	a.Outcome, a.Reason, a.Number, a.At = task.Undecided, "", len(x.task.Attempts)+1, time.Now()
	x.task.Attempts = append(x.task.Attempts, a)
	return x.ask("the model found no fix, and " + whyUnsure(&a))
}

// mended reports whether the check shows that a kept attempt did some good: it failed before, and has fewer failures now.
func mended(before task.Check, a *task.Attempt) bool {
	return before.Status != task.Pass && !slices.ContainsFunc(a.Checks, func(now task.Check) bool {
		return now.Name == before.Name && now.Failures != nil && check.OnlyOld(now, before).Status == task.Pass
	})
}
