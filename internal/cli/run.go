package cli

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"mechanic/internal/job/repair/runs"
	"mechanic/internal/shell/relay"
	"mechanic/internal/text/pathname"
)

// commandStatus is the status of a program that mechanic ran in the user's name, and now exits with.
type commandStatus int

func (s commandStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func (e *env) runCommand() *cobra.Command {
	cmd := plainCommand("run -- COMMAND [ARG…]", "Run a dev server in this terminal, and follow its output as a log", nil, e.run)
	cmd.Flags().SetInterspersed(false) // Flags after the command's name are its own.
	return cmd
}

func (e *env) run(_ context.Context, args []string) error {
	if len(args) == 0 {
		return usage("run needs a command, as in `mechanic run -- npm run dev`")
	}
	cfg, err := e.config()
	if err != nil {
		return err
	}
	if err := cfg.Register(); err != nil {
		return err
	}
	record, err := runs.Start(cfg.StateDir, pathname.Real(e.dir), args, cfg.Masker())
	if err != nil {
		return fmt.Errorf("keep the command's output: %w", err)
	}
	status, err := relay.Command{
		Args: args, Dir: e.dir, In: e.in, Out: os.Stdout, Error: os.Stderr,
		Supervisor: []string{"supervise"}, Copy: record.Stream,
	}.Run()
	if err := record.Close(); err != nil {
		e.say("mechanic: some of the output was not followed: %v", err)
	}
	if err != nil {
		return err
	}
	if status == 128+int(syscall.SIGINT) && isTerminal(e.out) {
		fmt.Fprintln(e.out) // A shell does this only for a command of its own, and would put its prompt after the "^C".
	}
	return commandStatus(status)
}

// superviseCommand is the second process of `run`.
func (e *env) superviseCommand() *cobra.Command {
	cmd := plainCommand("supervise", "", cobra.MinimumNArgs(1), func(_ context.Context, args []string) error {
		status, err := relay.Supervise(args)
		if err != nil {
			e.say("mechanic: %v", err)
		}
		return commandStatus(status)
	})
	cmd.Hidden, cmd.DisableFlagParsing = true, true
	return cmd
}
