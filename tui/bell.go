package tui

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/task"
	"mechanic/tui/layout"
	"mechanic/tui/plain"
	"mechanic/tui/taskview"
)

// bell remembers which decisions it has announced.
type bell struct {
	rung  map[taskview.Decision]bool
	timer timer
}

// ring sounds the bell once for new decisions. It waits while the file is still being
// edited, and stays silent for the user's own edit.
func (m *model) ring() tea.Cmd {
	var sound tea.Cmd
	var next time.Time
	rung := map[taskview.Decision]bool{}
	for _, t := range m.board.Tasks {
		if t.State != task.Waiting {
			continue
		}
		decision := taskview.DecisionOf(t)
		switch a := taskview.PendingAttempt(t); {
		case m.bell.rung[decision] || a != nil && a.By == task.Person:
			rung[decision] = true
		case time.Now().Before(t.Settles):
			next = layout.Earlier(next, t.Settles)
		default:
			rung[decision], sound = true, tea.Raw("\a")
		}
	}
	m.bell.rung = rung
	return tea.Batch(sound, m.bell.timer.set(next, m.ring))
}

// title is what tmux and the window show, for a pane that is out of sight.
func (m *model) title() string {
	title := "mechanic"
	if m.board.Waiting > 0 {
		title = fmt.Sprintf("▸ %d waiting · mechanic", m.board.Waiting)
	}
	if name := m.board.Status.Project; name != "" {
		title += " · " + plain.Line(name)
	}
	return title
}

// timer fires once, at the earliest time that it was set to.
type timer struct{ at time.Time }

func (a *timer) set(at time.Time, wake callback) tea.Cmd {
	if layout.Earlier(a.at, at).Equal(a.at) {
		return nil
	}
	a.at = at
	return after(time.Until(at), func() tea.Cmd {
		if !a.at.Equal(at) {
			return nil
		}
		a.at = time.Time{}
		return wake()
	})
}
