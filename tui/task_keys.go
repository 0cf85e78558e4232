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

func noDecision(m *model, t *task.Task) string {
	switch c := m.tasks.choicesOf(t); {
	case t.State == task.Running:
		return "the task is still running"
	case !taskview.AwaitsDecision(t):
		return cmp.Or(t.Blocked, "there is nothing to approve")
	case c.Hunks > 0 && len(c.Skipped) == c.Hunks:
		return "every hunk is skipped: take one back with space, or reject with n"
	}
	return ""
}

func reject(m *model, t *task.Task) tea.Cmd {
	cmd := api.Command{Op: api.Reject, Task: t.ID, Attempt: taskview.DecisionOf(t).Attempt}
	if t.Backup == "" {
		return m.decide(cmd)
	}
	m.confirm("Dismiss this task? Its change was not taken back. The originals are in "+t.Backup, func() tea.Cmd { return m.decide(cmd) })
	return nil
}

func noReject(_ *model, t *task.Task) string {
	if t.Backup == "" && (!t.InView() || t.State == task.Rejected || t.State == task.Undone) {
		return "the task has ended"
	}
	return ""
}

func start(m *model, t *task.Task) tea.Cmd {
	return m.do(api.Command{Op: api.Start, Task: t.ID}, m.goToStarted)
}

func noStart(_ *model, t *task.Task) string {
	switch {
	case t.Blocked != "":
		return t.Blocked
	case t.State == task.Queued, t.Standing && !taskview.AwaitsDecision(t):
		return ""
	case t.InView():
		return "the task has already started"
	}
	return "the task has ended"
}

func retry(m *model, t *task.Task) tea.Cmd {
	m.ask("hint for the model (optional)", func(hint string) tea.Cmd {
		return m.do(api.Command{Op: api.Retry, Task: t.ID, Hint: hint}, m.goToStarted)
	})
	return nil
}

func noRetry(m *model, t *task.Task) string {
	switch t.State {
	case task.Running:
		return "the task is still running"
	case task.Queued:
		return cmp.Or(t.Blocked, "the task has not started: s starts it")
	}
	return noEdit(m, t)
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

func noFailure(_ *model, t *task.Task) string {
	switch {
	case t.LastFailed() == nil:
		return "no attempt has failed its checks"
	case t.State == task.Running:
		return "the task is still running"
	case !t.InView() || t.State.Succeeded() || t.State == task.Undone:
		return "the task has ended"
	}
	return ""
}

func noKeep(m *model, t *task.Task) string {
	if t.OnBranch() {
		return "work on a branch must pass its gates"
	}
	return noFailure(m, t)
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
		if family[t.Parent] && undoable(&t) {
			family[t.ID], names = true, append(names, taskview.TitleOf(&t))
		}
	}
	return names
}

func noUndo(_ *model, t *task.Task) string {
	switch {
	case t.OnBranch():
		return "this work is on a branch, and did not change your files"
	case !undoable(t):
		return "only an applied task can be undone"
	}
	return ""
}

func undoable(t *task.Task) bool { return t.State.Succeeded() && t.Last() != nil }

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
	m.tasks.Pager.Follow()
	return nil
}

func markHunk(step int) func(*model) tea.Cmd {
	return onTask(func(m *model, t *task.Task) tea.Cmd {
		c := m.tasks.choicesOf(t)
		c.Hunk = (c.Hunk + step + c.Hunks) % c.Hunks
		m.tasks.Pager.Follow()
		return nil
	})
}

func noHunks(m *model, t *task.Task) string {
	if m.tasks.choicesOf(t).Hunks < 2 {
		return "only a waiting diff of several hunks has one to skip"
	}
	return ""
}
