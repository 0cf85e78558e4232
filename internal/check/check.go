// Package check judges a tree of files with the project's own commands. It has the one
// runner, and the one comparison of a result with its baseline.
package check

import (
	"context"
	"io"

	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// Check judges a tree with an edit in it.
type Check struct {
	Name    string
	Command string // to show before it runs
	// Produces marks a producer, which runs even for an edit that is kept unverified.
	Produces bool
	// Run returns the Status, Summary and Output.
	Run func(context.Context, Target) task.Check
}

// Target is what a check judges: the checkout, or a copy.
type Target struct {
	Dir   tree.Dir
	Files []diff.File // the edit, which is in Dir already
	Live  io.Writer   // shows output as it arrives, and may be nil
}

// Command is a check that passes when a command exits with status 0. The command's Dir is relative to the target.
func Command(name string, cmd shell.Command) Check {
	runner := Runner{Exec: shell.Run, IfMissing: "correct the command in the config", TimeoutKey: "verifyTimeout"}
	return Check{Name: name, Command: cmd.String(), Run: func(ctx context.Context, in Target) task.Check {
		return runner.Run(ctx, in, cmd).Check
	}}
}

// Skipped is a check that cannot be run, so that it shows as such and never as passed.
func Skipped(name, why string) Check {
	return Check{Name: name, Run: func(context.Context, Target) task.Check { return task.Check{Status: task.Skip, Summary: why} }}
}
