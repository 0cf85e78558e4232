package issue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/model/prompt"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
)

// prepare sets the copy up and runs the gates on the base. If even a perfect fix would fall
// below issues.minConfidence, it declines before the model is asked.
func (w *work) prepare(ctx context.Context, r *engine.Run) (result engine.Result, err error) {
	r.Say("setting up, and running the gates on the base")
	checks, err := w.Gates.Baseline(ctx, w.Base.Commit, r.Output())
	if err = cmp.Or(err, gate.CannotRun(ctx, checks...)); err != nil {
		return result, err
	}
	if err := w.requireConfidence(confidenceAtBest("", checks)); err != nil {
		return result, err
	}
	return found("on the base: "+statuses(checks), facts{Baseline: checks}), nil
}

func statuses(checks []task.Check) string {
	var words []string
	for _, c := range checks {
		words = append(words, c.Name+" "+string(c.Status))
	}
	return strings.Join(words, ", ")
}

// edit is the part that the test step and the fix step share. With no sandbox, a person must approve a diff before it is run.
func (w *work) edit(name string, approval engine.Who) engine.Edit {
	const room = 48000 // more makes a local model slower, but no better
	base := w.Gates.Copy(w.Base.Commit, w.parent())
	step := engine.Edit{
		Name: name, Branch: base, CheckFirst: true, Format: base.Format, Brief: prompt.Brief{Room: room},
		Model: w.model, MaxAttempts: w.Config.Issues.MaxAttempts, Approval: approval,
	}
	// What setup made, or gates.copy brought in, may be private.
	step.Readable = func(ctx context.Context) ([]string, error) { return w.Gates.Tree.List(ctx, w.parent()) }
	if !w.Gates.Confined() {
		step.Approval, step.CheckFirst = engine.Person, false
		step.Note = fmt.Sprintf("approving runs this code with no sandbox (%v)", gate.Sandbox())
	}
	return step
}

func (w *work) likelyCause() string {
	if w.Plan.Cause == "" {
		return ""
	}
	return "\nA first reading found this cause:\n" + fence.Code("text", w.Plan.Cause)
}

// A small model often rewrites a line to no effect, which every gate passes.
const nothingVouches = "a small model wrote it and no test shows that it works, so a person decides"

// writeFix is the step that makes the fix. A person decides on it after the gates have run.
func (w *work) writeFix(ctx context.Context) engine.Step {
	step := w.edit(stepFix, engine.Usual)
	if w.dry() && step.CheckFirst {
		step.Approval = engine.Nobody
	} else if !step.CheckFirst {
		step.Note += ", and opens the pull request if it passes"
	}
	step.Brief.Lead = w.issueForPrompt() + w.likelyCause()
	step.Brief.Task = step.Brief.Lead + "\nMake the smallest change that resolves the issue."
	step.Brief.Files, step.Brief.Places, step.Brief.Main = slices.Clone(w.Plan.Files), w.places, w.Plan.Files[0].Path
	step.Rules = guard.Rules{Editable: w.editable(), Create: func(name string) bool { return w.mayCreate(ctx, name) }}
	step.Checks, step.Vet = w.Gates.Checks(w.Base.Commit), w.withinLimits
	test, err := w.testFiles()
	if err != nil {
		return engine.End{State: task.Failed, Reason: err.Error()}
	}
	if test != nil {
		w.requireTest(&step, test)
	} else {
		step.Labels = []string{task.Unproven} // the gates also pass without the fix
	}
	if err := w.allowTestEdits(ctx, &step, test); err != nil {
		return engine.End{State: task.Failed, Reason: err.Error()}
	}
	if changesTests := step.NeedsPerson; test == nil && w.Plan.SmallModel {
		step.NeedsPerson = func(files []diff.File) string { return cmp.Or(changesTests(files), nothingVouches) }
	}

	a := w.t.Last()
	if a == nil || a.Step != stepFix || a.Outcome != task.Undecided && a.Outcome != task.Approved {
		return step
	}
	switch doubt := task.FirstWith(a.Checks, task.Unclear); {
	case len(a.Changes) == 0:
		return decline("the model finds nothing to change")
	case !a.Checked:
		return step
	case doubt != nil && w.dry():
		return engine.End{State: task.Proposed, Reason: "a dry run: a person would have to judge " + doubt.Name + ", since " + doubt.Summary}
	}
	// Decline now, so that nobody is asked about a fix that validation would refuse.
	v, err := w.rate(a)
	if end, ok := errors.AsType[engine.End](err); ok && w.t.State == task.Running {
		return end
	} else if err == nil {
		step.Note = v.String()
	}
	if a.Outcome == task.Undecided && !w.dry() {
		step.Note += " · approving opens the pull request"
	}
	return step
}

// editable lists the files that the model is shown, and the others with the issue's words, which it may ask to read.
func (w *work) editable() []string {
	names := pathsOf(w.Plan.Files)
	for _, f := range w.Ranked {
		if len(f.Terms) > 0 && !slices.Contains(names, f.Path) {
			names = append(names, f.Path)
		}
	}
	return names
}

// requireTest makes the fix pass the new test, and shows the model how that fails.
func (w *work) requireTest(step *engine.Edit, test []diff.File) {
	const longest = 2000
	failed := checkNamed(w.keptChange(stepTest), checkFails)
	step.Brief.Task += "\nThis test has been added. It must pass, and you may not change it:\n" + fence.Code("diff", clip.Chars(diff.Unified(test), longest)) +
		"It fails like this now:\n" + fence.Code("text", diagnostic.Excerpt(failed.Output, longest/2))
	// The test is run by name, since the project's own command might miss it. It runs just
	// before the tests gate, since it may need what an earlier gate builds.
	last := len(step.Checks) - 1
	var own task.Check
	byName := check.Check{Name: checkPasses, Run: func(ctx context.Context, in check.Target) task.Check {
		own = w.Gates.TestFiles(ctx, w.Base.Commit, runnableIn(test), in.Live)
		if own.Status == task.Fail && check.FailsOnlyOthers(own, failed) {
			return task.Check{Status: task.Pass, Command: own.Command}
		}
		return own
	}}
	all := step.Checks[last]
	step.Checks[last].Run = func(ctx context.Context, in check.Target) task.Check {
		if own.Status == task.Fail || own.Command == all.Command { // an older test failed, or the command could not be narrowed
			return own
		}
		return all.Run(ctx, in)
	}
	step.Checks = slices.Insert(step.Checks, last, byName)
}

// validate rates the fix that was kept, which a person may have edited.
func (w *work) validate(context.Context, *engine.Run) (engine.Result, error) {
	v, err := w.rate(w.kept(stepFix))
	return engine.Result{Note: v.String(), Files: task.Paths(w.t.Kept())}, err
}
