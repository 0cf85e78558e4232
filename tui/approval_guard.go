package tui

import (
	"time"

	"mechanic/tui/consent"
	"mechanic/tui/taskview"
)

// approvalGuard lets a decision through only when it is deliberate and about what is on screen.
type approvalGuard struct {
	decision taskview.Decision
	since    time.Time // when it was first in sight
	lastKey  time.Time
	lastAct  time.Time // the last key that did more than read
}

// show records the decision that a frame drew, and whether it is scrolled into view.
func (g *approvalGuard) show(d taskview.Decision, inSight bool, now time.Time) {
	if d != g.decision {
		g.decision = d
		g.reset()
	}
	if inSight && g.since.IsZero() {
		g.since = now
	}
}

func (g *approvalGuard) reset() { g.since = time.Time{} }

// opensAt returns when a decision will count, or the zero time while it is out of view.
func (g *approvalGuard) opensAt() time.Time {
	switch {
	case g.since.IsZero():
		return g.since
	case g.lastAct.After(g.since):
		return g.lastAct.Add(consent.SettleTime)
	}
	return g.since.Add(consent.SettleTime)
}

func (g *approvalGuard) isOpen(now time.Time) bool {
	return !g.since.IsZero() && !now.Before(g.opensAt())
}

// observe sees every key and paste, and reports whether it may be a decision.
// A decision may come soon after a key that only navigates, but not soon after any other.
func (g *approvalGuard) observe(now time.Time, reading bool) (deliberate bool) {
	deliberate = g.isOpen(now) && now.Sub(g.lastKey) >= consent.BurstTime
	g.lastKey = now
	if !reading {
		g.lastAct = now
	}
	return deliberate
}
