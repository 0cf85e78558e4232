package suite

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/check/analysis"
	"mechanic/internal/lang"
	"mechanic/internal/lang/toolchain"
)

// Options say what a Monitor follows.
type Options struct {
	Root  string
	Files func(context.Context) ([]string, error)
	// Suites finds the project's. It is asked before each pass.
	Suites  func(files []string) []toolchain.Suite
	Sandbox check.Sandbox
	Timeout time.Duration
	// Quiet is how long after the last save the whole suite runs.
	Quiet time.Duration
	// Steady waits until the tree holds no unverified write, so that none is taken for the developer's.
	Steady func(context.Context) error
	// Examine is given the state at the end of each pass. A newer save cancels it, as it does a run.
	Examine func(context.Context, State)
	// OnChange is told whenever the state may have changed.
	OnChange func()
}

// Monitor keeps the results of a project's tests up to date with its files. It runs nothing until it is first asked.
type Monitor struct {
	Options
	index   *analysis.Index
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	begin   sync.Once
	started atomic.Bool
	wake    chan struct{}

	mu        sync.Mutex
	following bool
	waiters   int  // who keep the passes going, even after a Rest
	due       work // what the next pass is to do
	current   work // what the running one does
	// wholeAt is when the whole suite is to run, since imports do not show all that a save can affect. It may be zero.
	wholeAt   time.Time
	wholeTook time.Duration
	// installed identifies the packages in the suites' folders, as they were when the last whole run began.
	installed string
	folders   []string
	saved     map[string]time.Time // when each file last changed
	cancel    context.CancelFunc   // of the pass that is running, or nil
	idle      chan struct{}        // closed when no pass is running or due
	results
}

// work is what a pass runs.
type work struct {
	changed           []string
	whole, inCheckout bool
	// restarted means that a save has cut it short in the checkout already. No other may, since there the tests' own writes look like saves.
	restarted bool
}

func (w work) any() bool { return w.whole || len(w.changed) > 0 }

// NewMonitor returns a monitor that the caller must Close.
func NewMonitor(options Options) *Monitor {
	m := &Monitor{
		Options: options, index: analysis.NewIndex(options.Root), wake: make(chan struct{}, 1), idle: make(chan struct{}),
		due: work{whole: true}, saved: map[string]time.Time{}, results: newResults(),
	}
	m.ctx, m.stop = context.WithCancel(context.Background())
	return m
}

// Close stops any run.
func (m *Monitor) Close() {
	m.begin.Do(func() {})
	m.stop()
	m.running.Wait()
}

// Follow takes in any change that Touch was not told of, and returns those files. From then on it keeps up with saves.
func (m *Monitor) Follow(ctx context.Context) (changed []string, err error) {
	files, err := m.Files(ctx)
	if err != nil {
		return nil, err
	}
	changed = m.index.Sync(files)
	m.started.Store(true)
	m.change(func() {
		m.following = true
		m.note(changed)
	})
	m.begin.Do(func() { m.running.Go(m.loop) })
	return changed, nil
}

// Rest has saves only pile up, until the next Follow.
func (m *Monitor) Rest() { m.change(func() { m.following = false }) }

// Touch takes in files that have been saved, created or deleted. Before the first Follow it does nothing.
func (m *Monitor) Touch(paths []string) {
	if !m.started.Load() {
		return
	}
	if changed, _ := m.index.Update(paths); len(changed) > 0 {
		m.change(func() { m.note(changed) })
	}
}

// RunAll asks for the whole suite. It is run in the checkout only for a person who has asked for that.
func (m *Monitor) RunAll(inCheckout bool) {
	m.change(func() {
		if m.due.whole = true; inCheckout {
			m.due.inCheckout = true
			m.interrupt()
		}
	})
}

// RunRest asks now for the whole run that would follow the latest saves once they had stopped.
func (m *Monitor) RunRest() {
	m.change(func() { m.due.whole = m.due.whole || !m.wholeAt.IsZero() })
}

// NoticeInstalls asks for the whole suite if packages have been installed since it last ran. It costs a few stats.
func (m *Monitor) NoticeInstalls() {
	m.mu.Lock()
	folders, was := m.folders, m.installed
	m.mu.Unlock()
	if folders != nil && toolchain.In(m.Root).Installed(folders) != was {
		m.RunAll(false)
	}
}

// note queues the tests of some changed files. The caller holds mu.
func (m *Monitor) note(changed []string) {
	for _, path := range changed {
		// A file that some program keeps rewriting, such as a log, would keep the tests running and never let them finish.
		churns := lang.Of(path).Kind != lang.Program && time.Since(m.saved[path]) < m.Quiet
		if m.saved[path] = time.Now(); isProse(path) {
			continue
		}
		if !churns || m.wholeAt.IsZero() {
			m.wholeAt = time.Now().Add(max(m.Quiet, 4*m.wholeTook))
		}
		if !churns {
			m.due.changed = append(m.due.changed, path)
			m.interrupt()
		}
	}
}

func (m *Monitor) interrupt() {
	if m.cancel != nil && !m.current.restarted {
		m.cancel()
	}
}

// change alters the monitor, and then has its loop and its waiters look again.
func (m *Monitor) change(alter func()) {
	m.mu.Lock()
	alter()
	select {
	case <-m.idle:
		if m.busy() {
			m.idle = make(chan struct{})
		}
	default:
		if !m.busy() {
			close(m.idle)
		}
	}
	m.mu.Unlock()
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *Monitor) busy() bool { return m.cancel != nil || m.due.any() }

// Wait returns once the whole suite has been run, and every save since has had its verdict or cannot have one. Call Follow first.
func (m *Monitor) Wait(ctx context.Context) error {
	m.change(func() { m.waiters++ })
	defer m.change(func() { m.waiters-- })
	for {
		var idle chan struct{}
		m.change(func() { m.due.whole = m.due.whole || !m.whole && !m.busy() }) // a save cut it short
		m.mu.Lock()
		if m.busy() {
			idle = m.idle
		}
		m.mu.Unlock()
		if idle == nil {
			return nil
		}
		select {
		case <-idle:
		case <-m.ctx.Done():
			return errors.New("the tests were stopped")
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (m *Monitor) loop() {
	for m.ctx.Err() == nil {
		ctx, cancel := context.WithCancel(m.ctx)
		w, later := m.take(cancel)
		if !w.any() {
			select {
			case <-m.wake:
			case <-later:
			case <-ctx.Done():
			}
			cancel()
			continue
		}
		m.pass(ctx, w)
		m.change(func() {
			m.cancel = nil
			if ctx.Err() == nil {
				return
			}
			m.due.changed = append(m.due.changed, w.changed...)
			if w.inCheckout { // Any other whole run that was cut short waits for quiet.
				m.due.whole, m.due.inCheckout, m.due.restarted = true, true, true
			}
		})
		cancel()
		m.OnChange()
	}
}

// take returns the work that is due, or else a channel that says when some will be.
func (m *Monitor) take(cancel context.CancelFunc) (w work, later <-chan time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case !m.following && m.waiters == 0, !m.due.any() && m.wholeAt.IsZero():
		return w, nil
	case !m.due.any() && time.Now().Before(m.wholeAt):
		return w, time.After(time.Until(m.wholeAt))
	case !m.due.any():
		m.due.whole, m.idle = true, make(chan struct{})
	}
	w, m.current, m.due, m.cancel = m.due, m.due, work{}, cancel
	if w.changed = slices.Compact(slices.Sorted(slices.Values(w.changed))); w.whole {
		m.wholeAt = time.Time{}
	}
	return w, nil
}

// HasUntested reports whether a file has been saved since the running pass began.
func (m *Monitor) HasUntested() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.due.changed) > 0
}

// SourceFiles lists the files as they were last seen.
func (m *Monitor) SourceFiles() []string { return m.index.Files() }
