package cli

import (
	"bufio"
	"context"
	"fmt"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// runner runs tasks from a shell, asking about each decision if there is someone to ask.
type runner struct {
	*env
	client api.Client
	lines  *bufio.Reader
	quit   bool
}

// drive sends a command that starts a task, sees the task to its end, and reports it.
func (r *runner) drive(ctx context.Context, cmd api.Command) (task.Task, error) {
	t, err := r.run(ctx, cmd)
	if err == nil {
		t, err = r.attend(ctx, t, cmd.Mode)
	}
	if err == nil {
		r.report(t)
	}
	return t, err
}

// run sends a command, and shows progress until its task stops.
func (r *runner) run(ctx context.Context, cmd api.Command) (task.Task, error) {
	reply, err := r.send(ctx, cmd)
	if err != nil {
		return task.Task{}, err
	}
	return *reply.Task, nil
}

// send shows progress until a command has its reply.
func (r *runner) send(ctx context.Context, cmd api.Command) (api.Reply, error) {
	cmd.Wait = true
	watching, stop := context.WithCancel(ctx)
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		r.showProgress(watching, cmd)
	}()
	reply, err := r.client.Do(ctx, cmd)
	stop()
	<-shown
	return reply, err
}

// showProgress prints each slow phase, so that a wait is never silent.
func (r *runner) showProgress(ctx context.Context, cmd api.Command) {
	const slow, repeatAfter = 500 * time.Millisecond, 5 * time.Second
	updates, err := r.client.Watch(ctx)
	if err != nil {
		return // the command will say why
	}
	kinds := map[int64]task.Kind{}
	var live task.Live
	var said string
	var saidAt time.Time
	for tick := time.Tick(slow / 2); ; {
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
			due := time.Since(live.Since) > slow
			if live.Progress.Total > 0 {
				due = time.Since(saidAt) > repeatAfter
			}
			if line := progressLine(live); due && live.Phase != "" && line != said {
				r.say("  %s", line)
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
