package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/styled"
)

const historyLength = 500

// historyPane is the record of past tasks, the latest to change first.
type historyPane struct {
	browser
	record record
	query  query
	past   []task.Task
}

func (p *historyPane) fetch(m *model) tea.Cmd {
	return tea.Batch(p.record.refresh(m), p.query.send(m, api.Command{Op: api.History, Limit: historyLength}, func(reply api.Reply) {
		p.past = reply.Tasks
		slices.SortStableFunc(p.past, func(a, b task.Task) int { return b.Updated.Compare(a.Updated) })
		p.list(m)
	}))
}

func (p *historyPane) list(m *model) {
	var entries []entry
	for i := range p.past {
		t := &p.past[i]
		mark := taskMark(t)
		if !p.matches(t.Group, titleOf(t), t.Message, t.File, string(t.Kind), string(t.State), mark.word) {
			continue
		}
		entries = append(entries, entry{keyOf(t.ID), func(width int) styled.Line {
			left := styled.Join(" ", styled.Muted(clock(t.Updated, m.canvas.now)), mark.glyph(), styled.Text(titleOf(t)))
			// A stump of the group's name would say nothing.
			if group := styled.Muted(oneLine(t.Group)); left.Width()+min(group.Width(), 16)+mark.label().Width()+3 <= width {
				left = styled.Join("  ", left, group)
			}
			return styled.Spread(left, mark.label(), width)
		}})
	}
	p.rows.set(entries)
}

func (p *historyPane) selected() *task.Task {
	id := idOf(p.rows.selected())
	if i := slices.IndexFunc(p.past, func(t task.Task) bool { return t.ID == id }); i >= 0 {
		return &p.past[i]
	}
	return nil
}

func (p *historyPane) draw(m *model, width, height int) []styled.Line {
	return p.arrange(content{
		name:      "History",
		listWidth: min(max(34, width*2/5), 64),
		empty:     func(pg *page) { pg.say(styled.Muted(p.query.whyEmpty("No task has run yet."))) },
		detail: func(pg *page) {
			t := p.selected()
			p.pager.turnTo(question{task: t.ID})
			(&story{page: pg, canvas: &m.canvas, board: &m.board, task: t, full: p.record.of(t)}).write()
		},
	}, width, height)
}
