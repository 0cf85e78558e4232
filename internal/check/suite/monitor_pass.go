package suite

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/tree"
)

// State is what is known of a project's tests.
type State struct {
	Suites   []string
	Failures []Failure
	Passed   int
	// NoVerdict says why, for each suite that has none.
	NoVerdict []string
	// Whole means that every suite has been run whole once, or could not be. InCheckout is where the last pass ran.
	Whole, InCheckout bool
	Busy              bool
}

// Failure is a test that failed when it was last run, or that has both failed and passed.
type Failure struct {
	diagnostic.Diagnostic
	Standing Standing
	// Took is how long it took to run again, with the others of its pass.
	Took     time.Duration
	suite    string
	wasFlaky bool
}

// Standing is how far a failure can be believed.
type Standing uint8

const (
	Unconfirmed Standing = iota
	Confirmed
	Flaky        // it has passed too, on the same code
	LacksService // it could not reach something that the sandbox shuts out
)

func byPlace(a, b Failure) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) }

// results is what the passes so far have shown.
type results struct {
	suites            []string
	whole, inCheckout bool
	failures          map[string]Failure
	passed            map[string]string // the suite of each test that passed when it was last run
	everPassed        map[string]bool
	announced         int            // in this pass
	gaps              map[string]gap // by suite
}

// gap is a run that gave no verdict. Only one that covers as much closes it.
type gap struct {
	why string
	work
}

func newResults() results {
	return results{failures: map[string]Failure{}, passed: map[string]string{}, everPassed: map[string]bool{}, gaps: map[string]gap{}}
}

// WayOn ends each message about tests that the sandbox cannot run.
const WayOn = "`t` in the console, or --in-checkout, runs them in the checkout"

// pass runs some work, confirms the failures, and has them examined.
func (m *Monitor) pass(ctx context.Context, w work) {
	if m.Steady(ctx) != nil {
		return
	}
	started, files := time.Now(), m.index.Files()
	suites := m.Suites(files)
	m.change(func() {
		m.keepOnly(suites)
		m.announced = 0
	})
	m.OnChange()
	for _, s := range suites {
		own := w
		m.change(func() { own.changed = slices.Concat(w.changed, m.gaps[s.String()].changed) })
		result := m.runAlone(ctx, s, files, own, func(d diagnostic.Diagnostic) { m.announce(s.String(), d) })
		if ctx.Err() != nil {
			return
		}
		m.change(func() { m.takeIn(s.String(), own, result) })
		m.OnChange()
	}
	for _, s := range suites {
		m.confirm(ctx, s, files, w.inCheckout)
	}
	if ctx.Err() != nil {
		return
	}
	m.change(func() {
		if m.inCheckout = w.inCheckout; w.whole {
			m.whole, m.wholeTook = true, time.Since(started)
		}
	})
	m.Examine(ctx, m.State())
}

// announce shows a failure while the rest of its run goes on.
func (m *Monitor) announce(suite string, d diagnostic.Diagnostic) {
	const most = 3 // one cause may fail thousands
	m.mu.Lock()
	_, known := m.failures[d.ID]
	_, needsService := NeedsService(d)
	isNews := !known && !needsService && m.announced < most
	if isNews {
		m.failures[d.ID] = Failure{Diagnostic: d, suite: suite}
		m.announced++
	}
	m.mu.Unlock()
	if isNews {
		m.OnChange()
	}
}

// runAlone runs one suite on the working tree as it is.
func (m *Monitor) runAlone(ctx context.Context, s toolchain.Suite, files []string, w work, onFailure func(diagnostic.Diagnostic)) Result {
	r := Request{Dir: tree.Dir(m.Root), Exec: shell.Run, Files: files, Timeout: m.Timeout, OnFailure: onFailure}
	if !w.whole {
		r.Select.Changed = w.changed
	}
	if !w.inCheckout && s.Missing == "" {
		if err := m.Sandbox.Unusable(ctx); err != nil {
			return Result{Ran: true, NoVerdict: fmt.Sprintf("none was run, since %v; %s", err, WayOn)}
		}
		release, err := m.Sandbox.Hold(ctx)
		if err != nil {
			return Result{Ran: true, NoVerdict: err.Error()}
		}
		defer release()
		r.Dir, r.Exec = tree.Dir(m.Sandbox.Root()), m.Sandbox.Run
	}
	result := Run(ctx, s, r)
	if result.TimedOut && result.NoVerdict == "" { // To confirm it, and to try each fix, would take as long again.
		hung := result.Failures[len(result.Failures)-1]
		result.NoVerdict = fmt.Sprintf("%s was stopped after %s, in %q: mend that test, or raise gates.timeout", s, m.Timeout, hung.Test)
	}
	return result
}

// keepOnly forgets the suites that the project no longer has.
func (r *results) keepOnly(suites []toolchain.Suite) {
	r.suites = nil
	for _, s := range suites {
		r.suites = append(r.suites, s.String())
	}
	r.forget(func(suite string) bool { return !slices.Contains(r.suites, suite) })
}

func (r *results) forget(gone func(suite string) bool) {
	maps.DeleteFunc(r.failures, func(_ string, f Failure) bool { return gone(f.suite) })
	maps.DeleteFunc(r.passed, func(_, suite string) bool { return gone(suite) })
	maps.DeleteFunc(r.gaps, func(suite string, _ gap) bool { return gone(suite) })
}

// takeIn replaces what was known of the tests that a run covered.
func (r *results) takeIn(suite string, w work, result Result) {
	was, open := maps.Clone(r.failures), r.gaps[suite]
	if w.whole || result.NoVerdict != "" && r.inCheckout { // what ran in the checkout is out of date
		r.forget(func(name string) bool { return name == suite })
	}
	switch {
	case result.NoVerdict != "":
		maps.DeleteFunc(r.failures, func(_ string, f Failure) bool { return f.suite == suite && f.Standing == Unconfirmed })
		r.gaps[suite] = gap{result.NoVerdict, work{changed: w.changed, whole: w.whole || open.whole}}
		return
	case !open.whole:
		delete(r.gaps, suite)
	}
	maps.DeleteFunc(r.failures, func(_ string, f Failure) bool {
		return f.suite == suite && (slices.Contains(result.Files, f.File) || slices.Contains(w.changed, f.File))
	})
	for _, id := range result.Loaded {
		r.everPassed[id] = true
		delete(r.failures, id)
	}
	for _, id := range result.Passed {
		r.passed[id], r.everPassed[id] = suite, true
		if delete(r.failures, id); was[id].Standing == Flaky && !slices.Contains(w.changed, was[id].File) {
			r.failures[id] = was[id] // one pass does not clear it
		}
	}
	for _, d := range result.Failures {
		f := Failure{Diagnostic: d, suite: suite}
		if _, needs := NeedsService(d); needs && !w.inCheckout {
			f.Standing = LacksService
		} else if old := was[d.ID]; old.Standing == Confirmed {
			f.Standing, f.Took = old.Standing, old.Took
		} else {
			f.wasFlaky = old.Standing == Flaky || old.wasFlaky
		}
		r.failures[d.ID] = f
		delete(r.passed, d.ID)
	}
}

// confirm runs the files of a suite's new failures again: once, or more while that is cheap or one is known to be flaky.
func (m *Monitor) confirm(ctx context.Context, s toolchain.Suite, files []string, inCheckout bool) {
	const cheap, usualRuns, mostRuns = 2 * time.Second, 3, 6
	started := time.Now()
	for run := 1; ; run++ {
		doubted := slices.DeleteFunc(m.State().Failures, func(f Failure) bool { return f.suite != s.String() || f.Standing != Unconfirmed })
		if len(doubted) == 0 {
			return
		}
		w, began := work{inCheckout: inCheckout}, time.Now()
		for _, f := range doubted {
			w.changed, w.whole = append(w.changed, f.File), w.whole || f.File == ""
		}
		w.changed = slices.Compact(w.changed)
		result := m.runAlone(ctx, s, files, w, nil)
		if ctx.Err() != nil {
			return
		}
		enough := run >= usualRuns || time.Since(started) > cheap
		m.change(func() {
			for _, f := range doubted {
				if f.Took = time.Since(began); result.Passes(f.ID) {
					f.Standing = Flaky
				} else if enough && !f.wasFlaky || run == mostRuns {
					f.Standing = Confirmed
				}
				m.failures[f.ID] = f
			}
		})
	}
}
