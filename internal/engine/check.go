package engine

import (
	"context"
	"errors"
	"io"

	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// Command is a check that passes when a command exits with status 0.
func Command(name string, cmd shell.Command) Check {
	return Check{Name: name, Command: cmd.String(), Run: func(ctx context.Context, live io.Writer, _ []diff.File) task.Check {
		cmd.Live = live
		result, err := shell.Run(ctx, cmd)
		check := task.Check{Status: task.Fail, Output: result.Output}
		switch {
		case err == nil:
			check.Status = task.Pass
		case errors.Is(err, shell.ErrNotFound):
			check.Status, check.Summary = task.Broken, err.Error()+"; install it, or correct the command in the config"
		case errors.Is(err, shell.ErrTimeout):
			check.Summary = err.Error() + "; if it needs longer, raise verifyTimeout"
		default:
			if check.Summary = shell.Headline(result.Output); check.Summary == "" {
				check.Summary = err.Error()
			}
		}
		return check
	}}
}

// Skipped is a check that cannot be run, so that it shows as such and never as passed.
func Skipped(name, why string) Check {
	return Check{Name: name, Run: func(context.Context, io.Writer, []diff.File) task.Check {
		return task.Check{Status: task.Skip, Summary: why}
	}}
}
