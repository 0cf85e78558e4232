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

// checkRun is one run of one probe. It is the check's own copy, so a check that
// returns after its timeout changes nothing.
type checkRun struct {
	config.Probe
	Deps
	config *config.Config
	now    time.Time
	asked  bool  // by the user, so caches are bypassed
	trend  trend // from the last run; the check updates it
}

// listed reports whether the config names this probe. If the service does not exist,
// a listed probe is down, and a default or optional one is off.
func (c *checkRun) listed() bool { return c.config.Probes != nil && !c.Optional }

// run runs p's check and records its result, unless ctx ends first.
func (s *Set) run(ctx context.Context, p *probe, now time.Time, asked bool) {
	s.mu.Lock()
	c := checkRun{Probe: p.settings, Deps: s.deps, config: s.config, now: now, asked: asked, trend: p.Trend}
	s.mu.Unlock()

	started := time.Now()
	r, seen := p.checkWithTimeout(ctx, c)
	took := time.Since(started)
	if ctx.Err() != nil {
		return
	}
	r.short, r.detail = s.displayText(r.short), s.displayText(r.detail)

	s.mu.Lock()
	defer s.mu.Unlock()
	p.Trend, p.stale = seen, false
	p.record(r, now, took)
}

// checkWithTimeout enforces the timeout even if the check ignores its context, as on a dead
// network disk. Such a check is not started again until it returns.
func (p *probe) checkWithTimeout(ctx context.Context, c checkRun) (result, trend) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	late, before := down("timeout", "no answer within %s", duration(p.timeout)), c.trend
	select {
	case p.inFlight <- struct{}{}:
	case <-ctx.Done():
		return late, before
	}
	done := make(chan result, 1)
	go func() {
		r := p.check(ctx, &c)
		<-p.inFlight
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
	return r, c.trend
}

// displayText masks before it cuts, because half a secret would get past the mask.
func (s *Set) displayText(text string) string {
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
	// A new slice, since the old one is shared with callers.
	kept := last.History[max(0, len(last.History)-historyLength+1):]
	last.History = slices.Concat(kept, []task.Sample{{State: r.state, Latency: took}})
}
