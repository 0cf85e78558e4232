package issue

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mechanic/internal/check"
	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

const checkFails, checkPasses = "fails without the fix", "new test"

func (w *work) wantsTest() bool {
	return w.Plan.Bug && slices.ContainsFunc(w.Baseline, func(c task.Check) bool { return c.Name == gate.Tests && c.Status != task.Skip })
}

// writeTest is the step that reproduces a bug. The task goes on without it if need be.
func (w *work) writeTest(ctx context.Context) engine.Edit {
	step := w.edit(stepTest, engine.Nobody)
	step.Optional, step.Note = true, cmp.Or(step.Note, "a test that fails on the base")
	tests := append([]string{w.Plan.Test}, w.Plan.Homes...)
	step.Rules = guard.Rules{Editable: tests, About: tests, Create: func(name string) bool { return guard.IsTest(name) && w.mayCreate(ctx, name) }}
	step.Brief.Main = w.Plan.Test
	step.Brief.Task = w.issueForPrompt() + w.likelyCause() + fmt.Sprintf(`
Add one short test to %s that fails now because of this bug and will pass once it is fixed. Put it beside the tests most like it,
in their style; where they are rows of a table, add a row. Do not fix the bug. If no test can show it, reply %s.`, w.Plan.Test, reply.NoChanges)
	const imports = 15 // lines
	home := w.excerptOf(w.Plan.Test)
	home.Parts = append([]prompt.Excerpt{{From: 1, To: imports}}, w.Plan.Examples...)
	step.Brief.Files, step.Brief.Places = []prompt.File{home}, w.testPlaces
	for _, f := range w.Plan.Files {
		f.ReadOnly, f.Parts = true, f.Parts[:min(len(f.Parts), 2)]
		step.Brief.Files = append(step.Brief.Files, f)
	}
	const room = 16000
	step.Brief.Room, step.Vet = room, w.withinLimits
	// The fix may not edit the test, so a test that another gate refuses would doom it.
	for _, c := range w.Gates.Checks(w.Base.Commit) {
		if c.Name != gate.Tests {
			step.Checks = append(step.Checks, forNewTest(c))
		}
	}
	step.Checks = append(step.Checks, forNewTest(check.Check{Name: checkFails, Run: w.reproduces}))
	if a := w.t.Last(); a != nil && a.Outcome != task.Refused && len(a.Changes) == 0 {
		step.Note, step.Approval = "left out: the model knows no test for it", engine.Nobody
	}
	return step
}

// forNewTest runs a check only if a test was written. It skips an unclear result, since the fix's own gates will report that.
func forNewTest(c check.Check) check.Check {
	run := c.Run
	c.Run = func(ctx context.Context, in check.Target) task.Check {
		if len(in.Files) == 0 {
			return task.Check{Status: task.Skip, Summary: "there is no test"}
		}
		result := run(ctx, in)
		if result.Status == task.Unclear {
			result.Status = task.Skip
		}
		return result
	}
	return c
}

// reproduces passes if the new test runs, and fails. Any test may read a fixture, so for a new row in one they all run.
func (w *work) reproduces(ctx context.Context, in check.Target) task.Check {
	changed, tests := live.Paths(in.Files), runnableIn(in.Files)
	if tests == nil && !slices.ContainsFunc(changed, isFixture) {
		return task.Check{Status: task.Fail, Summary: "the change adds no test that the project would run"}
	}
	result := w.Gates.TestFiles(ctx, w.Base.Commit, tests, in.Live)
	switch setupError := setupErrorIn(result.Output, changed, w.Issue.Title+"\n"+w.Issue.Body); {
	case result.Status == task.Pass:
		result.Status, result.Summary = task.Fail, "the test passes without a fix, so it does not show the bug"
	case result.Status != task.Fail:
		result.Status = task.Fail
	case setupError != "":
		result.Summary = "the test does not load, or fails by a mistake of its own: " + setupError
	default:
		result.Status = task.Pass
	}
	return result
}

func runnableIn(files []diff.File) (tests []string) {
	for _, f := range files {
		if isRunnableTest(f.Path) {
			tests = append(tests, f.Path)
		}
	}
	return tests
}

// keptChange returns a step's attempt that was kept, or nil if there is none or it changes nothing.
func (w *work) keptChange(step string) *task.Attempt {
	if a := w.kept(step); a != nil && len(a.Changes) > 0 {
		return a
	}
	return nil
}

// testFiles returns the changes that the test step kept, or nil.
func (w *work) testFiles() ([]diff.File, error) {
	if a := w.keptChange(stepTest); a != nil {
		return live.Load(w.Store, a.Changes)
	}
	return nil, nil
}

func (w *work) kept(step string) *task.Attempt {
	return w.t.Attempt(1 + slices.IndexFunc(w.t.Attempts, func(a task.Attempt) bool { return a.Step == step && a.Outcome == task.Kept }))
}
