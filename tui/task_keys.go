package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/taskview"
)

// selected returns the task that the keys are about, or nil.
func (m *model) selected() *task.Task {
	switch m.tab {
	case tasksTab:
		return m.board.ByKey(m.tasks.List.Selected())
	case historyTab:
		return m.history.selected()
	}
	return nil
}

func onTask(run func(*model, *task.Task) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd { return run(m, m.selected()) }
}

// taskRefusal builds the whyNot of a key that needs a selected task and a connection.
func taskRefusal(whyNot func(*model, *task.Task) string) func(*model) string {
	return func(m *model) string {
		switch t := m.selected(); {
		case t == nil:
			return "no task is selected"
		case m.conn.lost != "":
			return "not connected: " + m.conn.lost
		case whyNot != nil:
			return whyNot(m, t)
		}
		return ""
	}
}

// opRefusal builds the whyNot of a key that sends op.
func opRefusal(op api.Op) func(*model) string {
	return taskRefusal(func(m *model, t *task.Task) string {
		why := notOffered(m, t, op)
		if _, err := api.RouteOf(t, op); err != nil {
			return cmp.Or(why, err.Error())
		}
		return why
	})
}

// notOffered says why the console does not offer op, even if the table of transitions allows it.
// The table treats queued, running and waiting tasks alike, and lets the command line revive an ended one.
func notOffered(m *model, t *task.Task, op api.Op) string {
	changesFix := op == api.Retry || op == api.Edit
	switch {
	case t.State == task.Running && op != api.Reject && op != api.Edit:
		return "the task is still running"
	case !t.InView() && op != api.Undo:
		return "the task has ended"
	case t.Blocked != "" && (changesFix || op == api.Start):
		return t.Blocked
	case op == api.Start && t.State != task.Queued && (!t.Standing || taskview.AwaitsDecision(t)):
		return "the task has already started"
	case op == api.Approve && !taskview.AwaitsDecision(t):
		return cmp.Or(t.Blocked, "there is nothing to approve")
	case op == api.Approve && m.tasks.choicesOf(t).AllSkipped():
		return "every hunk is skipped: take one back with space, or reject with n"
	case op == api.Own && t.Pending() != nil && len(m.tasks.choicesOf(t).Chosen(t.Pending()).Unowned) == 0:
		return `this diff changes no file outside "owns"`
	case op == api.Retry && t.State == task.Queued:
		return "the task has not started: s starts it"
	case changesFix && t.PendingAction() != nil:
		return "this is an action, not an edit: approve or reject it"
	case changesFix && t.OnBranch() && len(t.Attempts) == 0:
		return "there is no fix to change yet"
	}
	return ""
}

// decide sends a decision, after which the selection may move on.
func (m *model) decide(cmd api.Command) tea.Cmd {
	m.guard.reset()
	return m.do(cmd, func(api.Reply) {
		m.tasks.decided = cmd.Task
		m.tasks.advance(&m.board)
	})
}

func approve(m *model, t *task.Task) tea.Cmd {
	cmd := api.Command{Op: api.Approve, Task: t.ID}
	if t.PendingAction() == nil {
		c := m.tasks.choicesOf(t)
		cmd.Attempt, cmd.Option, cmd.Drop = taskview.PendingAttempt(t).Number, c.Option, slices.Sorted(maps.Keys(c.Skipped))
	}
	return m.decide(cmd)
}

func own(m *model, t *task.Task) tea.Cmd {
	cmd := api.Command{Op: api.Own, Task: t.ID, Attempt: t.Pending().Number, Option: m.tasks.choicesOf(t).Option}
	return m.do(cmd, m.flashing("added to the owns of "+t.Node))
}

func reject(m *model, t *task.Task) tea.Cmd {
	cmd := api.Command{Op: api.Reject, Task: t.ID, Attempt: taskview.DecisionOf(t).Attempt}
	if t.Backup == "" {
		return m.decide(cmd)
	}
	m.confirm("Dismiss this task? Its change was not taken back. The originals are in "+t.Backup, func() tea.Cmd { return m.decide(cmd) })
	return nil
}

func start(m *model, t *task.Task) tea.Cmd {
	return m.do(api.Command{Op: api.Start, Task: t.ID}, m.goToStarted)
}

func retry(m *model, t *task.Task) tea.Cmd {
	m.ask("hint for the model (optional)", func(hint string) tea.Cmd {
		return m.do(api.Command{Op: api.Retry, Task: t.ID, Hint: hint}, m.goToStarted)
	})
	return nil
}

func recheck(m *model, t *task.Task) tea.Cmd {
	return m.decide(api.Command{Op: api.Recheck, Task: t.ID, Attempt: t.LastFailed().Number})
}

func keep(m *model, t *task.Task) tea.Cmd {
	a := t.LastFailed()
	m.confirm(fmt.Sprintf("Write attempt %d although it failed its checks, and go on?", a.Number), func() tea.Cmd {
		return m.decide(api.Command{Op: api.Keep, Task: t.ID, Attempt: a.Number})
	})
	return nil
}

// undo asks the history what followed, because those tasks may have left the board.
func undo(m *model, t *task.Task) tea.Cmd {
	return m.do(api.Command{Op: api.History, Limit: historyLength}, func(reply api.Reply) {
		question := "Undo " + taskview.TitleOf(t) + "?"
		if names := followers(t.ID, reply.Tasks); len(names) > 0 {
			question = "Undo " + taskview.TitleOf(t) + ", and what followed from it: " + strings.Join(names, ", ") + "?"
		}
		m.confirm(question, func() tea.Cmd {
			return m.do(api.Command{Op: api.Undo, Task: t.ID}, m.flashing("undone: "+taskview.TitleOf(t)))
		})
	})
}

// followers names the descendants of a task that undo would take back.
func followers(id int64, newestFirst []task.Task) []string {
	var names []string
	family := map[int64]bool{id: true}
	for _, t := range slices.Backward(newestFirst) {
		if family[t.Parent] && api.Allows(&t, api.Undo) {
			family[t.ID], names = true, append(names, taskview.TitleOf(&t))
		}
	}
	return names
}

// choicesOf returns the choices made in a task's pending decision. They are kept while
// the user looks at other tasks, and reset when the decision changes.
func (p *tasksPane) choicesOf(t *task.Task) *taskview.Choices {
	if c, decision := p.choices[t.ID], taskview.DecisionOf(t); c == nil || c.Decision != decision {
		if p.choices == nil {
			p.choices = map[int64]*taskview.Choices{}
		}
		p.choices[t.ID] = &taskview.Choices{Decision: decision, Skipped: map[int]bool{}}
	}
	return p.choices[t.ID]
}

func nextOption(m *model, t *task.Task) tea.Cmd {
	c := m.tasks.choicesOf(t)
	*c = taskview.Choices{Decision: c.Decision, Option: (c.Option + 1) % (len(taskview.PendingAttempt(t).Others) + 1), Skipped: map[int]bool{}}
	return nil
}

func noOptions(_ *model, t *task.Task) string {
	if a := taskview.PendingAttempt(t); a == nil || len(a.Others) == 0 {
		return "there is no alternative"
	}
	return ""
}

func skipHunk(m *model, t *task.Task) tea.Cmd {
	if c := m.tasks.choicesOf(t); c.Skipped[c.Hunk] {
		delete(c.Skipped, c.Hunk)
	} else {
		c.Skipped[c.Hunk] = true
	}
	m.tasks.followHunk(t)
	return nil
}

func (p *tasksPane) followHunk(t *task.Task) {
	p.choicesOf(t).Picking = true
	p.Pager.Follow()
}

func markHunk(step int) func(*model) tea.Cmd {
	return onTask(func(m *model, t *task.Task) tea.Cmd {
		c := m.tasks.choicesOf(t)
		c.Hunk = (c.Hunk + step + c.Hunks) % c.Hunks
		m.tasks.followHunk(t)
		return nil
	})
}

func noHunks(m *model, t *task.Task) string {
	if m.tasks.choicesOf(t).Hunks < 2 {
		return "only a waiting diff of several hunks has one to skip"
	}
	return ""
}
