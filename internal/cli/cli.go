// Package cli is mechanic's command line. Results go to standard output and
// progress to standard error, and one function turns an error into an exit status.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/app/serve"
	"mechanic/internal/config"
)

// version is set by the linker in a release.
var version string

// errReported is exit status 1 for a command that has already said what is wrong.
var errReported = errors.New("something needs attention")

func usage(format string, args ...any) error { return api.Errorf(api.BadUsage, format, args...) }

// env is what every command is handed.
type env struct {
	in       *os.File
	out, log io.Writer
	dir      string // -C
	json     bool
	parsed   bool // the arguments were understood
	yes      bool // --yes
	dryRun   bool // --dry-run
	// needsTools marks a command that may run the project's tools, even if no manifest shows any yet.
	needsTools bool
}

// Main runs the command line and returns its exit status.
func Main() int {
	// A closed tmux pane sends SIGHUP, and must take back an unverified write like any other stop.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A reader that closes the pipe, as `head` does, must not kill mechanic in the middle of a step.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	e := &env{in: os.Stdin, out: os.Stdout, log: os.Stderr}
	cmd, err := e.command().ExecuteContextC(ctx)
	status := e.exitStatus(ctx, err)
	if cmd.Name() == "hook" {
		return min(status, 1) // a coding agent takes status 2 for an order to keep working
	}
	return status
}

// exitStatus prints a command's error, and returns the status for its code.
func (e *env) exitStatus(ctx context.Context, err error) int {
	var own commandStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &own):
		return int(own)
	case ctx.Err() != nil:
		e.say("mechanic: stopped")
	case !e.parsed:
		e.say("mechanic: %v\nRun `mechanic --help` for usage.", err)
		return 2
	case !errors.Is(err, errReported):
		e.say("mechanic: %v", err)
	}
	if code := api.CodeOf(err); code == api.BadConfig || code == api.BadUsage {
		return 2
	}
	return 1
}

func (e *env) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "mechanic",
		Short: "Keeps a codebase working while you work",
		Long: `mechanic watches contracts, source files, logs and services. When something drifts or
breaks it proposes a fix, shows the diff, and keeps the change only if it verifies.
With no command it opens the console.

Exit status: 0 all is well; 1 a finding is left, a task did not succeed, or a probe
is degraded or down; 2 bad usage or config.`,
		Version:          buildVersion(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { e.parsed = true },
	}
	e.addConsole(root)
	root.PersistentFlags().StringVarP(&e.dir, "directory", "C", "", "the project's `folder` (default: the nearest with "+config.FileName+", else the git root)")
	root.AddCommand(e.checkCommand(), e.fixCommand(), e.cascadeCommand(), e.probesCommand(), e.issueCommand(), e.improveCommand(), e.runCommand(), e.hookCommand(), e.superviseCommand(),
		e.historyCommand(), e.showCommand(), e.approveCommand(), e.rejectCommand(), e.undoCommand(),
		e.serveCommand(), e.repoCommand(), e.configCommand(), e.serviceCommand(), e.initCommand(), e.trustCommand(), e.doctorCommand(), e.toolsCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version)
	}
	return version
}

// action is what a command does, given its arguments.
type action func(ctx context.Context, args []string) error

// jsonCommand makes a command that takes --json.
func (e *env) jsonCommand(use, short string, args cobra.PositionalArgs, run action) *cobra.Command {
	cmd := plainCommand(use, short, args, run)
	cmd.Flags().BoolVar(&e.json, "json", false, "print the result as JSON")
	return cmd
}

func plainCommand(use, short string, args cobra.PositionalArgs, run action) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		return run(cmd.Context(), args)
	}}
}

// group makes a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := plainCommand(use, short, cobra.NoArgs, func(context.Context, []string) error {
		return usage("%s needs a subcommand; `mechanic %[1]s --help` lists them", use)
	})
	cmd.AddCommand(commands...)
	return cmd
}

func (e *env) config() (*config.Config, error) {
	root, err := config.FindRoot(e.dir)
	if err != nil {
		return nil, err
	}
	return serve.LoadConfig(root)
}

// withRoot hands an action the project's folder.
func (e *env) withRoot(run func(ctx context.Context, root string, args []string) error) action {
	return func(ctx context.Context, args []string) error {
		root, err := config.FindRoot(e.dir)
		if err != nil {
			return err
		}
		return run(ctx, root, args)
	}
}

// withConfig hands an action the project's config.
func (e *env) withConfig(run func(ctx context.Context, cfg *config.Config, args []string) error) action {
	return func(ctx context.Context, args []string) error {
		cfg, err := e.config()
		if err != nil {
			return err
		}
		return run(ctx, cfg, args)
	}
}

// connected runs a command against the project's writer, becoming it if there is none.
func (e *env) connected(ctx context.Context, run func(*runner) error) error {
	root, err := config.FindRoot(e.dir)
	if err != nil {
		return err
	}
	c, err := serve.Connect(ctx, root, app.Options{Role: app.Command, LocalTrust: e.yes, DryRun: e.dryRun})
	if err != nil {
		return err
	}
	err = run(&runner{env: e, client: c})
	if ctx.Err() != nil && c.Attached() {
		e.say("the running mechanic carries on with what it was asked; `mechanic reject ID` stops a task")
	}
	notices, closeErr := c.Close()
	e.warn(notices)
	return cmp.Or(err, closeErr)
}

// failIf gives exit status 1 to a command that has printed a bad result.
func failIf(bad bool, err error) error {
	if err == nil && bad {
		return errReported
	}
	return err
}
