package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// propose makes the next attempt by the cheapest means left, or gives up.
func (x editing) propose(ctx context.Context) error {
	t := &x.task
	round := x.round()
	fresh := x.latest() == nil
	untried := !slices.ContainsFunc(x.task.Attempts, func(a task.Attempt) bool { return a.Step == x.Name && a.By != task.Nobody })
	if fresh && x.TryFirst && t.Hint == "" {
		if t.Mode.DryRun {
			return End{task.Proposed, "the checks would run first, and the model be asked only if they fail"}.take(ctx, x.Run)
		}
		return x.offerNoEdit()
	}
	if (untried || x.knowsMore()) && x.Suggest != nil && t.Hint == "" && !t.Mode.NoRules {
		if offered, err := x.suggest(ctx); offered || err != nil {
			return err
		}
	}
	if fresh && x.MayNeedNoEdit && t.Hint == "" && !x.failsUnedited() {
		return x.offerNoEdit()
	}

	tries := x.tries()
	// What a person did by hand is theirs to follow up.
	byHand := len(round) > 0 && (round[len(round)-1].By == task.Person || round[len(round)-1].Repeats > 0)
	switch {
	case len(round) > 0 && x.hasNextCandidate(round[len(round)-1]):
		return x.askModel(ctx, tries, round[len(round)-1].Candidate+1)
	case x.Optional && len(round) > 0 && tries >= x.MaxAttempts:
		step := x.enter(x.Name)
		step.Status, step.Note = task.StepDone, "left out: "+x.latest().Reason
		return x.save(store.Change{})
	case tries >= x.MaxAttempts && !byHand && x.setAside() != nil:
		return x.offerAgain(*x.setAside())
	case x.Brief.Task == "" || tries >= x.MaxAttempts || byHand:
		return x.giveUp("")
	case x.rulesOnly && time.Now().Before(t.Settles):
		return Later{"the model is asked when you select this, or the file has been still for a while", t.Settles}.take(ctx, x.Run)
	case x.rulesOnly:
		return Later{"waiting its turn for the model", time.Now()}.take(ctx, x.Run)
	case t.Mode.NoModel && slices.ContainsFunc(round, failedItsChecks):
		return x.giveUp("")
	case t.Mode.NoModel:
		return Later{Reason: "this needs a model or a person, and --no-model was given"}.take(ctx, x.Run)
	}
	return x.askModel(ctx, tries+1, 1)
}

// offerNoEdit has the checks run on the files as they are. Generators write to the checkout, so they wait for a decision.
func (x editing) offerNoEdit() error {
	if len(x.generators()) == 0 {
		return x.save(x.add(task.Attempt{By: task.Nobody, Outcome: task.Approved}))
	}
	change := x.add(task.Attempt{By: task.Nobody, Outcome: task.Undecided}, Suggestion{Summary: "regenerate"})
	if inCopy := x.enter(x.Name).InCopy; inCopy != nil && x.excused(*inCopy).Status == task.Pass {
		x.latest().Rehearsal = &task.Check{Name: task.Rehearsal, Status: task.Pass, Summary: inCopy.Name, Took: inCopy.Took}
	}
	return x.save(change)
}

// hasNextCandidate reports whether the model's attempt goes on after one of its replies has been turned down unwritten.
func (x editing) hasNextCandidate(last task.Attempt) bool {
	return last.Candidate > 0 && last.Candidate < x.e.Candidates && !x.task.Mode.NoModel &&
		(last.Unwritten || last.Outcome == task.Refused && x.rehearsalsCount())
}

// round returns the step's attempts since a person last asked again.
func (x editing) round() []task.Attempt {
	return slices.DeleteFunc(slices.Clone(x.task.Attempts[x.task.Round:]), func(a task.Attempt) bool { return a.Step != x.Name })
}

// tries counts the model's attempts in this round.
func (x editing) tries() int { return x.triesIn(x.round()) }

// earlierTries counts those before a person asked again too.
func (x editing) earlierTries() int { return x.triesIn(x.task.Attempts) }

func (x editing) triesIn(attempts []task.Attempt) (n int) {
	for _, a := range attempts {
		if x.isReply(a) && a.Candidate <= 1 {
			n++
		}
	}
	return n
}

// isReply reports whether an attempt is one that the model gave in this step.
func (x editing) isReply(a task.Attempt) bool {
	return a.Step == x.Name && a.By == task.Model && a.Repeats == 0
}

func failedItsChecks(a task.Attempt) bool {
	return a.Outcome == task.CheckFailed && a.By != task.Nobody
}

func (x editing) written() bool {
	return slices.ContainsFunc(x.round(), func(a task.Attempt) bool { return failedItsChecks(a) && !a.Unwritten })
}

// giveUp ends the task for a reason, or else for its last attempt's.
func (x editing) giveUp(reason string) error {
	x.fail(reason)
	return x.save(store.Change{})
}

func (x editing) fail(reason string) {
	state := task.Failed
	if x.written() {
		state = task.Reverted
	}
	if a := x.latest(); a != nil {
		reason = cmp.Or(reason, a.Reason)
		if failed := x.task.LastFailed(); slices.ContainsFunc(x.round(), failedItsChecks) && !strings.Contains(reason, failed.Reason) { // which says more
			reason = failed.Reason + "; then " + reason
		}
	}
	if before := x.baseline(); reason == "" && before != nil && before.Status != task.Pass {
		reason = before.Name + " fails, and there is nothing to propose: " + before.Summary
	}
	x.end(state, cmp.Or(reason, "there is nothing to propose"))
	if x.RetryAfter > 0 {
		x.task.RetryAt = time.Now().Add(x.RetryAfter)
	}
}

// suggest offers the diffs that need no model, if the guard passes any.
func (x editing) suggest(ctx context.Context) (offered bool, err error) {
	files, err := x.snapshot(ctx)
	if err != nil {
		return false, err
	}
	step := x.enter(x.Name)
	step.Suggested = len(step.Errors)
	all, err := x.Suggest(ctx, files)
	if err != nil {
		return false, err
	}
	if all.Rules != nil {
		x.Rules = *all.Rules
	}
	a := task.Attempt{By: all.By, Outcome: task.Undecided, Provable: all.Provable}
	if all.Provable {
		a.Doubt = "the likeliest edit was refused"
	}
	var passed []Suggestion
	for i, s := range all.Options {
		refusal := x.vet(ctx, s.Files, all.By == task.Rule || all.Vetted)
		switch {
		case x.failedBefore(s.Files) != nil:
			if i == 0 { // its alternatives were tried with it
				return false, nil
			}
		case refusal == nil:
			passed = append(passed, s)
			if i == 0 {
				a.Sure, a.Doubt = all.Sure, x.e.Masker.Mask(all.Doubt)
			}
		case all.By == task.Ready && len(all.Options) == 1:
			a.Outcome, a.Reason, passed = task.Refused, x.e.Masker.Mask(refusal.Error()), []Suggestion{{Summary: s.Summary, Files: s.Files}}
		}
	}
	if len(passed) == 0 {
		return false, ctx.Err()
	}
	return true, x.save(x.add(a, passed...))
}

// vet holds the step's tree for Vet.
func (x editing) vet(ctx context.Context, files []diff.File, trusted bool) error {
	return x.reading(ctx, func() error { return x.Run.Vet(ctx, x.Edit, files, trusted) })
}

// Vet puts a diff to the guard, and then to the step's own Vet. If the step has a Branch, the caller holds it.
// A trusted diff, which is a rule's or a person's, is spared the tests for a model's mistakes.
func (r *Run) Vet(ctx context.Context, step Edit, files []diff.File, trusted bool) error {
	err := editing{r, step}.guard().Check(ctx, step.Rules, files, trusted)
	if err == nil && step.Vet != nil {
		err = step.Vet(files)
	}
	if err == nil && step.VetModel != nil && !trusted {
		err = step.VetModel(files)
	}
	return errors.Join(err, ctx.Err())
}

// flag records what a person must know of a diff before approving it.
func (x editing) flag(option *task.Option, files []diff.File) {
	if x.NeedsPerson != nil {
		option.Flag = x.NeedsPerson(files)
	}
	if x.Unowned != nil {
		option.Unowned = x.Unowned(files)
	}
}

// add appends an attempt with its diffs, and returns the change that stores their bytes.
func (x editing) add(a task.Attempt, options ...Suggestion) (change store.Change) {
	for i, s := range options {
		option := task.Option{Summary: x.e.Masker.Mask(s.Summary), Diff: x.e.Masker.Mask(diff.Grouped(s.Files, s.Groups))}
		x.flag(&option, s.Files)
		for _, c := range s.Checks {
			option.Checks, option.Checked = append(option.Checks, c.Masked(x.e.Masker.Mask)), true
		}
		for _, f := range s.Files {
			option.Changes = append(option.Changes, live.Record(f))
			change.Contents = append(change.Contents, f.Before, f.After)
		}
		if i == 0 {
			a.Option = option
		} else {
			a.Others = append(a.Others, option)
		}
	}
	a.Number, a.Step, a.At = len(x.task.Attempts)+1, x.Name, time.Now()
	if a.Outcome != task.Refused && !a.Checked {
		var files []diff.File
		if len(options) > 0 {
			files = options[0].Files
		}
		a.Checks = x.plan(files)
	}
	if a.Outcome == task.Undecided && len(a.Changes) > 0 && len(x.rehearsable()) > 0 {
		a.Rehearsal = &task.Check{Name: task.Rehearsal, Status: task.NotRun}
	}
	x.task.Attempts = append(x.task.Attempts, a)
	return change
}

// plan lists what the guard has seen to, and the checks still to come.
func (x editing) plan(files []diff.File) []task.Check {
	checks := x.guard().Parses(files)
	for _, c := range x.Checks {
		planned := task.Check{Name: c.Name, Command: c.Command, Status: task.NotRun}
		if c.Skip != "" {
			planned.Status, planned.Summary = task.Skip, c.Skip
		}
		checks = append(checks, planned.Masked(x.e.Masker.Mask))
	}
	return checks
}
