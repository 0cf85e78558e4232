package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/editor"
)

// session runs tasks from a shell, asking about each decision if there is someone to ask.
type session struct {
	*env
	client api.Client
	lines  *bufio.Reader
	quit   bool
}

// drive sends a command that sets a task going, and sees the task to its end.
func (s *session) drive(ctx context.Context, cmd api.Command) (task.Task, error) {
	t, err := s.run(ctx, cmd)
	if err != nil {
		return t, err
	}
	return s.attend(ctx, t, cmd.Mode)
}

// run sends a command, and shows progress until its task stops.
func (s *session) run(ctx context.Context, cmd api.Command) (task.Task, error) {
	cmd.Wait = true
	watching, stop := context.WithCancel(ctx)
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		s.showProgress(watching, cmd)
	}()
	reply, err := s.client.Do(ctx, cmd)
	stop()
	<-shown
	if err != nil {
		return task.Task{}, err
	}
	return *reply.Task, nil
}

// showProgress names each phase that lasts, so that a wait is never silent.
func (s *session) showProgress(ctx context.Context, cmd api.Command) {
	const lasts, between = 500 * time.Millisecond, 5 * time.Second
	updates, err := s.client.Watch(ctx)
	if err != nil {
		return // the command will say why
	}
	kinds := map[int64]task.Kind{}
	var live task.Live
	var said string
	var saidAt time.Time
	for tick := time.Tick(lasts / 2); ; {
		select {
		case update, open := <-updates:
			if !open {
				return
			}
			for _, t := range update.Tasks {
				kinds[t.ID] = t.Kind
			}
			live = task.Live{}
			for _, l := range update.Live {
				if l.Task == cmd.Task || kinds[l.Task] == cmd.Kind {
					live = l
				}
			}
		case <-tick:
			moved := live.Progress.Total > 0 && time.Since(saidAt) > between
			if line := progressLine(live); live.Phase != "" && line != said && (moved || live.Progress.Total == 0 && time.Since(live.Since) > lasts) {
				s.say("  %s", line)
				said, saidAt = line, time.Now()
			}
		}
	}
}

func progressLine(live task.Live) string {
	line, p := live.Phase+"…", live.Progress
	if p.Total > 0 {
		line += fmt.Sprintf(" %d of %d", p.Done, p.Total)
	}
	if p.Left > 0 {
		line += fmt.Sprintf(", about %s left", p.Left.Round(time.Second))
	}
	return line
}

// attend asks a person about a task for as long as it waits.
func (s *session) attend(ctx context.Context, t task.Task, mode task.Mode) (task.Task, error) {
	for (t.State == task.Waiting || t.State == task.Quarantined) && !mode.Yes && !mode.DryRun && !s.quit {
		cmd, err := s.ask(ctx, t)
		if err == nil && cmd.Op == "" {
			break
		}
		var next task.Task
		if err == nil {
			next, err = s.act(ctx, cmd)
		}
		if ctx.Err() != nil {
			return t, ctx.Err()
		}
		if err != nil { // the task may have moved on, or the person may want to try again
			s.say("%v", err)
			reply, err := s.client.Do(ctx, api.Command{Op: api.Show, Task: t.ID})
			if err != nil {
				return t, err
			}
			next = *reply.Task
		}
		t = next
	}
	return t, nil
}

func (s *session) act(ctx context.Context, cmd api.Command) (t task.Task, err error) {
	if cmd.Op != api.Draft {
		return s.run(ctx, cmd)
	}
	draft, err := s.client.Do(ctx, cmd)
	if err != nil {
		return t, err
	}
	err = editor.Edit(ctx, draft.Files, s.in, s.log, func(files []api.File) (err error) {
		t, err = s.run(ctx, api.Command{Op: api.Edit, Task: cmd.Task, Files: files})
		return err
	})
	return t, err
}

// ask shows what waits and reads the answer. No Op means leave it waiting.
func (s *session) ask(ctx context.Context, t task.Task) (api.Command, error) {
	cmd := api.Command{Task: t.ID}
	keys := "y approve, n reject, e edit, r ask again, "
	options := []task.Option{{}}
	if a := t.Pending(); a != nil {
		cmd.Attempt, options = a.Number, append([]task.Option{a.Option}, a.Others...)
	} else if t.PendingAction() != nil {
		keys = "y approve, n reject, "
	}
	if len(options) > 1 {
		keys += "o other option, "
	}
	for {
		s.say("\n%s", strings.TrimSpace(offer(t, options[cmd.Option])))
		answer, err := s.readLine(ctx, keys+"s skip, q quit? ")
		switch answer = strings.ToLower(answer); {
		case err != nil || answer == "q":
			s.quit = true
			return cmd, nil
		case answer == "s":
			return cmd, nil
		case answer == "o":
			cmd.Option = (cmd.Option + 1) % len(options)
		case answer == "r":
			cmd.Op = api.Retry
			cmd.Hint, err = s.readLine(ctx, "hint (optional): ")
			return cmd, err
		default:
			ops := map[string]api.Op{"y": api.Approve, "yes": api.Approve, "n": api.Reject, "no": api.Reject, "e": api.Draft}
			if cmd.Op = ops[answer]; cmd.Op != "" {
				return cmd, nil
			}
		}
	}
}

// offer is what a person needs to see to decide.
func offer(t task.Task, option task.Option) string {
	var lines []string
	if action := t.PendingAction(); action != nil {
		return action.Detail + "\n" + action.Note
	}
	for _, a := range t.Attempts {
		if a.Outcome == task.Kept {
			lines = append(lines, a.Diff)
		} else if a.Number >= len(t.Attempts)-1 && a.Reason != "" {
			lines = append(lines, fmt.Sprintf("attempt %d: %s", a.Number, a.Reason))
		}
	}
	if a := t.Pending(); a != nil {
		lines = append(lines, option.Summary, cmp.Or(option.Diff, "No edit is needed, it says."), t.Reason)
		lines = append(lines, verdicts(*a)...)
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func (s *session) readLine(ctx context.Context, question string) (string, error) {
	if s.lines == nil {
		s.lines = bufio.NewReader(s.in)
	}
	fmt.Fprint(s.log, question)
	var line string
	read := make(chan error, 1)
	go func() { // a read cannot be cancelled, but an interrupt must still stop the command
		var err error
		line, err = s.lines.ReadString('\n')
		read <- err
	}()
	select {
	case err := <-read:
		return strings.TrimSpace(line), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
