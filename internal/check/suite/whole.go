package suite

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/clip"
)

// runWhole runs a command that is not known. It is one test, which has the command's name and no file.
func (x *run) runWhole(ctx context.Context) Result {
	if len(x.Select.Changed) > 0 && !slices.ContainsFunc(x.Select.Changed, func(name string) bool { return !isProse(name) }) {
		return Result{}
	}
	err := x.execute(ctx, []string{x.Runner}, func(line string) string { return line })
	result := Result{Ran: true, TimedOut: errors.Is(err, shell.ErrTimeout), Output: x.plain(x.output.String())}
	id, lines := x.id("", ""), diagnostic.Lines(result.Output)
	var exited *exec.ExitError
	switch {
	case err == nil:
		if why := (toolchain.Command{Line: x.Runner}).NoVerdict(lines, toolchain.Read(lines)); why != "" {
			result.NoVerdict = why + ": set gates.test to the command that runs them"
		} else {
			result.Passed = []string{id}
		}
	case errors.As(err, &exited) && ctx.Err() == nil:
		message := cmp.Or(diagnostic.Headline(result.Output), err.Error())
		result.Failures = []diagnostic.Diagnostic{{
			ID: id, Tool: x.Runner, Test: x.String() + " failed", Message: message, Trace: x.trace(x.output.String()),
			Title: clip.Words(x.String()+": "+message, 200), Detail: cmp.Or(diagnostic.Excerpt(result.Output, longestMessage), message),
		}}
	default:
		result.NoVerdict = x.whyStopped(err)
	}
	return result
}
