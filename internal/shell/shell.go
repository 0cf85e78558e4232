// Package shell runs other people's commands so that none can outlive, hang or
// flood mechanic: each has a time limit, bounded output, and a process group that
// ends with it, even when mechanic itself is killed.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// Command is a program to run.
type Command struct {
	// Line is run by the shell. Only text from the config belongs in it: paths
	// and anyone else's words go in Args.
	Line string
	// Args is a program and its arguments, run with no shell, when Line is empty.
	Args    []string
	Dir     string
	Env     []string // nil inherits mechanic's
	Stdin   io.Reader
	Timeout time.Duration // 0: until ctx ends
	// Lifeline gives it, as descriptor 3, a pipe that is closed when it should stop. See HoldLifeline.
	Lifeline bool
	// Stdout, if set, takes standard output whole, and Result.Output is only standard error.
	Stdout io.Writer
	// Live sees Result.Output as it arrives.
	Live io.Writer
}

// HoldLifeline starts a script that has a Lifeline, and kills the script's process group when that is closed.
// It is for one that leaves its first group, and so may miss the signal to stop.
const HoldLifeline = "({ read _; kill -s KILL 0; } <&3 >/dev/null 2>&1 &); exec 3<&-; "

// Argv is the program and arguments that the command stands for.
func (c Command) Argv() []string {
	if c.Line != "" {
		return []string{"/bin/sh", "-c", c.Line}
	}
	return c.Args
}

func (c Command) String() string {
	if c.Line != "" {
		return c.Line
	}
	return strings.Join(c.Args, " ")
}

// Result is what a command left behind, whether or not it succeeded.
type Result struct {
	Output string // the start and the end of it
	Status int    // -1 if it did not exit by itself
	Took   time.Duration
}

var (
	// ErrNotFound means that the program is not installed, or cannot be run.
	ErrNotFound = errors.New("command not found")
	// ErrTimeout means that the command was stopped at its time limit.
	ErrTimeout = errors.New("timed out")
)

// grace is how long a command has to tidy up after it is told to stop, and how
// long its children may hold its output open after it has gone.
const grace = time.Second

// Run runs c to its end. The error is nil only for exit status 0.
func Run(ctx context.Context, c Command) (Result, error) {
	started := time.Now()
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("%w after %s", ErrTimeout, c.Timeout))
		defer cancel()
	}
	group, err := newGroup()
	if err != nil {
		return Result{Status: -1}, err
	}
	defer group.end()

	argv := c.Argv()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	output := &bounded{live: c.Live}
	cmd.Dir, cmd.Env, cmd.Stdin = c.Dir, c.Env, c.Stdin
	cmd.Stdout, cmd.Stderr = output, output
	if c.Stdout != nil {
		cmd.Stdout = c.Stdout
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group.id()}
	cmd.Cancel = func() error { return group.signal(syscall.SIGTERM) }
	cmd.WaitDelay = grace
	if c.Lifeline {
		theirs, ours, err := os.Pipe()
		if err != nil {
			return Result{Status: -1}, err
		}
		defer theirs.Close()
		defer ours.Close()
		defer context.AfterFunc(ctx, func() { ours.Close() })()
		cmd.ExtraFiles = []*os.File{theirs}
	}

	err = cmd.Run()
	result := Result{Output: output.String(), Status: cmd.ProcessState.ExitCode(), Took: time.Since(started)}
	return result, explain(ctx, result, err)
}

func explain(ctx context.Context, result Result, err error) error {
	const notExecutable, notFound = 126, 127 // as the shell reports them
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("%w: %w", ErrNotFound, err)
	case result.Status == notFound, result.Status == notExecutable:
		// A script that lacks a program names itself, and has a fault like any other.
		for line := range strings.Lines(result.Output) {
			if strings.HasPrefix(strings.TrimPrefix(line, "/bin/"), "sh: ") {
				parts := strings.Split(line, ": ") // sh: 1: mocha: not found
				return fmt.Errorf("%w: %s", ErrNotFound, parts[max(len(parts)-2, 0)])
			}
		}
	}
	return err
}

// LastLine is the last line of output that has anything on it.
func LastLine(output string) string {
	output = strings.TrimSpace(output)
	return strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:])
}
