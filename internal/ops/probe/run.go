package probe

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/config"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
)

const (
	historyLength = 60
	detailWidth   = 400
)

// visit is one run of one probe. It belongs to the check alone, so one that is
// given up on can do no harm when it wakes.
type visit struct {
	config.Probe
	Deps
	config *config.Config
	now    time.Time
	asked  bool  // by a person, who wants nothing from a cache
	notes  notes // from the last visit, for the next
}

// listed reports whether the config names this probe. One of the usual eleven is
// off, where a listed one would be down, if its service was never there.
func (v *visit) listed() bool { return v.config.Probes != nil && !v.Optional }

// run runs p's check and records its result, unless ctx ends first.
func (s *Set) run(ctx context.Context, p *probe, now time.Time, asked bool) {
	s.mu.Lock()
	v := visit{Probe: p.settings, Deps: s.deps, config: s.config, now: now, asked: asked, notes: p.Notes}
	s.mu.Unlock()

	started := time.Now()
	r, notes := p.within(ctx, v)
	took := time.Since(started)
	if ctx.Err() != nil {
		return
	}
	r.short, r.detail = s.shown(r.short), s.shown(r.detail)

	s.mu.Lock()
	defer s.mu.Unlock()
	p.Notes, p.stale = notes, false
	p.record(r, now, took)
}

// within holds a check to its timeout even where it heeds no context, as on a dead
// network disk. Such a check is not started again until it returns.
func (p *probe) within(ctx context.Context, v visit) (result, notes) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	late, before := down("timeout", "no answer within %s", brief(p.timeout)), v.notes
	select {
	case p.turn <- struct{}{}:
	case <-ctx.Done():
		return late, before
	}
	done := make(chan result, 1)
	go func() {
		r := p.check(ctx, &v)
		<-p.turn
		done <- r
	}()
	var r result
	select {
	case r = <-done:
	case <-ctx.Done():
		select { // A check that was cut short still knows the address that did not answer.
		case r = <-done:
		case <-time.After(100 * time.Millisecond):
		}
	}
	if deadline, _ := ctx.Deadline(); r.state == "" || r.state.Bad() && !time.Now().Before(deadline) {
		return late.at(r.address), before
	}
	return r, v.notes
}

// shown masks before it cuts, because half a secret would get past the mask.
func (s *Set) shown(text string) string {
	text = s.deps.Masker.Mask(ansi.Strip(text))
	return clip.Line(text, detailWidth)
}

func (p *probe) record(r result, at time.Time, took time.Duration) {
	if r.state.Bad() != p.Last.State.Bad() || p.Last.State == task.Off {
		p.Streak = 0
	}
	p.Streak++
	if r.state.Bad() && p.Streak == 1 && !p.Open {
		p.BadSince = at
	}
	last := &p.Last
	last.State, last.Short, last.Detail, last.At, last.Latency = r.state, r.short, r.detail, at, took
	last.Address = cmp.Or(r.address, last.Address)
	if r.state == task.Off {
		last.Latency, last.Address, last.History, p.Open = 0, "", nil, false
		return
	}
	// A new slice, since the old one has been handed out.
	kept := last.History[max(0, len(last.History)-historyLength+1):]
	last.History = slices.Concat(kept, []task.Sample{{State: r.state, Latency: took}})
}
