package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/config"
	"mechanic/internal/task"
)

// workCommand makes a command that runs tasks, with the flags that say how.
func (e *env) workCommand(use, short string, args cobra.PositionalArgs, run func(ctx context.Context, root string, args []string, mode task.Mode) error) (*cobra.Command, *task.Mode) {
	mode := &task.Mode{}
	cmd := e.jsonCommand(use, short, args, e.withConfig(func(ctx context.Context, cfg *config.Config, args []string) error {
		if !mode.Yes && !mode.DryRun && !isTerminal(e.in) {
			return usage("there is no terminal to ask on: add --yes to approve each step, or --dry-run to only see them")
		}
		e.yes, e.dryRun = mode.Yes, mode.DryRun
		if _, err := e.configAfterAsking(ctx); err != nil {
			return err
		}
		mode.Run = rand.Text()
		return run(ctx, cfg.Root, args, *mode)
	}))
	cmd.Flags().BoolVarP(&mode.Yes, "yes", "y", false, "approve each step without asking")
	cmd.Flags().BoolVar(&mode.DryRun, "dry-run", false, "show what would be done, and change nothing")
	return cmd, mode
}

func (e *env) fixCommand() *cobra.Command {
	var kinds []string
	var old, inCheckout bool
	cmd, mode := e.workCommand("fix [PATH…]", "Work through the findings, to the end of every cascade", nil,
		func(ctx context.Context, root string, args []string, mode task.Mode) (err error) {
			options := app.FixOptions{Mode: mode, Old: old, InCheckout: inCheckout, Warn: e.warnOnce(), OnSlow: sync.OnceFunc(func() { e.say("checking the project…") })}
			if options.Kinds, err = parseKinds(kinds); err != nil {
				return err
			}
			if options.Paths, err = e.paths(root, args); err != nil {
				return err
			}
			return e.fix(ctx, options)
		})
	cmd.Flags().StringSliceVar(&kinds, "kind", []string{"all"}, kindsHelp)
	cmd.Flags().BoolVar(&old, "old", false, "take up old type errors, lint errors and failing tests too")
	cmd.Flags().BoolVar(&inCheckout, "in-checkout", false, inCheckoutHelp)
	cmd.Flags().BoolVar(&mode.NoModel, "no-model", false, "repair by rule only")
	cmd.Flags().BoolVar(&mode.NoRules, "no-rules", false, "ask the model, even where a rule could make the change")
	cmd.Flags().BoolVar(&mode.Force, "force", false, "lift the per-run cap and the cooldown, and start rejected steps again")
	return cmd
}

func (e *env) fix(ctx context.Context, options app.FixOptions) error {
	return e.connected(ctx, func(r *runner) error {
		options.Run, options.OnCap = r.fixOne, r.reportCapped
		tasks, err := app.Fix(ctx, r.client, options)
		if len(tasks) == 0 && err == nil {
			e.say("nothing to fix")
		}
		// A tool that nobody asked for by name does not fail the run.
		if errors.Is(err, app.ErrUnchecked) && len(options.Kinds) == len(task.InCheckout) {
			e.say("%v", err)
			err = nil
		}
		return r.finish(tasks, err)
	})
}

func (r *runner) fixOne(ctx context.Context, t task.Task, start api.Command) (ended task.Task, quit bool, err error) {
	if t.Blocked == "" {
		r.say("%s: %s", subject(t), t.Message)
	}
	ended, err = r.drive(ctx, start)
	return ended, r.quit, err
}

func (r *runner) reportCapped(more int) {
	if more > 0 && !r.json {
		r.print("skipped %s more for the same reason; `mechanic check` lists them", humanize.Comma(int64(more)))
	}
}

// requestCommand makes a command that asks for one kind of work. Its argument, if it takes one, is an issue's number.
func (e *env) requestCommand(use, short string, args cobra.PositionalArgs, kind task.Kind) (*cobra.Command, *task.Mode) {
	cmd, mode := e.workCommand(use, short, args, func(ctx context.Context, _ string, args []string, mode task.Mode) error {
		request := api.Command{Op: api.Request, Kind: kind, Mode: mode}
		if len(args) > 0 {
			number, err := strconv.Atoi(strings.TrimPrefix(args[0], "#"))
			if err != nil || number < 1 {
				return usage("%q is not an issue's number", args[0])
			}
			request.Name = strconv.Itoa(number)
		}
		return e.request(ctx, request)
	})
	cmd.PreRun = func(*cobra.Command, []string) { e.needsTools = kind.Traits().OnBranch }
	return cmd, mode
}

func (e *env) cascadeCommand() *cobra.Command {
	cmd, mode := e.requestCommand("cascade", "Rehearse the whole cascade in a copy, and apply it as one diff", cobra.NoArgs, task.Contract)
	cmd.Flags().BoolVar(&mode.NoModel, "no-model", false, "follow the change by rule only")
	return cmd
}

func (e *env) issueCommand() *cobra.Command {
	cmd, mode := e.requestCommand("issue NUMBER", "Turn a GitHub issue into a tested pull request", cobra.ExactArgs(1), task.Issue)
	cmd.Flags().BoolVar(&mode.Force, "force", false, "lift the label rule, the daily limit and the limit on rounds")
	return cmd
}

func (e *env) improveCommand() *cobra.Command {
	cmd, _ := e.requestCommand("improve", "Make gated, reviewed improvements on a dated branch", cobra.NoArgs, task.Improve)
	return cmd
}

// request runs work that is asked for by name, and then the tasks it left waiting.
func (e *env) request(ctx context.Context, cmd api.Command) error {
	return e.connected(ctx, func(r *runner) error {
		t, err := r.drive(ctx, cmd)
		if err != nil {
			return err
		}
		history, err := r.client.Do(ctx, api.Command{Op: api.History})
		tasks := []task.Task{t}
		slices.Reverse(history.Tasks)
		slices.SortStableFunc(history.Tasks, func(a, b task.Task) int { return task.BestFirst(&a, &b) })
		for _, child := range history.Tasks {
			if child.Parent == t.ID && err == nil {
				child, err = r.attend(ctx, child, cmd.Mode)
				r.report(child)
				tasks = append(tasks, child)
			}
		}
		return r.finish(tasks, err)
	})
}
