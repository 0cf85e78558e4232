package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/config"
	"mechanic/internal/task"
)

func taskID(arg string) (int64, error) {
	id, err := strconv.ParseInt(arg, 10, 64)
	if err != nil || id < 1 {
		return 0, usage("%q is not a task's id; `mechanic history` lists them", arg)
	}
	return id, nil
}

func (e *env) historyCommand() *cobra.Command {
	var limit int
	cmd := e.jsonCommand("history", "List past tasks, newest first", cobra.NoArgs, e.withRoot(func(_ context.Context, root string, _ []string) error {
		reply, err := app.Read(root, api.Command{Op: api.History, Limit: limit})
		switch {
		case err != nil:
			return err
		case e.json:
			return e.printTasks(reply.Tasks)
		case len(reply.Tasks) == 0:
			e.say("no tasks yet")
		}
		for _, t := range reply.Tasks {
			e.print("%4d  %s  %-8s  %s", t.ID, t.Updated.Local().Format("2006-01-02 15:04"), t.Kind, outcome(t))
		}
		return nil
	}))
	cmd.Flags().IntVarP(&limit, "limit", "n", 0, "list at most this many")
	return cmd
}

func (e *env) showCommand() *cobra.Command {
	cmd := e.jsonCommand("show ID", "Show a task with its prompts, replies, diffs and check output", cobra.ExactArgs(1),
		e.withRoot(func(_ context.Context, root string, args []string) error {
			id, err := taskID(args[0])
			if err != nil {
				return err
			}
			reply, err := app.Read(root, api.Command{Op: api.Show, Task: id})
			if err != nil {
				return err
			}
			if e.json {
				return e.printTasks([]task.Task{*reply.Task})
			}
			e.printDetail(*reply.Task)
			return nil
		}))
	cmd.ValidArgsFunction = e.completeTask
	return cmd
}

func (e *env) printDetail(t task.Task) {
	section := func(title, text string) {
		if text = strings.TrimRight(text, "\n"); text != "" {
			e.print("\n── %s\n%s", title, text)
		}
	}
	e.print("task %d: %s", t.ID, outcome(t))
	section(string(t.Kind), t.Message+"\n"+t.Detail)
	for _, step := range t.Steps {
		section(fmt.Sprintf("%s: %s", step.Name, step.Status), step.Note+"\n"+step.Detail)
	}
	for _, a := range t.Attempts {
		name := fmt.Sprintf("attempt %d", a.Number)
		section(fmt.Sprintf("%s by %s: %s", name, cmp.Or(a.Usage.Model, string(a.By)), a.Outcome),
			cmp.Or(strings.TrimSpace(a.Reason+"\n"+strings.Join(checkLines(a), "\n")), "no checks"))
		section(name+": prompt", a.Prompt)
		section(name+": reply", a.Reply)
		section(name+": diff", a.Diff)
		for _, c := range a.Checks {
			section(fmt.Sprintf("%s: output of %s", name, c.Name), c.Output)
		}
	}
	var timeline strings.Builder
	for _, event := range t.Events {
		fmt.Fprintf(&timeline, "%s  %s\n", event.At.Local().Format(time.DateTime), event.Text)
	}
	section("timeline", timeline.String())
}

// completeTask offers the latest tasks. A completion has nowhere to show an error.
func (e *env) completeTask(cmd *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	if root, err := config.FindRoot(e.dir); err == nil && (len(args) == 0 || strings.Contains(cmd.Use, "...")) {
		reply, _ := app.Read(root, api.Command{Op: api.History, Limit: 20})
		for _, t := range reply.Tasks {
			offers = append(offers, cobra.CompletionWithDesc(fmt.Sprint(t.ID), outcome(t)))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
