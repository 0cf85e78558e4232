package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/engine/guard"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree"
)

// editing is an edit step being taken by a task.
type editing struct {
	*Run
	Edit
}

// take makes one move. The newest attempt's outcome says which.
func (s Edit) take(ctx context.Context, r *Run) error {
	x := editing{r, s}
	if r.task.Done(s.Name) {
		return fmt.Errorf("the job asked for the step %q twice", s.Name)
	}
	a := x.latest()
	if s.Branch == nil && !r.task.Mode.DryRun {
		if busy := r.e.Live.Busy(ctx, s.paths()...); busy != nil && a != nil && a.Outcome == task.Approved {
			a.Outcome = task.Undecided
			return x.ask(busy.Error())
		} else if busy != nil {
			return Later{busy.Error(), time.Now().Add(15 * time.Second)}.take(ctx, r)
		}
	}
	step := r.enter(s.Name)
	step.Status, step.Note = task.StepRunning, r.e.Masker.Mask(s.Note)
	if a == nil && x.lacksSurvey() {
		return x.survey(ctx)
	}
	if before := x.baseline(); a == nil && before != nil && check.MayBeOld(*before) && x.reference() == nil {
		return cmp.Or(x.measureEarlier(ctx, *before), x.save(store.Change{}))
	}
	// Unattended, the baseline comes first, in case the check reformats the files. A person is shown the diff first.
	writes := a != nil && a.Outcome == task.Approved && len(a.Changes) > 0 && !a.Unverified
	if x.lacksBaseline() && (writes || r.task.Mode.Yes && !r.task.Mode.DryRun && !s.TryFirst && (a == nil || a.By != task.Nobody)) {
		return x.measure(ctx)
	}
	switch {
	case a != nil && a.Outcome == task.Approved && x.mayBeOld(a):
		return x.weighFailure(ctx, a)
	case a == nil || a.Outcome != task.Undecided && a.Outcome != task.Approved:
		return x.propose(ctx)
	case a.Outcome == task.Undecided && a.Rehearsed(task.NotRun) && (r.task.Mode.Yes || r.awaited) && !r.task.Mode.DryRun:
		return x.rehearseFirst(ctx, a)
	case a.Outcome == task.Undecided && s.CheckFirst && !a.Checked:
		return x.inTree(ctx, a, x.tryOnBranch)
	case a.Outcome == task.Approved && s.Branch != nil:
		return x.applyToBranch(ctx, a)
	case a.Outcome == task.Approved:
		return x.inTree(ctx, a, x.applyToCheckout)
	}
	return x.decide(ctx, a)
}

// latest returns the step's newest attempt, or nil.
func (x editing) latest() *task.Attempt {
	if a := x.task.Last(); a != nil && a.Step == x.Name {
		return a
	}
	return nil
}

func (x editing) decide(ctx context.Context, a *task.Attempt) error {
	mode := x.task.Mode
	if x.Review != nil && a.By != task.Person {
		return x.review(ctx, a)
	}
	switch doubt := unclear(a); {
	case mode.DryRun && (x.Last || x.Branch == nil || x.Approval == Person):
		return End{task.Proposed, a.Summary}.take(ctx, x.Run)
	case doubt != "":
		return x.ask(doubt)
	case mode.Yes && a.Provable && (a.Flag == "" || a.Doubt != ""):
		return x.decideByRule(ctx, a)
	case mode.Yes && a.By == task.Rule && !a.Sure && !a.Provable:
		x.dropAttempt("the rule is not sure")
	case a.Flag != "":
		return x.ask(a.Flag)
	case x.Approval == Nobody, x.Approval == Usual && (mode.Yes || mode.DryRun):
		a.Outcome = task.Approved
	case mode.Yes:
		return x.ask(cmp.Or(x.enter(x.Name).Note, "this needs a person's approval"))
	default:
		return x.ask(x.enter(x.Name).Note)
	}
	return nil
}

func (x editing) ask(reason string) error {
	x.task.State, x.task.Reason = task.Waiting, reason
	return x.save(store.Change{})
}

func (x editing) review(ctx context.Context, a *task.Attempt) error {
	x.Say("reviewing")
	decision, err := x.Review(ctx, x.Run, *a)
	if err != nil {
		return err
	}
	a.Reviews, x.task.Score = decision.Reviews, decision.Score
	for i := range a.Reviews {
		a.Reviews[i].Reason = x.e.Masker.Mask(a.Reviews[i].Reason)
	}
	switch {
	case decision.Verdict == task.Reject:
		return End{task.Rejected, decision.Reason}.take(ctx, x.Run)
	case x.task.Mode.DryRun:
		return End{task.Proposed, decision.Reason}.take(ctx, x.Run)
	case decision.Verdict == task.Quarantine:
		return End{task.Quarantined, decision.Reason}.take(ctx, x.Run)
	case decision.Verdict == task.Approve:
		a.Outcome = task.Approved
		return x.save(store.Change{})
	}
	return x.ask(x.e.Masker.Mask(decision.Reason))
}

func (x editing) dir() tree.Dir {
	if x.Branch != nil {
		return tree.Dir(x.Branch.Root())
	}
	return x.e.Live.Dir
}

func (x editing) guard() *guard.Guard { return x.e.Guard.In(string(x.dir())) }

// snapshot reads the files that the step may edit or shows. A proposal is made
// from these bytes, so a save after this makes it stale and is never overwritten.
func (x editing) snapshot(ctx context.Context) (map[string][]byte, error) {
	release, err := x.hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	paths := append([]string(nil), x.Rules.Editable...)
	for _, f := range x.Brief.Files {
		paths = append(paths, f.Path)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		if _, read := files[path]; !read {
			if files[path], err = x.dir().Read(path); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// hold waits for the tree that the diff is for. A branch is given the edits that the task has kept.
func (x editing) hold(ctx context.Context) (release func(), err error) {
	if x.Branch == nil {
		return x.e.Live.Hold(ctx)
	}
	kept, err := x.Load(x.task.Kept())
	if err != nil {
		return nil, err
	}
	return check.HoldWith(ctx, x.Branch, kept)
}

// reading keeps another task's files out of the branch's copy while read looks at it.
func (x editing) reading(ctx context.Context, read func() error) error {
	if x.Branch != nil {
		release, err := x.hold(ctx)
		if err != nil {
			return err
		}
		defer release()
	}
	return read()
}
