package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/editor"
)

// attend asks a person about a task for as long as it waits.
func (r *runner) attend(ctx context.Context, t task.Task, mode task.Mode) (task.Task, error) {
	for (t.State == task.Waiting || t.State == task.Quarantined) && !mode.Yes && !mode.DryRun && !r.quit {
		cmd, err := r.ask(ctx, t)
		if err == nil && cmd.Op == "" {
			break
		}
		var next task.Task
		if err == nil {
			next, err = r.act(ctx, cmd)
		}
		if ctx.Err() != nil {
			return t, ctx.Err()
		}
		if err != nil { // the task may have moved on, or the person may want to try again
			r.say("%v", err)
			reply, err := r.client.Do(ctx, api.Command{Op: api.Show, Task: t.ID})
			if err != nil {
				return t, err
			}
			if next = *reply.Task; next.State == task.Running { // its diff failed its rehearsal, and the next is on its way
				if next, err = r.run(ctx, api.Command{Op: api.Start, Task: t.ID, Mode: mode}); err != nil {
					return t, err
				}
			}
		}
		t = next
	}
	return t, nil
}

// act carries out an answer. A draft goes through the editor first.
func (r *runner) act(ctx context.Context, cmd api.Command) (t task.Task, err error) {
	if cmd.Op != api.Draft {
		return r.run(ctx, cmd)
	}
	draft, err := r.client.Do(ctx, cmd)
	if err != nil {
		return t, err
	}
	err = editor.Edit(ctx, draft.Files, r.in, r.log, func(files []api.File) (err error) {
		t, err = r.run(ctx, api.Command{Op: api.Edit, Task: cmd.Task, Files: files})
		return err
	})
	return t, err
}

// ask shows what waits and reads the answer. No Op means leave it waiting.
func (r *runner) ask(ctx context.Context, t task.Task) (api.Command, error) {
	cmd := api.Command{Task: t.ID}
	keys := "y approve, n reject, e edit, r ask again, "
	options := []task.Option{{}}
	if a := t.Pending(); a != nil {
		cmd.Attempt, options = a.Number, a.Options()
	} else if t.PendingAction() != nil {
		keys = "y approve, n reject, "
	}
	if len(options) > 1 {
		keys += "o other option, "
	}
	for {
		r.say("\n%s", strings.TrimSpace(describeDecision(t, options[cmd.Option])))
		answer, err := r.readLine(ctx, keys+"s skip, q quit? ")
		answer = strings.ToLower(answer)
		switch {
		case err != nil || answer == "q":
			r.quit = true
			return cmd, nil
		case answer == "s":
			return cmd, nil
		case answer == "o":
			cmd.Option = (cmd.Option + 1) % len(options)
		case answer == "r":
			cmd.Op = api.Retry
			cmd.Hint, err = r.readLine(ctx, "hint (optional): ")
			return cmd, err
		default:
			ops := map[string]api.Op{"y": api.Approve, "yes": api.Approve, "n": api.Reject, "no": api.Reject, "e": api.Draft}
			if cmd.Op = ops[answer]; cmd.Op != "" {
				return cmd, nil
			}
		}
	}
}

// describeDecision returns what a person needs to see to decide.
func describeDecision(t task.Task, option task.Option) string {
	var lines []string
	if action := t.PendingAction(); action != nil {
		return action.Detail + "\n" + action.Note
	}
	if t.Kind == task.Contract { // a whole cascade's list of steps
		for _, step := range t.Steps {
			lines = append(lines, step.Detail)
		}
	}
	for _, a := range t.Attempts {
		if a.Outcome == task.Kept {
			lines = append(lines, a.Diff)
		} else if a.Number >= len(t.Attempts)-1 && a.Reason != "" {
			lines = append(lines, fmt.Sprintf("attempt %d: %s", a.Number, a.Reason))
		}
	}
	if a := t.Pending(); a != nil {
		lines = append(lines, option.Summary, cmp.Or(option.Diff, "No edit is proposed."), cmp.Or(option.Flag, t.Reason))
		shown := *a
		shown.Rehearsal = option.Rehearsal
		lines = append(append(lines, checkLines(shown)...), a.Evidence())
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func (r *runner) readLine(ctx context.Context, question string) (string, error) {
	if r.lines == nil {
		r.lines = bufio.NewReader(r.in)
	}
	fmt.Fprint(r.log, question)
	var line string
	read := make(chan error, 1)
	go func() { // a read cannot be cancelled, but an interrupt must still stop the command
		var err error
		line, err = r.lines.ReadString('\n')
		read <- err
	}()
	select {
	case err := <-read:
		return strings.TrimSpace(line), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
