package tui

import (
	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// record is the whole of one task, with the prompts and replies that updates leave out.
type record struct {
	id   int64 // 0 when none is open
	task *task.Task
}

func (m *model) record() *record {
	if m.tab == historyTab {
		return &m.history.record
	}
	return &m.tasks.record
}

func showRecord(m *model, t *task.Task) tea.Cmd {
	r := m.record()
	if r.id == t.ID {
		r.id = 0
	} else {
		r.id = t.ID
	}
	m.pane().browsing().pager.follow()
	return r.refresh(m)
}

func (r *record) refresh(m *model) tea.Cmd {
	if r.id == 0 {
		r.task = nil
		return nil
	}
	return m.do(api.Command{Op: api.Show, Task: r.id}, func(reply api.Reply) { r.task = reply.Task })
}

// of returns the record if it is open and is this task's.
func (r *record) of(t *task.Task) *task.Task {
	if r.task == nil || r.task.ID != t.ID || r.id != t.ID {
		return nil
	}
	return r.task
}
