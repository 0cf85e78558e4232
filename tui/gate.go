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
	asked question
	since time.Time // when it was first in sight
	quiet time.Time // the end of the pause that must follow the last key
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

// opens returns when the question will have been in sight for long enough, or the zero time.
func (g *gate) opens() time.Time {
	if g.since.IsZero() {
		return g.since
	}
	return g.since.Add(settleTime)
}

func (g *gate) open(now time.Time) bool { return !g.since.IsZero() && !now.Before(g.opens()) }

// observe sees every key and paste, and reports whether it came after a pause.
// A decision may follow reading closely, but never other typing, and never itself.
func (g *gate) observe(now time.Time, reading bool) (paused bool) {
	paused = !now.Before(g.quiet)
	pause := settleTime
	if reading {
		pause = burstTime
	}
	if until := now.Add(pause); until.After(g.quiet) {
		g.quiet = until
	}
	return paused
}
