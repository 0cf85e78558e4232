package tui

import (
	"maps"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/styled"
)

// restTime tells a task that was selected from one that was passed on the way to another.
const restTime = 250 * time.Millisecond

// tasksPane is the tree of tasks, and the selected one's story.
type tasksPane struct {
	browser
	record  record
	reviews map[int64]*review
	decided int64 // the task to move on from, once it ends
	leader  int64 // the task to move on from, once the steps that follow it have been found
	asked   int64 // the task to select, once it is on the board
	moves   int   // by the person
}

func (p *tasksPane) list(m *model) {
	first := p.rows.selected() == ""
	p.rows.set(tree(&m.board, p.matches))
	if p.asked != 0 && p.rows.choose(keyOf(p.asked)) {
		p.asked = 0
	} else if t := m.board.tasks[idOf(p.rows.selected())]; first && t != nil && !awaitsDecision(t) {
		p.seek(&m.board, awaitsDecision)
	}
	maps.DeleteFunc(p.reviews, func(id int64, _ *review) bool { return m.board.tasks[id] == nil })
}

func (p *tasksPane) fetch(m *model) tea.Cmd { return p.record.refresh(m) }

// seek selects the next task that is wanted, going round the end of the tree.
func (p *tasksPane) seek(b *board, wanted func(*task.Task) bool) bool {
	entries := p.rows.entries
	for step := 1; step < len(entries); step++ {
		i := (p.rows.at + step) % len(entries)
		if t := b.tasks[idOf(entries[i].key)]; t != nil && wanted(t) {
			p.rows.at = i
			return true
		}
	}
	return false
}

// advance moves on from a task that ended as the person decided: to the rest of its
// cascade, else to any decision that waits. It stays on a failure, which needs reading.
func (p *tasksPane) advance(b *board) {
	t := b.tasks[idOf(p.rows.selected())]
	if t == nil || t.ID != p.decided && t.ID != p.leader || !t.State.Succeeded() && t.State != task.Rejected {
		return
	}
	justEnded := t.ID == p.decided
	p.decided, p.leader = 0, 0
	related := func(wanted func(*task.Task) bool) func(*task.Task) bool {
		return func(other *task.Task) bool { return b.group(other) == b.group(t) && wanted(other) }
	}
	unfinished := func(t *task.Task) bool { return t.State.Open() || t.Standing && t.State == task.Failed }
	leads := len(t.Then) > 0 || t.Kind == task.Log // to the rest of a cascade, or to a restart
	switch {
	case p.seek(b, related(awaitsDecision)), p.seek(b, related(unfinished)):
	case justEnded && p.seek(b, awaitsDecision):
	case t.State.Succeeded() && leads && len(b.children[t.ID]) == 0:
		p.leader = t.ID
	}
}

// chosen notes that the person moved the selection, and takes up a queued task that they rest on.
func (p *tasksPane) chosen(m *model) tea.Cmd {
	p.decided, p.leader, p.asked = 0, 0, 0
	p.moves++
	move, t := p.moves, m.selected()
	if t == nil || !startsWhenSelected(t) {
		return nil
	}
	return after(restTime, func() tea.Cmd {
		if now := m.selected(); p != &m.tasks || p.moves != move || now == nil || now.ID != t.ID {
			return nil
		}
		return m.takeUp(t)
	})
}

func startsWhenSelected(t *task.Task) bool {
	return t.State == task.Queued && t.Blocked == "" && t.Start != task.OnRequest
}

func (m *model) takeUp(t *task.Task) tea.Cmd {
	return m.do(api.Command{Op: api.Select, Task: t.ID}, nil)
}

func (m *model) nextWaiting() tea.Cmd {
	m.tab, m.sheet = tasksTab, nil
	m.setFilter("")
	m.tasks.seek(&m.board, awaitsDecision)
	return m.tasks.chosen(m)
}

func (m *model) noneWaiting() string {
	others := m.board.waiting
	if t := m.selected(); m.tab == tasksTab && t != nil && awaitsDecision(t) {
		others--
	}
	if others == 0 {
		return "no other decision is waiting"
	}
	return ""
}

func (p *tasksPane) draw(m *model, width, height int) []styled.Line {
	var s *story
	rows := p.arrange(content{
		name:      "Tasks",
		listWidth: min(max(31, width*8/25), 48),
		empty:     func(pg *page) { welcome(pg, &m.board) },
		detail: func(pg *page) {
			t := m.selected()
			s = &story{page: pg, canvas: &m.canvas, board: &m.board, task: t, review: p.reviewOf(t), full: p.record.of(t)}
			m.canvas.asked = s.review.of
			m.canvas.asked.option = s.review.option
			p.pager.turnTo(m.canvas.asked)
			s.write()
		},
	}, width, height)
	m.canvas.inSight = s != nil && (!awaitsDecision(s.task) || p.pager.shows(s.asked))
	return rows
}
