package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/task"
)

// working makes a command that runs tasks, with the flags that say how.
func (e *env) working(use, short string, args cobra.PositionalArgs, run func(context.Context, []string, task.Mode) error) (*cobra.Command, *task.Mode) {
	mode := &task.Mode{}
	var cmd *cobra.Command
	cmd = e.reporting(use, short, args, func(ctx context.Context, args []string) error {
		if _, err := e.config(); err != nil {
			return err
		}
		if !mode.Yes && !mode.DryRun && !isTerminal(e.in) {
			return usage("there is no terminal to ask on: add --yes to approve each step, or --dry-run to only see them")
		}
		e.yes, e.dryRun, e.needsTools = mode.Yes, mode.DryRun, cmd.Name() != "fix"
		if _, err := e.trusted(ctx); err != nil {
			return err
		}
		mode.Run = rand.Text()
		return run(ctx, args, *mode)
	})
	cmd.Flags().BoolVarP(&mode.Yes, "yes", "y", false, "approve each step without asking")
	cmd.Flags().BoolVar(&mode.DryRun, "dry-run", false, "show what would be done, and change nothing")
	return cmd, mode
}

func (e *env) fixCommand() *cobra.Command {
	cmd, mode := e.working("fix [PATH…]", "Work through the findings, to the end of every cascade", nil, e.fix)
	cmd.Flags().BoolVar(&mode.NoModel, "no-model", false, "repair by rule only")
	cmd.Flags().BoolVar(&mode.NoRules, "no-rules", false, "ask the model, even where a rule could make the change")
	cmd.Flags().BoolVar(&mode.Force, "force", false, "lift the per-run cap and the cooldown, and start rejected steps again")
	return cmd
}

func (e *env) fix(ctx context.Context, args []string, mode task.Mode) error {
	root, err := config.FindRoot(e.dir)
	if err != nil {
		return err
	}
	only, err := e.paths(root, args)
	if err != nil {
		return err
	}
	return e.connected(ctx, func(s *session) error {
		tasks, err := s.pass(ctx, only, mode)
		if len(tasks) == 0 && err == nil {
			e.say("nothing to fix")
		}
		return s.finish(tasks, err)
	})
}

// pass takes each finding once, looking again after every task that changed something.
func (s *session) pass(ctx context.Context, only selection, mode task.Mode) (done []task.Task, err error) {
	taken, ids := map[string]bool{}, map[int64]bool{}
	unwanted := func(t task.Task) bool {
		return t.OnBranch() || !t.Current() || taken[string(t.Kind)+t.Key] || !ids[t.Parent] && !only.cover(t.Finding)
	}
	found, err := s.client.Do(ctx, api.Command{Op: api.Look, Paths: only})
	s.warn(found.Notices)
	for err == nil && !s.quit {
		if found.Tasks = slices.DeleteFunc(found.Tasks, unwanted); len(found.Tasks) == 0 {
			break
		}
		next := slices.MinFunc(found.Tasks, byUrgency)
		if next.Blocked == "" {
			s.say("%s: %s", subject(next), next.Message)
		}
		t, failure := s.drive(ctx, api.Command{Op: api.Start, Task: next.ID, Mode: mode})
		if failure == nil {
			s.report(t)
			done, taken[string(t.Kind)+t.Key], ids[t.ID] = append(done, t), true, true
		}
		if t.State != task.Skipped && t.State != task.Proposed {
			found, err = s.client.Do(ctx, api.Command{Op: api.Look, Paths: only})
		}
		// A running mechanic may have withdrawn it in the meantime, which is no failure.
		if failure != nil && (err != nil || slices.ContainsFunc(found.Tasks, func(t task.Task) bool { return t.ID == next.ID && t.Current() })) {
			return done, failure
		}
	}
	return done, err
}

// byUrgency puts syntax first, since a file that does not parse fails every other
// check, and last what is blocked, since an earlier task may unblock it.
func byUrgency(a, b task.Task) int {
	rank := func(t task.Task) int {
		if t.Blocked != "" {
			return 3
		}
		return slices.Index([]task.Kind{task.Syntax, task.Contract, task.Log}, t.Kind)
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.ID, b.ID))
}

func (e *env) issueCommand() *cobra.Command {
	cmd, mode := e.working("issue NUMBER", "Turn a GitHub issue into a tested pull request", cobra.ExactArgs(1),
		func(ctx context.Context, args []string, mode task.Mode) error {
			number, err := strconv.Atoi(strings.TrimPrefix(args[0], "#"))
			if err != nil || number < 1 {
				return usage("%q is not an issue's number", args[0])
			}
			return e.request(ctx, api.Command{Op: api.Request, Kind: task.Issue, Name: strconv.Itoa(number), Mode: mode})
		})
	cmd.Flags().BoolVar(&mode.Force, "force", false, "lift the label rule and the daily limit")
	return cmd
}

func (e *env) improveCommand() *cobra.Command {
	cmd, _ := e.working("improve", "Make gated, reviewed improvements on a dated branch", cobra.NoArgs,
		func(ctx context.Context, _ []string, mode task.Mode) error {
			return e.request(ctx, api.Command{Op: api.Request, Kind: task.Improve, Mode: mode})
		})
	return cmd
}

// request runs work that is asked for by name, and then the tasks it left waiting.
func (e *env) request(ctx context.Context, cmd api.Command) error {
	return e.connected(ctx, func(s *session) error {
		t, err := s.drive(ctx, cmd)
		if err != nil {
			return err
		}
		s.report(t)
		history, err := s.client.Do(ctx, api.Command{Op: api.History})
		tasks := []task.Task{t}
		for _, child := range slices.Backward(history.Tasks) {
			if child.Parent == t.ID && err == nil {
				child, err = s.attend(ctx, child, cmd.Mode)
				s.report(child)
				tasks = append(tasks, child)
			}
		}
		return s.finish(tasks, err)
	})
}
