package issue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

const checkOld = "changed test"

// allowTestEdits lets a fix change an existing test that pins the bug. Only a person can approve that.
// test is what the test step kept, which the fix must leave as it is.
func (w *work) allowTestEdits(ctx context.Context, step *engine.Edit, test []diff.File) error {
	failing := w.failingTests(ctx, step.Name)
	tests := slices.Concat(w.Plan.Homes, runnableIn(test), failing)
	step.Rules.Editable, step.Rules.About = append(step.Rules.Editable, tests...), tests
	if len(failing) > 0 {
		step.Brief.Task += "\nIf an older test expects the very behaviour that the issue reports, change that expectation too. Otherwise fix the code, not the test."
	}
	vet := step.Vet
	step.Vet = func(files []diff.File) error { return cmp.Or(vetTestEdits(test, files), vet(files)) }
	step.NeedsPerson = func(files []diff.File) string { return whyAPersonDecides(diff.Then(test, files)) }
	a := w.t.Last()
	if a == nil || a.Step != step.Name {
		return nil
	}
	fix, err := live.Load(w.Store, a.Changes)
	if guard.TestEdits(diff.Then(test, fix)) != nil {
		step.Checks = append(step.Checks, check.Check{Name: checkOld, Run: func(ctx context.Context, in check.Target) task.Check {
			return w.runOldTests(ctx, in, diff.Then(test, in.Files))
		}})
	}
	return err
}

// whyAPersonDecides names the first existing test that a diff changes, or returns "".
func whyAPersonDecides(files []diff.File) string {
	edits := guard.TestEdits(files)
	if edits == nil {
		return ""
	}
	return fmt.Sprintf("it changes an existing test at %s:%d, so a person decides", edits[0].Path, edits[0].Line)
}

// failingTests lists the base's tests that a step's failed attempts have named.
func (w *work) failingTests(ctx context.Context, step string) []string {
	var output string
	for _, a := range w.t.Attempts {
		if c := task.FirstWith(a.Checks, task.Fail); c != nil && a.Step == step && (c.Name == checkPasses || c.Name == gate.Tests) {
			output += c.Output
		}
	}
	if output == "" {
		return nil
	}
	tree, _ := w.Gates.Tree.List(ctx, w.Base.Commit) // without it, the tests near the fix can still be changed
	return slices.DeleteFunc(tree, func(name string) bool {
		return !isRunnableTest(name) || !visible(name) || !strings.Contains(output, path.Base(name))
	})
}

func vetTestEdits(test, files []diff.File) error {
	for _, f := range files {
		if slices.ContainsFunc(test, func(t diff.File) bool { return t.Path == f.Path && !t.InPlace(f.After) }) {
			return fmt.Errorf("the new test in %s must pass as it is", f.Path)
		}
	}
	fixesCode := slices.ContainsFunc(files, func(f diff.File) bool { return !guard.IsTest(f.Path) })
	if edits := guard.TestEdits(files); edits != nil && !fixesCode {
		return errors.New(edits[0].Path + " is an existing test: fix the code, not the test")
	}
	return nil
}

// runOldTests finds out why existing tests were changed, by running them as they were against the fix.
func (w *work) runOldTests(ctx context.Context, in check.Target, files []diff.File) task.Check {
	var back, forth []diff.File
	for _, f := range files {
		if guard.TestEdits([]diff.File{f}) != nil {
			back, forth = append(back, f.Reversed()), append(forth, f)
		}
	}
	if err := in.Dir.SwapAll(back); err != nil {
		return task.Check{Status: task.Broken, Summary: err.Error()}
	}
	old := w.Gates.TestFiles(ctx, w.Base.Commit, runnableIn(back), in.Live)
	if err := in.Dir.SwapAll(forth); err != nil {
		return task.Check{Status: task.Broken, Summary: err.Error()}
	}
	if old.Status == task.Fail {
		return task.Check{Status: task.Pass, Summary: "as it was, it fails with this fix: " + old.Summary, Output: old.Output, Command: old.Command}
	}
	return task.Check{Status: task.Skip, Summary: "as it was, it does not fail with this fix, so the fix may not need the change", Command: old.Command}
}

// writeTestEdits tells a reviewer which assertions changed, and why.
func (w *work) writeTestEdits(out *strings.Builder, fix *task.Attempt) error {
	const most, longest = 10, 1500
	files, err := live.Load(w.Store, w.t.Kept())
	edits := guard.TestEdits(diff.Then(nil, files))
	if edits == nil {
		return err
	}
	old := checkNamed(fix, checkOld)
	out.WriteString("\n## Existing tests that change\n\n")
	if old.Status == task.Pass {
		out.WriteString("They expected the behaviour that this fix ends: as they were, they fail with it.")
	} else {
		out.WriteString("As they were, they did not fail with this fix, so it may not need these changes.")
	}
	out.WriteString(" A person approved the change.\n")
	for _, e := range edits[:min(len(edits), most)] {
		var lines []string
		for i, line := range slices.Concat(e.Was, e.Now) {
			lines = append(lines, map[bool]string{true: "- ", false: "+ "}[i < len(e.Was)]+line)
		}
		fmt.Fprintf(out, "\n%s, line %d:\n\n%s", w.prose(e.Path), e.Line, w.block(clip.Chars(strings.Join(lines, "\n"), longest)))
	}
	if len(edits) > most {
		fmt.Fprintf(out, "\nThe diff has %d more.\n", len(edits)-most)
	}
	if old.Status == task.Pass && w.mayQuoteGates() {
		out.WriteString("\nThe old version, with the fix:\n\n" + w.block(diagnostic.Excerpt(old.Output, longest)))
	}
	return nil
}
