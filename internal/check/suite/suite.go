// Package suite runs a project's tests, all or some, and says which failed and why. It reads each runner's
// reporter and never its exit status alone, since a run that crashed or found nothing is no pass.
package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/outage"
	"mechanic/internal/tree"
)

// Exec runs a command, as shell.Run does. The command has an absolute Dir and no Env, and may have Stdin and Stdout.
type Exec = func(context.Context, shell.Command) (shell.Result, error)

// Selection says which tests to run. More may run, but never fewer. The zero value is all of them.
type Selection struct {
	// Changed asks for those that a change to these files can affect. Some may have been deleted.
	Changed []string
	// Tests asks for these, as an earlier Run reported them.
	Tests []diagnostic.Diagnostic
}

// Request is where and how to run a suite.
type Request struct {
	Dir     tree.Dir // the project, in a copy or the checkout
	Exec    Exec
	Files   []string // the project's
	Select  Selection
	Timeout time.Duration
	Live    io.Writer // may be nil
	// OnFailure, if set, is told of each failure as soon as the runner reports it.
	OnFailure func(diagnostic.Diagnostic)
}

// Result is what a run showed.
type Result struct {
	Failures []diagnostic.Diagnostic
	// Passed has the IDs of the tests that passed, and Loaded those that the files which loaded would have had as failures.
	// A test that was skipped, or hidden by another's crash, is in neither list.
	Passed, Loaded []string
	// Files are the test files that loaded and had a test run.
	Files []string
	// Ran is false if the selection touches none of the suite's tests.
	Ran bool
	// NoVerdict says why the run proves nothing, and what to do.
	NoVerdict string
	// TimedOut means that the run was stopped. If the test that hung is known, it is the last failure and there is a verdict.
	TimedOut bool
	Output   string
}

// Passes reports whether the run shows that a failure is gone.
func (r Result) Passes(id string) bool {
	return slices.Contains(r.Passed, id) || slices.Contains(r.Loaded, id)
}

// driver is how one runner is started and read.
type driver struct {
	// arguments returns the words for the shell that follow the program, or false if no test is selected.
	arguments func(*run) ([]string, bool)
	// reader takes the lines of its standard output. It defaults to one for the events of the reporters folder.
	reader func(*run) reader
	// environment has assignments for the shell. It defaults to the suite's.
	environment func(*run) []string
}

// drivers has one for each toolchain.TestRunner's Protocol.
var drivers = map[string]driver{
	"vitest":   {arguments: vitestArguments},
	"jest":     {arguments: jestArguments},
	"node":     {arguments: nodeArguments},
	"mocha":    {arguments: mochaArguments, reader: newMochaReader},
	"ava":      {arguments: avaArguments},
	"pytest":   {arguments: pytestArguments, environment: pythonEnvironment},
	"unittest": {arguments: unittestArguments, environment: pythonEnvironment},
	"go":       {arguments: goArguments, reader: newGoReader},
}

// Run runs the selected tests of a suite. It leaves no file of its own in r.Dir.
func Run(ctx context.Context, s toolchain.Suite, r Request) Result {
	if s.Missing != "" {
		return Result{Ran: true, NoVerdict: s.Missing}
	}
	x := newRun(s, r)
	result := x.perform(ctx)
	// Vitest cannot follow imports while any test, or anything that one imports, has a syntax error.
	if x.delegated && !x.ended && !result.TimedOut && ctx.Err() == nil {
		x = newRun(s, r)
		x.again = true
		return x.perform(ctx)
	}
	return result
}

func (x *run) perform(ctx context.Context) Result {
	d, known := drivers[x.Protocol]
	if !known {
		return x.runWhole(ctx)
	}
	arguments, selected := d.arguments(x)
	if !selected {
		return Result{}
	}
	environment := x.Env
	if d.environment != nil {
		environment = d.environment(x)
	}
	var read reader = eventReader{x}
	if d.reader != nil {
		read = d.reader(x)
	}
	err := x.execute(ctx, slices.Concat(environment, x.Program, arguments), read.line)
	read.end(err)
	return x.verdict(ctx, err)
}

// verdict decides what the events and the exit come to.
func (x *run) verdict(ctx context.Context, err error) Result {
	slices.SortStableFunc(x.failures, func(a, b diagnostic.Diagnostic) int { return strings.Compare(a.File, b.File) })
	timedOut := errors.Is(err, shell.ErrTimeout)
	// When a long suite runs out of time, the test whose turn it was is not to blame.
	hung := timedOut && x.failRunning(x.Timeout/4, fmt.Sprintf("did not finish: the run %v", err))
	if !timedOut && ctx.Err() == nil {
		x.failRunning(0, "ended the whole run before it had finished")
	}
	result := x.result()
	result.TimedOut = timedOut
	switch {
	case hung:
	case timedOut, ctx.Err() != nil, errors.Is(err, shell.ErrNotFound):
		result.NoVerdict = x.whyStopped(err)
	case x.broken != "":
		result.NoVerdict = x.broken
	case len(result.Failures) > 0:
	case !x.ended || err != nil && !x.excused:
		result.NoVerdict = fmt.Sprintf("%s ended with no result (%s): run it yourself to see why, or set gates.test", x.Suite, x.lastWords(err))
	case len(result.Passed) == 0 && x.everything():
		result.NoVerdict = fmt.Sprintf("%s ran no test: set gates.test to the command that runs them", x.Suite)
	case len(result.Passed) == 0:
		result.Ran = false
	}
	return result
}

// whyStopped explains a run that was cut short from outside, or never began.
func (x *run) whyStopped(err error) string {
	switch {
	case errors.Is(err, shell.ErrTimeout):
		return fmt.Sprintf("%s %v%s: mend the test that hangs, or raise gates.timeout", x.Suite, err, x.unfinishedFiles())
	case errors.Is(err, shell.ErrNotFound):
		return fmt.Sprintf("%s could not start (%v): install it, or set gates.test", x.Suite, err)
	}
	return fmt.Sprintf("%s was stopped", x.Suite)
}

// NeedsService reports whether a test failed because it could not reach something, such as a database. The address may be empty.
func NeedsService(d diagnostic.Diagnostic) (address string, ok bool) {
	// A test that expects such an error, or compares with its words, needs nothing.
	if outage.IsCodeBug(d.Message) || outage.Unreachable(d.Expected) || !outage.Unreachable(d.Message) {
		return "", false
	}
	return outage.Address(d.Message), true
}
