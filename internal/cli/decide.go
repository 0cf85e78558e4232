package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// decisionCommand makes a command about the tasks whose ids are its arguments.
func (e *env) decisionCommand(use, short string, args cobra.PositionalArgs, run func(context.Context, *runner, []int64) error) *cobra.Command {
	cmd := e.jsonCommand(use, short, args, func(ctx context.Context, args []string) error {
		var ids []int64
		for _, arg := range args {
			id, err := taskID(arg)
			if err != nil {
				return err
			} else if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
		return e.connected(ctx, func(r *runner) error { return run(ctx, r, ids) })
	})
	cmd.ValidArgsFunction = e.completeTask
	return cmd
}

func (e *env) approveCommand() *cobra.Command {
	attempt, own := 0, false
	cmd := e.decisionCommand("approve ID...", "Approve the diff or action that each task waits on", cobra.MinimumNArgs(1),
		func(ctx context.Context, r *runner, ids []int64) error {
			if len(ids) > 1 && (own || attempt != 0) {
				return usage("--attempt and --own are about one task; give one id")
			} else if len(ids) > 1 {
				tasks, err := r.decideEach(ctx, api.Approve, ids)
				for _, t := range tasks {
					r.report(t)
				}
				failed := slices.ContainsFunc(tasks, func(t task.Task) bool { return !t.State.Succeeded() })
				return failIf(failed, r.finish(tasks, err))
			}
			return r.approve(ctx, api.Command{Op: api.Approve, Task: ids[0], Attempt: attempt}, own)
		})
	cmd.PreRunE = e.askFirst
	cmd.Flags().BoolVar(&own, "own", false, "first add to the node's owns the files that the diff changes outside it")
	cmd.Flags().IntVar(&attempt, "attempt", 0, "approve only if this attempt is still the one on offer")
	return cmd
}

func (r *runner) approve(ctx context.Context, approval api.Command, own bool) error {
	shown, err := r.client.Do(ctx, api.Command{Op: api.Show, Task: approval.Task})
	if err != nil {
		return err
	}
	if a := shown.Task.Pending(); a != nil && approval.Attempt == 0 {
		approval.Attempt = a.Number
	}
	if own {
		if _, err := r.client.Do(ctx, api.Command{Op: api.Own, Task: approval.Task, Attempt: approval.Attempt}); err != nil {
			return err
		}
	}
	t, err := r.run(ctx, approval)
	if err != nil {
		return err
	}
	r.report(t)
	if t.State.Succeeded() && len(t.Then) > 0 {
		r.say("  `mechanic fix` or the console carries the cascade on")
	}
	return r.finish([]task.Task{t}, nil)
}

// decideEach decides nothing unless every task can be decided, since a wrong id suggests that others are too.
func (r *runner) decideEach(ctx context.Context, op api.Op, ids []int64) ([]task.Task, error) {
	all := api.Command{Op: api.DecideEach}
	for _, id := range ids {
		shown, err := r.client.Do(ctx, api.Command{Op: api.Show, Task: id})
		if err == nil {
			_, err = api.RouteOf(shown.Task, op)
		}
		if err != nil {
			return nil, fmt.Errorf("%w; nothing was decided", err)
		}
		one := api.Command{Op: op, Task: id}
		if a := shown.Task.Pending(); a != nil && op == api.Approve {
			one.Attempt = a.Number
		}
		all.Each, all.Kind = append(all.Each, one), shown.Task.Kind
	}
	reply, err := r.send(ctx, all)
	if err == nil && len(reply.Notices) > 0 {
		err = errors.New(strings.Join(reply.Notices, "; "))
	}
	return reply.Tasks, err
}

func (e *env) rejectCommand() *cobra.Command {
	return e.decisionCommand("reject ID...", "Reject each task; it is not proposed again until what it was about changes", cobra.MinimumNArgs(1),
		func(ctx context.Context, r *runner, ids []int64) error {
			if len(ids) > 1 {
				tasks, err := r.decideEach(ctx, api.Reject, ids)
				if len(tasks) == 0 {
					return err
				}
				return cmp.Or(r.printDone(tasks...), err)
			}
			t, err := r.run(ctx, api.Command{Op: api.Reject, Task: ids[0]})
			if err != nil {
				return err
			}
			return r.printDone(t.Brief())
		})
}

func (e *env) undoCommand() *cobra.Command {
	return e.decisionCommand("undo [ID]", "Take back a task, or the latest, and the steps that followed from it", cobra.MaximumNArgs(1),
		func(ctx context.Context, r *runner, ids []int64) error {
			undo := api.Command{Op: api.Undo}
			if len(ids) > 0 {
				undo.Task = ids[0]
			}
			reply, err := r.send(ctx, undo)
			if err != nil {
				return err
			}
			return r.printDone(reply.Tasks...)
		})
}

// printDone reports tasks that ended as the command asked.
func (r *runner) printDone(tasks ...task.Task) error {
	if r.json {
		return r.printTasks(tasks)
	}
	for _, t := range tasks {
		r.report(t)
	}
	return nil
}
