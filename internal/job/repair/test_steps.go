package repair

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/check/suite"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/repair/quickfix"
	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/lex"
	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// Next is the one edit that makes a problem's tests pass, and no other fail.
func (j *Tests) Next(_ context.Context, t task.Task) (engine.Step, error) {
	data, err := task.Decode[testsToFix](t.Data)
	if err != nil {
		return nil, err
	}
	if instead, _, err := j.notNow(t, t.Files[0], j.fingerprint(data)); instead != nil || err != nil {
		return instead, err
	}
	editable := data.sources()
	// A test may be out of date only if something has changed. A person may know better.
	if data.Culprit != "" || t.Hint != "" || t.Round > 0 {
		editable = append(editable, data.testFiles()...)
	}
	step := j.edit(t)
	step.Rules = j.rulesFor(editable)
	step.Brief = testsBrief(t, data, step.Rules.Editable)
	step.Suggest = func(ctx context.Context, files map[string][]byte) (engine.Suggestions, error) {
		return j.suggest(ctx, t, files)
	}
	step.VetModel = quickfix.Silences
	step.NeedsPerson = func(files []diff.File) string { return cmp.Or(guard.ChangesAJudge(files), data.takesBack(files)) }
	step.Checks = []check.Check{j.checkOf(data), j.Types.checkOf(errorsToFix{})}
	if line := j.Config.Repair.Verify; line != "" {
		step.Checks = append(step.Checks, j.verify(line))
	}
	return step, nil
}

// takesBack says how a diff undoes the hunk that broke the tests, whoever wrote it, or returns "".
func (data testsToFix) takesBack(files []diff.File) string {
	lacks := func(lines, wanted []string) bool {
		return slices.ContainsFunc(wanted, func(line string) bool { return !slices.Contains(lines, line) })
	}
	for _, f := range files {
		if erased, wrote := changedLines(f); f.Path == data.Culprit && !lacks(erased, data.Wrote) && !lacks(wrote, data.Erased) {
			return "it takes back your change to " + data.Culprit + ", so a person decides"
		}
	}
	return ""
}

// changedLines identifies the lines of code that a change removes and adds, whatever their spacing and comments.
func changedLines(f diff.File) (erased, wrote []string) {
	code := func(lines []string) (ids []string) {
		for _, line := range lines {
			var tokens []string
			for _, t := range lex.Code([]byte(line), lang.Of(f.Path).Dialect) {
				tokens = append(tokens, t.In([]byte(line)))
			}
			if text := strings.Trim(strings.Join(tokens, ""), "{};"); text != "" {
				ids = append(ids, diagnostic.ID(text))
			}
		}
		return ids
	}
	for _, h := range f.Hunks() {
		removed, added := h.Lines()
		erased, wrote = append(erased, code(removed)...), append(wrote, code(added)...)
	}
	return erased, wrote
}

// checkOf runs the tests in the sandbox, also once the edit is in the checkout, unless a person has had them run there.
func (j *Tests) checkOf(data testsToFix) check.Check {
	c := check.Check{Name: j.Check, Rehearsal: check.Always, Run: func(ctx context.Context, in check.Target) task.Check {
		trial := suite.Trial{Dir: in.Dir, Exec: in.Sandbox, Live: in.Live}
		if data.InCheckout {
			trial.Exec = shell.Run
		} else if in.Sandbox == nil {
			trial.In = j.sandbox
		}
		// Most candidates fail the tests that they are for, which are quicker to run than all that they can affect.
		if in.Sandbox != nil {
			trial.Timeout = limitFor(data.Took)
			if result := j.judgeLead(ctx, trial, data); result.Status != task.Pass {
				return result
			}
		}
		trial.Timeout = j.Config.Gates.Timeout.Duration
		return j.judgeRelated(ctx, trial, data, in.Files)
	}}
	if data.InCheckout {
		c.Rehearsal, c.Command = check.Never, "the tests, in the checkout"
	}
	return c
}

// judgeLead is judge for the file of the first test alone.
func (j *Tests) judgeLead(ctx context.Context, trial suite.Trial, data testsToFix) task.Check {
	lead := data.Tests[0].File
	data.Tests = slices.DeleteFunc(slices.Clone(data.Tests), func(t failedTest) bool { return t.File != lead })
	trial.Select = filesOf(data.tests())
	return j.judge(ctx, trial, data)
}

// judgeRelated is judge for every test that an edit can affect.
func (j *Tests) judgeRelated(ctx context.Context, trial suite.Trial, data testsToFix, edit []diff.File) task.Check {
	trial.Select = filesOf(data.tests())
	if trial.Select.Changed != nil {
		trial.Select.Changed = append(trial.Select.Changed, live.Paths(edit)...)
	}
	return j.judge(ctx, trial, data)
}

// judge passes if a problem's tests do, and no test fails that did not before.
func (j *Tests) judge(ctx context.Context, trial suite.Trial, data testsToFix) task.Check {
	result, err := j.monitor.Try(ctx, trial)
	if err != nil {
		return task.Check{Status: task.Broken, Summary: err.Error()}
	}
	known, tests := j.monitor.State().Failures, data.tests()
	failures := slices.DeleteFunc(result.Failures, func(d diagnostic.Diagnostic) bool {
		_, lacksService := suite.NeedsService(d)
		return !hasID(tests, d.ID) && (slices.Contains(data.Others, d.ID) || lacksService && !j.monitor.HasPassed(d.ID) ||
			slices.ContainsFunc(known, func(f suite.Failure) bool { return f.ID == d.ID }))
	})
	switch {
	case len(failures) > 0:
		return task.Check{Status: task.Fail, Summary: diagnostic.Summary(failures), Output: diagnostic.Details(failures)}
	case result.NoVerdict != "":
		return task.Check{Status: task.Fail, Summary: result.NoVerdict, Output: result.Output}
	case slices.ContainsFunc(tests, func(d diagnostic.Diagnostic) bool { return !result.Passes(d.ID) }):
		return task.Check{Status: task.Fail, Summary: "the test that failed no longer runs", Output: result.Output}
	}
	return task.Check{Status: task.Pass}
}
