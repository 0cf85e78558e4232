package check

import (
	"fmt"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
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
		result.Summary, result.Output = diagnostic.Summary(fresh), "New with this change:\n"+diagnostic.Details(fresh)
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
