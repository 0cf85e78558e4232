package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// Compare blames a change only for the failures that a command did not have before it.
func Compare(c toolchain.Command, was, now Outcome) task.Check {
	result := now.Check
	fewerPass := fmt.Sprintf("only %d tests pass where %d did", now.Report.Passed, was.Report.Passed)
	switch {
	case now.NoVerdict == toolchain.NoTestRan && was.NoVerdict == toolchain.NoTestRan:
		result.Status, result.Summary = task.Skip, "the project has no test that runs"
	case now.Missing && !was.Missing: // it ran on the base, so the change is to blame
		result.Status = task.Fail
	case now.OK && now.Report.Passed < was.Report.Passed: // code that exits early with status 0 skips tests
		result.Status, result.Summary = task.Unclear, fewerPass
	}
	if now.OK || was.OK || now.Missing {
		return result
	}

	unclear := func(why string) {
		result.Status, result.Summary = task.Unclear, "it fails on the base too, and "+why
	}
	const unreadable = "its output does not tell old failures from new"
	failures, old := now.Report.Failures, was.Report.Failures
	fresh, moved := diagnostic.Without(failures, old), diagnostic.Moved(failures, old)
	switch {
	case !was.Ended || !was.Report.Complete:
		unclear(unreadable)
	case len(fresh) > 0:
		return blame(result, fresh)
	case !now.Ended:
	case !now.Report.Complete:
		unclear(unreadable)
	case now.Report.Passed < was.Report.Passed:
		unclear(fewerPass)
	case moved != nil:
		unclear(moved.Title + " now fails at another line, which may be another test of that name")
	case now.Report.OfTests && now.Report.Passed == 0:
		unclear("no test passes")
	case c.StopsEarly():
		unclear("what comes after that failure is never run")
	default:
		result.Status, result.Summary = task.Pass, fmt.Sprintf("no new failures (the base has %d)", len(old))
	}
	return result
}

// blame returns a result as a failure for what a change has brought.
func blame(result task.Check, fresh []diagnostic.Diagnostic) task.Check {
	result.Status, result.Summary, result.Output = task.Fail, diagnostic.Summary(fresh), "New with this change:\n"+diagnostic.Details(fresh)
	return result
}

// CompareStrictly is Compare, and also blames a change for a warning that was not there before it.
func CompareStrictly(c toolchain.Command, was, now Outcome) task.Check {
	result := Compare(c, was, now)
	if fresh := diagnostic.Without(now.Report.Warnings, was.Report.Warnings); len(fresh) > 0 && was.Ended && result.Status == task.Pass {
		return blame(result, fresh)
	}
	return result
}

// forComparison prepares a failed run for OnlyOld. It is Complete only if every failure
// could be an old one: none is a whole file of tests, or mentions a file that was edited.
func forComparison(o Outcome, c toolchain.Command, edited []diff.File) Outcome {
	o.Report.Failures = slices.Clone(o.Report.Failures)
	for i, d := range o.Report.Failures {
		mentioned := func(f diff.File) bool { return d.Test != "" && strings.Contains(d.Detail, "/"+path.Base(f.Path)) }
		if d.FailedToLoad() || slices.ContainsFunc(edited, mentioned) || c.StopsEarly() {
			o.Report.Complete = false
		}
		if d.Test != "" { // A test that now fails for another reason is not the old failure.
			o.Report.Failures[i].ID = diagnostic.ID(d.ID, diagnostic.Headline(d.Detail))
		}
	}
	return o
}

// WithFailures returns a result that remembers which tests failed, for FailsOnlyOthers.
func WithFailures(result task.Check, was, now Outcome) task.Check {
	now.Report.Failures = diagnostic.Without(now.Report.Failures, was.Report.Failures)
	result.Failures = task.Encode(now)
	return result
}

// outcomeOf returns the run that a result remembers. If it has none, that is incomplete and has no failures.
func outcomeOf(c task.Check) Outcome {
	o, _ := task.Decode[Outcome](c.Failures)
	return o
}

// FailsOnlyOthers reports whether a run of some tests lists all its failures, and none of those of an earlier run.
func FailsOnlyOthers(now, earlier task.Check) bool {
	is, failed := outcomeOf(now), outcomeOf(earlier).Report.Failures
	return is.Report.Complete && is.Report.Passed > 0 && failed != nil && len(diagnostic.Without(failed, is.Report.Failures)) == len(failed)
}

// MayBeOld reports whether a failed check lists all its failures, so that it is worth running without the edit.
func MayBeOld(now task.Check) bool {
	return now.Status == task.Fail && outcomeOf(now).Report.Complete
}

// OfTests reports whether a check's failures are tests.
func OfTests(c task.Check) bool { return outcomeOf(c).Report.OfTests }

// Excusing returns a check that passes with the failures of an earlier result, which may be nil.
func Excusing(c Check, earlier *task.Check) Check {
	if run := c.Run; earlier != nil {
		c.Run = func(ctx context.Context, in Target) task.Check { return OnlyOld(*earlier, run(ctx, in)) }
	}
	return c
}

// OnlyOld returns a pass in the place of a failed check, if the run before the edit had all of its failures.
func OnlyOld(before, now task.Check) task.Check {
	was, is := outcomeOf(before), outcomeOf(now)
	was.Report.Complete = true // It may have missed some, which then count as new.
	is.Check = now
	if result := Compare(toolchain.Command{}, was, is); MayBeOld(now) && result.Status == task.Pass {
		result.Summary = "no new failures; " + english.Plural(len(is.Report.Failures), "was", "were") + " there before the edit"
		return result
	}
	return now
}
