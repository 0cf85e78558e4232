package tui

import (
	tea "charm.land/bubbletea/v2"

	"mechanic/internal/task"
)

// review is what a person has chosen in a diff that they have yet to approve.
type review struct {
	of      question
	option  int
	hunks   int // as last drawn
	hunk    int
	skipped map[int]bool
}

// reviewOf returns the choices made about a task's open question. They last while
// the person looks at other tasks, and no longer than the question.
func (p *tasksPane) reviewOf(t *task.Task) *review {
	if r, q := p.reviews[t.ID], questionOf(t); r == nil || r.of != q {
		if p.reviews == nil {
			p.reviews = map[int64]*review{}
		}
		p.reviews[t.ID] = &review{of: q, skipped: map[int]bool{}}
	}
	return p.reviews[t.ID]
}

func (r *review) chosen(a *task.Attempt) task.Option {
	if r.option == 0 || r.option > len(a.Others) {
		return a.Option
	}
	return a.Others[r.option-1]
}

func nextOption(m *model, t *task.Task) tea.Cmd {
	r := m.tasks.reviewOf(t)
	*r = review{of: r.of, option: (r.option + 1) % (len(pending(t).Others) + 1), skipped: map[int]bool{}}
	return nil
}

func noOptions(_ *model, t *task.Task) string {
	if a := pending(t); a == nil || len(a.Others) == 0 {
		return "there is no alternative"
	}
	return ""
}

func skipHunk(m *model, t *task.Task) tea.Cmd {
	if r := m.tasks.reviewOf(t); r.skipped[r.hunk] {
		delete(r.skipped, r.hunk)
	} else {
		r.skipped[r.hunk] = true
	}
	m.tasks.pager.follow()
	return nil
}

func markHunk(step int) func(*model) tea.Cmd {
	return onTask(func(m *model, t *task.Task) tea.Cmd {
		r := m.tasks.reviewOf(t)
		r.hunk = (r.hunk + step + r.hunks) % r.hunks
		m.tasks.pager.follow()
		return nil
	})
}

func noHunks(m *model, t *task.Task) string {
	if m.tasks.reviewOf(t).hunks < 2 {
		return "only a waiting diff of several hunks has one to skip"
	}
	return ""
}
