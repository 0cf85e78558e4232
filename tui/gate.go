package tui

import (
	"time"

	"mechanic/internal/task"
)

const (
	// settleTime outlasts a keyboard's repeat delay, so a key held down from the
	// last review cannot answer this one.
	settleTime = 700 * time.Millisecond
	// burstTime is less than a hand needs between two keys. A paste needs less still.
	burstTime = 25 * time.Millisecond
)

// question is what a decision would answer. Any change makes it another question.
type question struct {
	task    int64
	state   task.State
	attempt int
	option  int
	text    string // the diff, or the action
}

func questionOf(t *task.Task) question {
	q := question{task: t.ID, state: t.State}
	if action := t.PendingAction(); action != nil {
		q.text = action.Name + action.Note + action.Detail
	} else if a := pending(t); a != nil {
		q.attempt, q.text = a.Number, a.Diff
	}
	return q
}

// gate lets a decision through only when it is deliberate and about what is on screen.
type gate struct {
	asked   question
	since   time.Time // when it was first in sight
	lastKey time.Time
	lastAct time.Time // the last key that did more than read
}

// show is told by each frame what it asks, and whether that is scrolled into sight.
func (g *gate) show(q question, inSight bool, now time.Time) {
	if q != g.asked {
		g.asked = q
		g.shut()
	}
	if inSight && g.since.IsZero() {
		g.since = now
	}
}

func (g *gate) shut() { g.since = time.Time{} }

// opens returns when a decision will count, or the zero time while the question is out of sight.
func (g *gate) opens() time.Time {
	switch {
	case g.since.IsZero():
		return g.since
	case g.lastAct.After(g.since):
		return g.lastAct.Add(settleTime)
	}
	return g.since.Add(settleTime)
}

func (g *gate) open(now time.Time) bool { return !g.since.IsZero() && !now.Before(g.opens()) }

// observe sees every key and paste, and reports whether it may be a decision.
// One may follow reading closely, but never other typing, and never itself.
func (g *gate) observe(now time.Time, reading bool) (deliberate bool) {
	deliberate = g.open(now) && now.Sub(g.lastKey) >= burstTime
	if g.lastKey = now; !reading {
		g.lastAct = now
	}
	return deliberate
}
