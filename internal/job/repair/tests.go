package repair

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check"
	"mechanic/internal/check/suite"
	"mechanic/internal/lang/toolchain"
)

// Tests turns the project's failing tests into tasks, one for each cause.
type Tests struct {
	monitored
	monitor *suite.Monitor
	// sandbox is where candidates are tried. The monitor has its own, so that they do not hold up a save's tests.
	sandbox check.Sandbox

	// examining is held while failures are examined, which runs tests.
	examining sync.Mutex
	ages      *testAges
	problems  []*testProblem
	examined  bool
	// undescribed counts the problems that were past the limit when the failures were last examined.
	undescribed int
}

// NewTests returns the job. It runs nothing until Follow or Prepare is called.
func NewTests(p Project, deps MonitoredDeps, own, shared check.Sandbox) *Tests {
	const quiet = 30 * time.Second
	j := &Tests{sandbox: shared}
	j.init(p, deps)
	j.monitor = suite.NewMonitor(suite.Options{
		Root: p.Config.Root, Files: deps.Files.List, Suites: j.suites, Sandbox: own, Timeout: p.Config.Gates.Timeout.Duration, Quiet: quiet,
		Steady: func(ctx context.Context) error { return j.Steady(ctx) }, OnChange: func() { j.OnChange() }, Examine: j.examine,
	})
	return j
}

func (j *Tests) suites(files []string) []toolchain.Suite {
	suites := j.project(files).Suites(j.Command)
	for i := range suites {
		if j.Untrusted != nil {
			suites[i].Missing = j.Untrusted.Error()
		}
	}
	return suites
}

// Close stops any run.
func (j *Tests) Close() { j.monitor.Close() }

// Follow implements Monitored.
func (j *Tests) Follow(ctx context.Context) error {
	changed, err := j.monitor.Follow(ctx)
	j.lastPass.touch(changed)
	return err
}

// Touch implements Monitored.
func (j *Tests) Touch(paths []string) {
	j.lastPass.touch(paths)
	j.monitor.Touch(paths)
}

// NoticeInstalls implements Monitored.
func (j *Tests) NoticeInstalls() { j.monitor.NoticeInstalls() }

// Restart has the whole suite run again.
func (j *Tests) Restart() { j.monitor.RunAll(false) }

// RunInCheckout has the whole suite run outside the sandbox, once. Only a person may ask for that.
func (j *Tests) RunInCheckout() { j.monitor.RunAll(true) }

// Wait implements Monitored.
func (j *Tests) Wait(ctx context.Context) error { return j.monitor.Wait(ctx) }

// Prepare implements engine.Preparer: it waits for a verdict on the files as they are now.
func (j *Tests) Prepare(ctx context.Context) error {
	if !j.Watched() {
		defer j.monitor.Rest()
	}
	if err := j.Follow(ctx); err != nil {
		return err
	}
	if err := j.Wait(ctx); err != nil {
		return err
	}
	j.examine(ctx, j.monitor.State()) // old failures may be wanted now
	return context.Cause(ctx)
}

// PrepareTouched implements Monitored. Beside a run of the tests, a look at each file costs nothing.
func (j *Tests) PrepareTouched(ctx context.Context) error { return j.Prepare(ctx) }

// Status sorts the failures into new and old. Those whose age is not known yet are neither.
func (j *Tests) Status() Status {
	state := j.monitor.State()
	s := Status{Tools: state.Suites, NoVerdict: state.NoVerdict, Busy: state.Busy || !state.Whole, Passed: state.Passed}
	var flaky, unsure []string
	services := map[string]int{}
	for _, f := range state.Failures {
		old, known := j.isOld(f.ID)
		switch {
		case f.Standing == suite.LacksService:
			address, _ := suite.NeedsService(f.Diagnostic)
			services[cmp.Or(address, "a service")]++
		case f.Standing == suite.Flaky:
			flaky = append(flaky, f.Test)
		case !known:
		case old:
			s.Old = append(s.Old, f.Diagnostic)
		default:
			s.New = append(s.New, f.Diagnostic)
			if state.Busy && !j.hasTask(f.ID) {
				unsure = append(unsure, f.Title)
			}
		}
	}
	if len(services) > 0 {
		tests := 0
		for _, n := range services {
			tests += n
		}
		s.NoVerdict = append(s.NoVerdict, fmt.Sprintf("%s %s, which the sandbox shuts out; %s",
			english.Plural(tests, "test needs", "tests need"), someOf(slices.Sorted(maps.Keys(services))), suite.WayOn))
	}
	if unsure != nil {
		s.Notes = append(s.Notes, "failing, and being looked into: "+someOf(unsure))
	}
	if s.Flaky = len(flaky); flaky != nil {
		s.Notes = append(s.Notes, "flaky, having both failed and passed on the same code: "+someOf(flaky))
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	s.LeftOut, s.Unparsed = j.leftOut, j.unparsed
	return s
}

func someOf(names []string) string {
	const shown = 3
	if len(names) > shown {
		names = append(names[:shown:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	return strings.Join(names, ", ")
}
