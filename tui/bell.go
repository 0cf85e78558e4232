package tui

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/task"
	"mechanic/tui/plain"
)

// bell remembers which decisions it has announced.
type bell struct {
	rung  map[question]bool
	alarm alarm
}

// ring sounds once for new decisions. One about a file that is still being typed
// waits until the file settles, and a person's own edit is no news to them.
func (m *model) ring() tea.Cmd {
	var sound tea.Cmd
	var next time.Time
	rung := map[question]bool{}
	for _, t := range m.board.tasks {
		if t.State != task.Waiting {
			continue
		}
		q := questionOf(t)
		switch a := pending(t); {
		case m.bell.rung[q] || a != nil && a.By == task.Person:
			rung[q] = true
		case time.Now().Before(t.Settles):
			next = earlier(next, t.Settles)
		default:
			rung[q], sound = true, tea.Raw("\a")
		}
	}
	m.bell.rung = rung
	return tea.Batch(sound, m.bell.alarm.set(next, m.ring))
}

// title is what tmux and the window show, for a pane that is out of sight.
func (m *model) title() string {
	title := "mechanic"
	if m.board.waiting > 0 {
		title = fmt.Sprintf("▸ %d waiting · mechanic", m.board.waiting)
	}
	if name := m.board.status.Project; name != "" {
		title += " · " + plain.Line(name)
	}
	return title
}

// alarm is a timer that is set again only for an earlier moment.
type alarm struct{ at time.Time }

func (a *alarm) set(at time.Time, wake then) tea.Cmd {
	if earlier(a.at, at).Equal(a.at) {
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

// earlier returns the first of two moments. The zero time is never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
