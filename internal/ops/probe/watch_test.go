package probe

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/task"
)

// watched is a Watch on synctest's clock, of probes whose checks the test supplies.
type watched struct {
	*Set
	stop func()
	news chan string
	seen atomic.Pointer[[]task.Probe]
}

func (p *project) watch(checks ...func(context.Context, *checkRun) result) *watched {
	w := &watched{Set: p.set(), news: make(chan string, 10)}
	for i, check := range checks {
		w.probes[i].check = check
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.Watch(ctx, func(all []task.Probe) { w.seen.Store(&all) }, func(i Incident) { w.news <- i.Title() })
	}()
	w.stop = func() { cancel(); <-done }
	synctest.Wait()
	return w
}

// after lets time pass, and returns the incidents meanwhile.
func (w *watched) after(d time.Duration) (news string) {
	time.Sleep(d)
	synctest.Wait()
	for len(w.news) > 0 {
		news += <-w.news + "."
	}
	return news
}

func (w *watched) shows(i int) task.Probe { return (*w.seen.Load())[i] }

// service counts its runs, and is down while broken is set.
type service struct {
	runs   atomic.Int32
	broken atomic.Bool
}

func (s *service) check(context.Context, *checkRun) result {
	if s.runs.Add(1); s.broken.Load() {
		return down("down", "broken")
	}
	return ok("up", "fine")
}

func TestIncidentIsAnnouncedOnceAcrossRestarts(t *testing.T) {
	p := newProject(t)
	p.probe("http", `"every": "10s"`)
	synctest.Test(t, func(t *testing.T) {
		var s service
		w := p.watch(s.check)
		// Each character is a result; a | is a restart, whose first result follows it.
		for _, c := range []struct{ results, want string }{
			{"xx.xx.xx", ""}, {"x", "it is down."}, {"xxx|xxx.x.", ""}, {"|.", "it recovered after 1m."}, {"...", ""},
		} {
			news, restart := "", false
			for _, mark := range c.results {
				if s.broken.Store(mark == 'x'); restart {
					w.stop()
					w = p.watch(s.check)
					news += w.after(0)
				} else if mark != '|' {
					news += w.after(10 * time.Second)
				}
				restart = mark == '|'
			}
			if news != c.want {
				t.Errorf("%s: got %q, want %q", c.results, news, c.want)
			}
		}
		w.stop()
		if got := len(w.shows(0).History); got != int(s.runs.Load()) {
			t.Errorf("%d samples of %d runs", got, s.runs.Load())
		}
	})
}

func TestOneRunBesideAWatchLeavesItsIncidentAlone(t *testing.T) {
	p := newProject(t)
	p.probe("http", `"every": "10s"`)
	synctest.Test(t, func(t *testing.T) {
		var s service
		s.broken.Store(true)
		once := p.set() // It starts before the incident opens, and ends after.
		once.probes[0].check = s.check
		w := p.watch(s.check)
		news := w.after(time.Minute)
		w.stop()
		w.after(time.Second)
		once.RunAll(t.Context())

		w = p.watch(s.check)
		defer w.stop()
		news += w.after(time.Minute)
		s.broken.Store(false)
		if news += w.after(time.Minute); news != "it is down.it recovered after 2m." {
			t.Errorf("got %q", news)
		}
	})
}

func TestOneOffRunsDoNotCountTowardsAnIncident(t *testing.T) {
	p := newProject(t)
	p.probe("http", `"every": "10s"`)
	synctest.Test(t, func(t *testing.T) {
		var s service
		s.broken.Store(true)
		for range badToOpen {
			once := p.set()
			once.probes[0].check = s.check
			once.RunAll(t.Context())
			time.Sleep(time.Hour)
		}
		w := p.watch(s.check)
		defer w.stop()
		if early, news := w.after(10*time.Second), w.after(10*time.Second); early != "" || news != "it is down." {
			t.Errorf("got %q, then %q", early, news)
		}
	})
}

func TestDatabaseIsLeftToSleep(t *testing.T) {
	p := newProject(t)
	p.probe("postgres", "")
	synctest.Test(t, func(t *testing.T) {
		var s service
		visited := func(want int32, when string) {
			t.Helper()
			if got := s.runs.Load(); got != want {
				t.Errorf("%s: %d runs, want %d", when, got, want)
			}
		}
		w := p.watch(s.check)
		w.after(20 * time.Minute)
		killed := p.load(watchKey) // what a kill -9 would leave
		w.stop()
		p.stored.Store(watchKey, killed)
		w = p.watch(s.check)
		defer w.stop()
		w.after(9 * time.Minute)
		if visited(1, "after a restart"); w.shows(0).State != task.OK {
			t.Errorf("shows %+v", w.shows(0))
		}
		w.after(time.Minute)
		visited(2, "after half an hour")
		p.pass(8 * time.Hour)
		w.after(longestSleep)
		visited(3, "after the machine slept")
		p.pass(-24 * time.Hour)
		w.after(longestSleep)
		visited(4, "after the clock was set back")

		s.broken.Store(true)
		if w.RunNow("it") != nil || w.RunNow("other") == nil {
			t.Error("RunNow must know its probes")
		}
		if news := w.after(2 * confirmInterval); news != "it is down." {
			t.Errorf("got %q", news)
		}
		w.after(29 * time.Minute)
		visited(7, "once the incident is open")
	})
}

func TestHungProbeDelaysNoOther(t *testing.T) {
	p := newProject(t)
	p.write(config.FileName, `{"probes": [{"name": "hung", "kind": "disk", "timeout": "1m"}, {"name": "quick", "kind": "disk", "every": "1s"}]}`)
	synctest.Test(t, func(t *testing.T) {
		var hung, quick service
		release := make(chan struct{})
		w := p.watch(func(ctx context.Context, c *checkRun) result { r := hung.check(ctx, c); <-release; return r }, quick.check)
		defer w.stop()
		w.after(50 * time.Second)
		if first := w.shows(0); first.State != task.Unknown || !first.Running || quick.runs.Load() != 51 {
			t.Errorf("%d quick runs beside %+v", quick.runs.Load(), first)
		}
		if news := w.after(time.Hour); news != "hung is down." || w.shows(0).Detail != "no answer within 1m" || hung.runs.Load() != 1 {
			t.Errorf("got %q, %+v and %d runs", news, w.shows(0), hung.runs.Load())
		}
		if saves, samples := p.saves.Load(), len(w.shows(1).History); saves > 14 || samples != historyLength {
			t.Errorf("%d saves in an hour, and %d samples kept", saves, samples)
		}
		close(release)
		if news := w.after(2 * time.Minute); !strings.HasPrefix(news, "hung recovered") {
			t.Errorf("got %q", news)
		}
	})
}

func TestInterruptedRunShowsNoOldResult(t *testing.T) {
	p := newProject(t)
	p.probe("command", `"command": "true"`)
	p.want(task.OK, "")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if got := p.set().RunAll(ended)[0]; got.State != task.Unknown {
		t.Errorf("got %+v", got)
	}
}

func TestCycleTakesItsSlowestProbe(t *testing.T) {
	p := newProject(t)
	p.stored.Store(watchKey, []byte("{not JSON"))
	synctest.Test(t, func(t *testing.T) {
		s, started := p.set(), time.Now()
		for i, member := range s.probes {
			member.check = func(context.Context, *checkRun) result {
				time.Sleep(time.Duration(i) * 100 * time.Millisecond)
				return ok(fmt.Sprint(i), "")
			}
		}
		if all := s.RunAll(t.Context()); time.Since(started) != time.Second || all[10].Short != "10" {
			t.Errorf("took %s on the test's clock: %+v", time.Since(started), all)
		}
	})
}
