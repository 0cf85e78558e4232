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
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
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
func (w *work) edit(ctx context.Context, name string, approval engine.Who) engine.Edit {
	const room = 48000 // more makes a local model slower, but no better
	base := w.Gates.Copy(w.Base.Commit, w.Base.Commit)
	step := engine.Edit{
		Name: name, Branch: base, CheckFirst: true, Format: base.Format, Brief: prompt.Brief{Room: room},
		Model: w.model, MaxAttempts: w.Config.Issues.MaxAttempts, Approval: approval,
	}
	// What setup made, or gates.copy brought in, may be private.
	step.Readable = func(ctx context.Context) ([]string, error) { return w.Gates.Tree.List(ctx, w.Base.Commit) }
	if !w.Gates.Confined(ctx) {
		step.Approval, step.CheckFirst = engine.Person, false
		step.Note = fmt.Sprintf("approving runs this code with no sandbox (%v)", gate.Sandbox(ctx))
	}
	return step
}

func (w *work) likelyCause() string {
	if w.Plan.Cause == "" {
		return ""
	}
	return "\nA first reading found this cause:\n" + fence.Code("text", w.Plan.Cause)
}

// writeFix is the step that makes the fix. A person decides on it after the gates have run.
func (w *work) writeFix(ctx context.Context) engine.Step {
	step := w.edit(ctx, stepFix, engine.Usual)
	if w.dry() && step.CheckFirst {
		step.Approval = engine.Nobody
	} else if !step.CheckFirst {
		step.Note += ", and opens the pull request if it passes"
	}
	step.Brief.Lead = w.issueForPrompt() + w.likelyCause()
	step.Brief.Task = step.Brief.Lead + "\nMake the smallest change that resolves the issue."
	step.Brief.Files, step.Brief.Places = slices.Clone(w.Plan.Files), w.places
	step.Rules = guard.Rules{Editable: pathsOf(w.Plan.Files), Create: func(name string) bool { return w.mayCreate(ctx, name) }}
	step.Checks, step.Vet = w.Gates.Checks(w.Base.Commit), w.withinLimits
	if test := w.test(); test != nil {
		w.requireTest(&step, test.Changes[0].Path)
	} else {
		step.Labels = []string{task.Unproven} // the gates also pass without the fix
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

// places returns the functions that match the issue best, as alternative spans in which to ask for the fix.
func (w *work) places(files map[string][]byte) []prompt.Place {
	const mostSpans, mostLines = 3, 40
	var spans []reply.Span
	for _, f := range w.Plan.Files {
		for _, line := range f.Lines {
			around := prompt.Around(f.Path, files[f.Path], line)
			if around == nil {
				continue
			}
			span := prompt.Widest(around, mostLines)
			span.Lead, span.Task = w.issueForPrompt()+w.likelyCause(), "Change the code above as little as it takes to resolve the issue."
			if !slices.ContainsFunc(spans, func(other reply.Span) bool { return other.Path == span.Path && other.From == span.From }) {
				spans = append(spans, span)
			}
		}
	}
	return []prompt.Place{{Spans: spans[:min(len(spans), mostSpans)], Guessed: true}}
}

// requireTest makes the fix pass the new test, which it may not edit.
func (w *work) requireTest(step *engine.Edit, test string) {
	step.Brief.Task += " The test " + test + " fails now, and must pass."
	step.Brief.Files = slices.Insert(step.Brief.Files, 1, prompt.File{Path: test, ReadOnly: true})
	mayCreate := step.Rules.Create
	step.Rules.Create = func(name string) bool { return !strings.EqualFold(name, test) && mayCreate(name) }
	// The test is run by name, since the project's own command might miss it. It runs just
	// before the tests gate, since it may need what an earlier gate builds.
	last := len(step.Checks) - 1
	var own task.Check
	byName := check.Check{Name: checkPasses, Run: func(ctx context.Context, in check.Target) task.Check {
		own = w.Gates.TestFiles(ctx, w.Base.Commit, []string{test}, in.Live)
		return own
	}}
	all := step.Checks[last]
	step.Checks[last].Run = func(ctx context.Context, in check.Target) task.Check {
		if own.Command == all.Command { // the command could not be narrowed, so it has just run whole
			return own
		}
		return all.Run(ctx, in)
	}
	step.Checks = slices.Insert(step.Checks, last, byName)
}

// validate rates the fix that was kept, which a person may have edited.
func (w *work) validate(context.Context, *engine.Run) (engine.Result, error) {
	v, err := w.rate(w.kept(stepFix))
	result := engine.Result{Note: v.String()}
	for _, change := range w.t.Kept() {
		result.Files = append(result.Files, change.Path)
	}
	return result, err
}
