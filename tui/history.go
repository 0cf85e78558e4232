package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
	"mechanic/tui/taskview"
)

const historyLength = 500

// historyPane is the record of past tasks, the latest to change first.
type historyPane struct {
	layout.Browser
	record record
	query  query
	past   []task.Task
}

func (p *historyPane) fetch(m *model) tea.Cmd {
	return tea.Batch(p.record.refresh(m), p.query.send(m, api.Command{Op: api.History, Limit: historyLength}, func(reply api.Reply) {
		p.past = reply.Tasks
		slices.SortStableFunc(p.past, func(a, b task.Task) int { return b.Updated.Compare(a.Updated) })
		p.rebuild(m)
	}))
}

func (p *historyPane) rebuild(m *model) {
	var rows []layout.Row
	for i := range p.past {
		t := &p.past[i]
		badge := taskview.TaskBadge(t)
		if !p.Matches(t.Group, taskview.TitleOf(t), t.Message, t.File, string(t.Kind), string(t.State), badge.Word) {
			continue
		}
		rows = append(rows, layout.Row{Key: t.ID, Draw: func(width int) styled.Line {
			left := styled.Join(" ", styled.Muted(layout.TimeOfDay(t.Updated, m.frame.Now)), badge.Glyph(), styled.Text(taskview.TitleOf(t)))
			// Show the group only if a useful part of its name fits.
			if group := styled.Muted(layout.OneLine(t.Group)); left.Width()+min(group.Width(), 16)+badge.Label().Width()+3 <= width {
				left = styled.Join("  ", left, group)
			}
			return styled.Spread(left, badge.Label(), width)
		}})
	}
	p.List.Set(rows)
}

func (p *historyPane) selected() *task.Task {
	if i := slices.IndexFunc(p.past, func(t task.Task) bool { return t.ID == p.List.Selected() }); i >= 0 {
		return &p.past[i]
	}
	return nil
}

func (p *historyPane) draw(m *model, width, height int) []styled.Line {
	return p.Arrange(layout.Content{
		Name:      "History",
		ListWidth: min(width*2/5, 64),
		ListRows:  height / 3,
		Empty:     func(pg *layout.Page) { pg.Paragraph(styled.Muted(p.query.whyEmpty("No task has run yet."))) },
		Detail: func(pg *layout.Page) {
			t := p.selected()
			p.Pager.TurnTo(t.ID)
			(&taskview.Detail{Page: pg, Frame: &m.frame, Board: &m.board, Task: t, Record: p.record.of(t)}).Write()
		},
	}, width, height)
}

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
	m.browser().Pager.Follow()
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
