package probe

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"mechanic/internal/task"
)

const (
	// longestSleep is the longest wait before reading the clock again, since timers stop while the machine sleeps.
	longestSleep = 10 * time.Second
	// costlyInterval is the interval from which a run is assumed to cost something, such as waking a database.
	costlyInterval = 5 * time.Minute
	// confirmInterval is the longest interval while a change of health is being confirmed.
	confirmInterval = time.Minute
	saveEvery       = 5 * time.Minute
)

// Watch runs each probe on its own schedule until ctx ends. The callbacks are
// called from Watch's goroutine, so they must not wait for long.
func (s *Set) Watch(ctx context.Context, onChange func([]task.Probe), onIncident func(Incident)) {
	var running sync.WaitGroup
	finished := make(chan *probe, len(s.probes))
	s.forgetStale()
	defer s.save(watchKey)
	defer running.Wait()

	for saved, changed := s.now(), true; ctx.Err() == nil; {
		now := s.now()
		due, wait := s.takeDue(now)
		for p, asked := range due {
			running.Go(func() {
				s.run(ctx, p, now, asked)
				finished <- p
			})
		}
		if changed {
			onChange(s.Probes())
		}
		changed = false
		select {
		case <-ctx.Done():
		case <-s.wake:
			changed = true
		case <-time.After(wait):
		case p := <-finished:
			if ctx.Err() != nil { // it was cut short, and recorded nothing
				return
			}
			incidents, urgent := s.finish(p, finished)
			for _, incident := range incidents {
				onIncident(incident)
			}
			changed = true
			if urgent || s.now().Sub(saved).Abs() >= saveEvery {
				s.save(watchKey)
				saved = s.now()
			}
		}
	}
}

// RunNow has Watch run the named probe at once.
func (s *Set) RunNow(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.probes, func(p *probe) bool { return p.settings.Name == name })
	if i < 0 {
		return fmt.Errorf("no probe is called %q", name)
	}
	s.probes[i].asked = true
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return nil
}

// forgetStale keeps a result from before a restart only where it saves a costly run:
// it was good, and is not yet due. The others are unknown until they answer.
func (s *Set) forgetStale() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.probes {
		p.running, p.awaited = false, false
		p.stale = p.every < costlyInterval || p.Last.State != task.OK || p.dueIn(s.now()) <= 0
	}
}

// takeDue marks the probes that are due as running, and says which of them the user asked for.
func (s *Set) takeDue(now time.Time) (due map[*probe]bool, wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	due, wait = map[*probe]bool{}, longestSleep
	for _, p := range s.probes {
		if p.running {
			continue
		}
		if left := p.dueIn(now); left > 0 && !p.asked && !p.stale {
			wait = min(wait, left)
			continue
		}
		due[p], p.running, p.awaited, p.asked = p.asked, true, p.asked || p.stale, false
	}
	return due, wait
}

func (p *probe) dueIn(now time.Time) time.Duration {
	if now.Before(p.Last.At) { // the clock was set back
		return 0
	}
	// Confirm a change sooner: three results half an hour apart would delay the notification by an hour.
	if p.settings.Every.Duration == 0 && p.unannounced() {
		return p.Last.At.Add(min(p.every, confirmInterval)).Sub(now)
	}
	return p.Last.At.Add(p.every).Sub(now)
}

// finish ends the run of p and of any others that have finished. urgent means that the
// state must be saved now, or a restart would repeat a notification or a costly run.
func (s *Set) finish(p *probe, finished <-chan *probe) (incidents []Incident, urgent bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		p.running, p.awaited = false, false
		incident, announced := p.announce()
		if announced {
			incidents = append(incidents, incident)
		}
		urgent = urgent || announced || p.every >= costlyInterval && p.Last.State == task.OK
		select {
		case p = <-finished:
		default:
			return incidents, urgent
		}
	}
}

// One result proves little: a deploy or a wake from sleep often gives a single bad one.
const badToOpen, goodToClose = 3, 2

// Incident reports a probe that stayed bad, or its recovery.
type Incident struct {
	Probe     task.Probe
	Recovered bool
	Since     time.Time // of the first bad result
}

// Title is a one-line summary. Probe.Detail has the rest.
func (i Incident) Title() string {
	if i.Recovered {
		return fmt.Sprintf("%s recovered after %s", i.Probe.Name, roughAge(i.Probe.At.Sub(i.Since)))
	}
	return fmt.Sprintf("%s is %s", i.Probe.Name, i.Probe.State)
}

// unannounced reports whether the last result differs from what has been announced.
func (p *probe) unannounced() bool { return p.Last.State.Bad() != p.Open }

// announce opens or closes an incident, if the streak is long enough.
func (p *probe) announce() (Incident, bool) {
	if !p.unannounced() || p.Open && p.Streak < goodToClose || !p.Open && p.Streak < badToOpen {
		return Incident{}, false
	}
	p.Open = !p.Open
	return Incident{Probe: p.Last, Recovered: !p.Open, Since: p.BadSince}, true
}
