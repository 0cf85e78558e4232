// Package cli is mechanic's command line. Results go to standard output and
// progress to standard error, and one function turns an error into an exit status.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/app/serve"
	"mechanic/internal/config"
	"mechanic/tui/plain"
)

// version is set by the linker in a release.
var version string

// errUnwell is exit status 1 for a command that has already said what is wrong.
var errUnwell = errors.New("something needs attention")

func usage(format string, args ...any) error { return api.Errorf(api.BadUsage, format, args...) }

// env is what every command is handed.
type env struct {
	in       *os.File
	out, log io.Writer
	dir      string // -C
	json     bool
	started  bool // the arguments were understood
	yes      bool // --yes
	dryRun   bool // --dry-run
	// needsTools marks a command that runs whatever tools it finds, even where none shows yet.
	needsTools bool
}

// Main runs the command line and returns its exit status.
func Main() int {
	// A closed tmux pane sends SIGHUP, and must take back an unverified write like any other stop.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Nor may a reader that goes away, as `head` does, kill mechanic in the middle of a step.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	e := &env{in: os.Stdin, out: os.Stdout, log: os.Stderr}
	return e.status(ctx, e.command().ExecuteContext(ctx))
}

func (e *env) status(ctx context.Context, err error) int {
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		e.say("mechanic: stopped")
	case !e.started:
		e.say("mechanic: %v\nRun `mechanic --help` for usage.", err)
		return 2
	case !errors.Is(err, errUnwell):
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
		PersistentPreRun: func(*cobra.Command, []string) { e.started = true },
	}
	e.addConsole(root)
	root.PersistentFlags().StringVarP(&e.dir, "directory", "C", "", "the project's `folder` (default: the nearest with "+config.FileName+", else the git root)")
	root.AddCommand(e.checkCommand(), e.fixCommand(), e.probesCommand(), e.issueCommand(), e.improveCommand(),
		e.historyCommand(), e.showCommand(), e.approveCommand(), e.rejectCommand(), e.undoCommand(),
		e.serveCommand(), e.repoCommand(), e.configCommand(), e.serviceCommand(), e.initCommand(), e.trustCommand(), e.doctorCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version)
	}
	return version
}

// reporting makes a command that takes --json.
func (e *env) reporting(use, short string, args cobra.PositionalArgs, run func(context.Context, []string) error) *cobra.Command {
	cmd := plainCommand(use, short, args, run)
	cmd.Flags().BoolVar(&e.json, "json", false, "print the result as JSON")
	return cmd
}

func plainCommand(use, short string, args cobra.PositionalArgs, run func(context.Context, []string) error) *cobra.Command {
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

// connected runs a command against the project's writer, becoming it if there is none.
func (e *env) connected(ctx context.Context, run func(*session) error) error {
	root, err := config.FindRoot(e.dir)
	if err != nil {
		return err
	}
	c, err := serve.Connect(ctx, root, app.Options{Role: app.Command, LocalTrust: e.yes, DryRun: e.dryRun})
	if err != nil {
		return err
	}
	if err = run(&session{env: e, client: c}); ctx.Err() != nil && c.Attached() {
		e.say("the running mechanic carries on with what it was asked; `mechanic reject ID` stops a task")
	}
	notices, closeErr := c.Close()
	e.warn(notices)
	return cmp.Or(err, closeErr)
}

// print writes a line of the result, and say one of progress. Both may quote
// files, logs and models, so neither lets a control character through.
func (e *env) print(format string, args ...any) {
	fmt.Fprintln(e.out, plain.Text(fmt.Sprintf(format, args...)))
}
func (e *env) say(format string, args ...any) {
	fmt.Fprintln(e.log, plain.Text(fmt.Sprintf(format, args...)))
}

func (e *env) warn(notices []string) {
	for _, notice := range notices {
		e.say("note: %s", notice)
	}
}

// printJSON writes {"key": items}, with [] for none.
func printJSON[T any](e *env, key string, items []T) error {
	return e.encode(map[string][]T{key: append([]T{}, items...)})
}

func (e *env) encode(value any) error {
	encoder := json.NewEncoder(e.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// unwellIf is the exit status of a command that has printed its result.
func unwellIf(unwell bool, err error) error {
	if err == nil && unwell {
		return errUnwell
	}
	return err
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
