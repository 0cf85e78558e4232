package tui

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
	"mechanic/tui/taskview"
)

// restTime is how long a queued task must stay selected to start, so that scrolling past it starts nothing.
const restTime = 250 * time.Millisecond

// tasksPane is the tree of tasks, and the selected one's detail.
type tasksPane struct {
	layout.Browser
	record    record
	choices   map[int64]*taskview.Choices
	drawn     *task.Task // the one that was last selected; if it goes, the selection follows its finding
	decided   int64      // the task to move on from, once it ends
	expectant int64      // the task to move on from, once its children appear
	requested int64      // the task to select, once it is on the board
	moves     int        // how often the user has moved the selection
}

func (p *tasksPane) rebuild(m *model) {
	was := p.List.Selected()
	p.List.Set(taskview.Tree(&m.board, p.Matches, layout.Stacks(m.width)))
	if gone := p.drawn; gone != nil && was == gone.ID && m.board.Tasks[gone.ID] == nil {
		p.List.Select(m.board.Successor(gone))
	}
	if p.requested != 0 {
		p.List.Select(p.requested)
	}
	switch t := m.board.ByKey(p.List.Selected()); {
	case t == nil:
	case t.ID == p.requested:
		p.requested = 0
	case was == nil && !taskview.AwaitsDecision(t):
		p.List.Select(p.next(&m.board, taskview.AwaitsDecision))
	}
	maps.DeleteFunc(p.choices, func(id int64, _ *taskview.Choices) bool { return m.board.Tasks[id] == nil })
}

// next returns the key of the first wanted task after the selection, or nil.
func (p *tasksPane) next(b *taskview.Board, wanted func(*task.Task) bool) any {
	return p.List.Find(func(key any) bool { return wanted(b.ByKey(key)) })
}

func (p *tasksPane) fetch(m *model) tea.Cmd { return p.record.refresh(m) }

// advance moves the selection once the user's decision has taken effect: to the rest of the
// cascade, else to any waiting decision. It stays on a failure, so that the user can read it.
func (p *tasksPane) advance(b *taskview.Board) {
	t := b.ByKey(p.List.Selected())
	if t == nil || t.ID != p.decided && t.ID != p.expectant || !t.State.Succeeded() && t.State != task.Rejected {
		return
	}
	justEnded := t.ID == p.decided
	p.decided, p.expectant = 0, 0
	related := func(wanted func(*task.Task) bool) func(*task.Task) bool {
		return func(other *task.Task) bool { return b.Group(other) == b.Group(t) && wanted(other) }
	}
	unfinished := func(t *task.Task) bool {
		return t.State.Open() && !taskview.Eligible(t) || t.Standing && t.State == task.Failed
	}
	next := cmp.Or(p.next(b, related(taskview.AwaitsDecision)), p.next(b, related(unfinished)))
	if next == nil && justEnded {
		next = p.next(b, taskview.AwaitsDecision)
	}
	p.List.Select(next)
	expectsChildren := len(t.Then) > 0 || t.Kind == task.Log // the rest of a cascade, or a restart
	if next == nil && t.State.Succeeded() && expectsChildren && len(b.Children[t.ID]) == 0 {
		p.expectant = t.ID
	}
}

// selectionMoved records that the user moved the selection, and starts a queued task if it stays selected.
func (p *tasksPane) selectionMoved(m *model) tea.Cmd {
	p.decided, p.expectant, p.requested = 0, 0, 0
	p.moves++
	move, t := p.moves, m.selected()
	if t == nil || !startsWhenSelected(t) {
		return nil
	}
	return after(restTime, func() tea.Cmd {
		if now := m.selected(); p != &m.tasks || p.moves != move || now == nil || now.ID != t.ID {
			return nil
		}
		return m.startSelected(t)
	})
}

func startsWhenSelected(t *task.Task) bool {
	return t.State == task.Queued && t.Blocked == "" && t.Start != task.OnRequest
}

func (m *model) startSelected(t *task.Task) tea.Cmd {
	return m.do(api.Command{Op: api.Select, Task: t.ID}, nil)
}

func (m *model) nextWaiting() tea.Cmd {
	m.tab, m.overlay = tasksTab, nil
	m.setFilter("")
	m.tasks.List.Select(m.tasks.next(&m.board, taskview.AwaitsDecision))
	return m.tasks.selectionMoved(m)
}

func (m *model) noneWaiting() string {
	others := m.board.Waiting
	if t := m.selected(); m.tab == tasksTab && t != nil && taskview.AwaitsDecision(t) {
		others--
	}
	if others == 0 {
		return "no other decision is waiting"
	}
	return ""
}

func (p *tasksPane) draw(m *model, width, height int) []styled.Line {
	var detail *taskview.Detail
	listRows := height / 5
	if t := m.selected(); t != nil && taskview.Eligible(t) { // There is no diff yet, and a list to choose from.
		listRows = height / 2
	}
	rows := p.Arrange(layout.Content{
		Name:      "Tasks",
		ListWidth: min(width*3/10, 48),
		ListRows:  listRows,
		Empty:     func(pg *layout.Page) { welcome(pg, &m.board) },
		Detail: func(pg *layout.Page) {
			t := m.selected()
			p.drawn = t
			detail = &taskview.Detail{Page: pg, Frame: &m.frame, Board: &m.board, Task: t, Choices: p.choicesOf(t), Record: p.record.of(t)}
			m.shown = detail.Choices.Shown()
			p.Pager.TurnTo(m.shown)
			detail.Write()
		},
	}, width, height)
	m.inSight = detail != nil && (!taskview.AwaitsDecision(detail.Task) || p.Pager.Shows(detail.DecisionRows))
	return rows
}

// welcome says what is being watched and what to try.
func welcome(pg *layout.Page, b *taskview.Board) {
	if !b.Ready {
		pg.Paragraph(styled.Muted("Starting…"))
		return
	}
	pg.Paragraph(styled.Bold(themes.Text, "No fix is waiting."))
	taskview.WriteBadProbes(pg, taskview.BadProbes(b.Status.Probes))
	pg.BlankLine()
	if len(b.Status.Watching) > 0 {
		pg.Paragraph(styled.Cat(styled.Muted("Watching "), styled.Text(strings.Join(b.Status.Watching, ", ")), styled.Muted(" in "+b.Status.Root)))
		pg.BlankLine()
	}
	writeChecks(pg, b)
	pg.Paragraph(styled.Text("When a save breaks something, its fix appears here for you to approve."))
	pg.BlankLine()
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			if slices.Contains([]string{"L", "i", "I", "?"}, b.keys[0]) {
				pg.Paragraph(layout.Hint(b.keys[0], " "+b.help))
			}
		}
	}
}
