package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// deciding makes a command about one task. Its id is 0 if none was given.
func (e *env) deciding(use, short string, args cobra.PositionalArgs, run func(context.Context, *session, int64) error) *cobra.Command {
	cmd := e.reporting(use, short, args, func(ctx context.Context, args []string) (err error) {
		var id int64
		if len(args) > 0 {
			if id, err = taskID(args[0]); err != nil {
				return err
			}
		}
		return e.connected(ctx, func(s *session) error { return run(ctx, s, id) })
	})
	cmd.ValidArgsFunction = e.completeTask
	return cmd
}

func (e *env) approveCommand() *cobra.Command {
	approval := api.Command{Op: api.Approve}
	cmd := e.deciding("approve ID", "Approve the diff or action that a task waits on", cobra.ExactArgs(1),
		func(ctx context.Context, s *session, id int64) error {
			shown, err := s.client.Do(ctx, api.Command{Op: api.Show, Task: id})
			if err != nil {
				return err
			}
			if a := shown.Task.Pending(); a != nil && approval.Attempt == 0 {
				approval.Attempt = a.Number
			}
			approval.Task = id
			t, err := s.run(ctx, approval)
			if err != nil {
				return err
			}
			if s.report(t); t.State.Succeeded() && len(t.Then) > 0 {
				s.say("  `mechanic fix` or the console carries the cascade on")
			}
			return s.finish([]task.Task{t}, nil)
		})
	cmd.PreRunE = e.askFirst
	cmd.Flags().IntVar(&approval.Attempt, "attempt", 0, "approve only if this attempt is still the one on offer")
	return cmd
}

func (e *env) rejectCommand() *cobra.Command {
	return e.deciding("reject ID", "Reject a task; it is not proposed again until what it was about changes", cobra.ExactArgs(1),
		func(ctx context.Context, s *session, id int64) error {
			t, err := s.run(ctx, api.Command{Op: api.Reject, Task: id})
			if err != nil {
				return err
			}
			return s.done(t.Brief())
		})
}

func (e *env) undoCommand() *cobra.Command {
	return e.deciding("undo [ID]", "Take back a task, or the latest, and the steps that followed from it", cobra.MaximumNArgs(1),
		func(ctx context.Context, s *session, id int64) error {
			reply, err := s.client.Do(ctx, api.Command{Op: api.Undo, Task: id})
			if err != nil {
				return err
			}
			return s.done(reply.Tasks...)
		})
}

// done reports tasks that ended as the command asked.
func (s *session) done(tasks ...task.Task) error {
	if s.json {
		return s.printTasks(tasks)
	}
	for _, t := range tasks {
		s.report(t)
	}
	return nil
}
