package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// decisionCommand makes a command about one task. Its id is 0 if none was given.
func (e *env) decisionCommand(use, short string, args cobra.PositionalArgs, run func(context.Context, *runner, int64) error) *cobra.Command {
	cmd := e.jsonCommand(use, short, args, func(ctx context.Context, args []string) (err error) {
		var id int64
		if len(args) > 0 {
			if id, err = taskID(args[0]); err != nil {
				return err
			}
		}
		return e.connected(ctx, func(r *runner) error { return run(ctx, r, id) })
	})
	cmd.ValidArgsFunction = e.completeTask
	return cmd
}

func (e *env) approveCommand() *cobra.Command {
	approval := api.Command{Op: api.Approve}
	cmd := e.decisionCommand("approve ID", "Approve the diff or action that a task waits on", cobra.ExactArgs(1),
		func(ctx context.Context, r *runner, id int64) error {
			shown, err := r.client.Do(ctx, api.Command{Op: api.Show, Task: id})
			if err != nil {
				return err
			}
			if a := shown.Task.Pending(); a != nil && approval.Attempt == 0 {
				approval.Attempt = a.Number
			}
			approval.Task = id
			t, err := r.run(ctx, approval)
			if err != nil {
				return err
			}
			r.report(t)
			if t.State.Succeeded() && len(t.Then) > 0 {
				r.say("  `mechanic fix` or the console carries the cascade on")
			}
			return r.finish([]task.Task{t}, nil)
		})
	cmd.PreRunE = e.askFirst
	cmd.Flags().IntVar(&approval.Attempt, "attempt", 0, "approve only if this attempt is still the one on offer")
	return cmd
}

func (e *env) rejectCommand() *cobra.Command {
	return e.decisionCommand("reject ID", "Reject a task; it is not proposed again until what it was about changes", cobra.ExactArgs(1),
		func(ctx context.Context, r *runner, id int64) error {
			t, err := r.run(ctx, api.Command{Op: api.Reject, Task: id})
			if err != nil {
				return err
			}
			return r.printDone(t.Brief())
		})
}

func (e *env) undoCommand() *cobra.Command {
	return e.decisionCommand("undo [ID]", "Take back a task, or the latest, and the steps that followed from it", cobra.MaximumNArgs(1),
		func(ctx context.Context, r *runner, id int64) error {
			reply, err := r.client.Do(ctx, api.Command{Op: api.Undo, Task: id})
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
