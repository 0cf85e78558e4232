package tui

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize/english"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/taskview"
)

// mark sets or clears a task's mark. After setting one it goes on to the next of its kind, as a decision would.
func mark(m *model, t *task.Task) tea.Cmd {
	if m.board.Marked == nil {
		m.board.Marked = map[int64]taskview.Decision{}
	}
	if m.isMarked(t) {
		delete(m.board.Marked, t.ID)
	} else {
		m.board.Marked[t.ID] = taskview.DecisionOf(t)
		m.tasks.List.Select(m.tasks.next(&m.board, func(other *task.Task) bool { return !m.isMarked(other) && noMark(m, other) == "" }))
	}
	m.tasks.rebuild(m)
	return nil
}

func (m *model) isMarked(t *task.Task) bool {
	_, marked := m.board.Marked[t.ID]
	return marked
}

func noMark(m *model, t *task.Task) string {
	switch {
	case t.Kind != task.Improve || taskview.PendingAttempt(t) == nil:
		return "only a suggestion that waits can be marked"
	case m.tasks.choices[t.ID] != nil && len(m.tasks.choices[t.ID].Skipped) > 0:
		return "a diff with a skipped hunk is decided alone"
	}
	return ""
}

func (m *model) noneMarked() string {
	if len(m.board.Marked) == 0 {
		return "nothing is marked: x marks a suggestion"
	}
	return ""
}

func decideMarked(op api.Op) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		all := api.Command{Op: api.DecideEach}
		for _, id := range slices.Sorted(maps.Keys(m.board.Marked)) {
			one := api.Command{Op: op, Task: id, Attempt: m.board.Marked[id].Attempt}
			if choices := m.tasks.choices[id]; choices != nil { // a hunk may be skipped after the mark
				one.Drop = slices.Sorted(maps.Keys(choices.Skipped))
			}
			all.Each = append(all.Each, one)
		}
		verb := map[api.Op]string{api.Approve: "Approve", api.Reject: "Reject"}[op]
		m.confirm(fmt.Sprintf("%s %s?", verb, english.Plural(len(all.Each), "marked suggestion", "")), func() tea.Cmd { return m.decideEach(all) })
		return nil
	}
}

// batch holds the tasks that are being decided together. Each stops before the push that they share,
// and would seem to need a person there. A value is a task as it really is, while it shows as running.
type batch map[int64]*task.Task

func (b batch) showRunning(tasks []task.Task) []task.Task {
	if len(b) == 0 {
		return tasks
	}
	shown := slices.Clone(tasks)
	for i, t := range tasks {
		if _, member := b[t.ID]; member && t.PendingAction() != nil {
			b[t.ID], shown[i].State = &t, task.Running
		} else if member {
			b[t.ID] = nil
		}
	}
	return shown
}

func (m *model) decideEach(all api.Command) tea.Cmd {
	if m.batch == nil {
		m.batch = batch{}
	}
	for _, one := range all.Each {
		m.batch[one.Task] = nil
	}
	return m.call(all, func(reply api.Reply, err error) tea.Cmd {
		if err != nil {
			m.flash.fail(err)
		} else if len(reply.Notices) > 0 {
			m.flash.fail(errors.New(strings.Join(reply.Notices, "; ")))
		}
		m.batch.showRunning(reply.Tasks) // The reply may be ahead of the updates.
		stopped := api.Update{Live: m.board.Live}
		for _, one := range all.Each {
			if t := m.batch[one.Task]; t != nil {
				stopped.Tasks = append(stopped.Tasks, *t)
			}
			delete(m.batch, one.Task)
		}
		return m.receive(stopped)
	})
}

func markLabel(m *model) string {
	if m.isMarked(m.selected()) {
		return "unmark"
	}
	return "mark"
}

func markedLabel(verb string) label {
	return func(m *model) string { return fmt.Sprint(verb, " ", len(m.board.Marked), " marked") }
}
