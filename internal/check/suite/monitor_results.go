package suite

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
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
	WholeTook         time.Duration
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
	// outdated means that it was seen once, by a pass that a save then cut short.
	outdated bool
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

// beginPass forgets the suites that the project no longer has, and marks the failures that the last pass left unconfirmed.
func (r *results) beginPass(suites []toolchain.Suite) {
	r.suites, r.announced = nil, 0
	for _, s := range suites {
		r.suites = append(r.suites, s.String())
	}
	r.forget(func(suite string) bool { return !slices.Contains(r.suites, suite) })
	for id, f := range r.failures {
		f.outdated = f.Standing == Unconfirmed
		r.failures[id] = f
	}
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

// State returns what is known now.
func (m *Monitor) State() State {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := State{Suites: m.suites, Whole: m.whole, WholeTook: m.wholeTook, InCheckout: m.inCheckout, Busy: m.busy(), Passed: len(m.passed)}
	for _, id := range slices.Sorted(maps.Keys(m.failures)) {
		s.Failures = append(s.Failures, m.failures[id])
	}
	slices.SortStableFunc(s.Failures, byPlace)
	for _, name := range slices.Sorted(maps.Keys(m.gaps)) {
		s.NoVerdict = append(s.NoVerdict, m.gaps[name].why)
	}
	s.NoVerdict = slices.Compact(s.NoVerdict)
	return s
}

// HasPassed reports whether a test has been seen to pass.
func (m *Monitor) HasPassed(id string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.everPassed[id]
}
