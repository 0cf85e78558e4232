package analysis

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

const (
	// batchTime is how long a question about many files should take, so that a save never waits long behind one.
	batchTime = 400 * time.Millisecond
	// A batch's size follows the tool's speed, within these bounds.
	smallestBatch, largestBatch = 8, 1024
	// mostFailures in a row stop a tool. Each later save gives it one more try, after a rest.
	mostFailures = 3
	// quietTime is how long after a save the importers are checked. The saved file's errors get to the screen meanwhile.
	quietTime = 150 * time.Millisecond
)

// idleTime is how long a tool with nothing to do keeps its memory. Tests shorten it.
var idleTime = 15 * time.Minute

// A file's urgency orders the queue.
type urgency uint8

const (
	saved urgency = iota
	nearby
	distant
)

// worker runs one tool. Its goroutine works through the queue, and gives way to any direct question.
type worker struct {
	monitor *Monitor
	tool    toolchain.Tool
	ctx     context.Context
	stop    context.CancelFunc
	wake    chan struct{}
	configs string // the text of the tool's config files

	// turn is held by whoever talks to the analyzer, which is nil while it is not running.
	turn     *semaphore.Weighted
	analyzer Analyzer

	mu        sync.Mutex
	untold    []string // changes that the analyzer has yet to hear of
	queue     map[string]urgency
	unlinked  []string        // changes whose importers have yet to be queued
	unchecked map[string]bool // saved files that have no verdict yet
	lastSave  time.Time
	interrupt context.CancelFunc // ends the batch in progress
	checking  bool
	batchSize int
	fastest   time.Duration // of the full batches
	idle      chan struct{} // closed while there is nothing to do
	found     map[string][]diagnostic.Diagnostic
	unjudged  Unjudged
	started   bool // every file has been queued
	complete  bool
	failures  int
	restUntil time.Time
	err       error
}

func (m *Monitor) newWorker(tool toolchain.Tool) *worker {
	w := &worker{
		monitor: m, tool: tool, wake: make(chan struct{}, 1), turn: semaphore.NewWeighted(1), interrupt: func() {}, batchSize: smallestBatch,
		queue: map[string]urgency{}, unchecked: map[string]bool{}, found: map[string][]diagnostic.Diagnostic{}, idle: make(chan struct{}),
		unjudged: Unjudged{},
	}
	w.ctx, w.stop = context.WithCancel(m.ctx)
	for _, file := range m.index.Files() {
		if tool.IsConfig(file) {
			w.configs += string(m.index.read(file))
		}
	}
	close(w.idle)
	m.running.Go(w.run)
	return w
}

// readsSettings reports whether a file is among the tool's settings, or one that they extend or import.
// A type checker's config names source files too, which are no settings.
func (w *worker) readsSettings(file string) bool {
	named := slices.ContainsFunc([]string{path.Base(file) + `"`, path.Base(file) + "'", stemOf(file) + `"`, stemOf(file) + "'"}, func(end string) bool {
		return stemOf(file) != "" && strings.Contains(w.configs, "/"+end)
	})
	return w.tool.ReadsSettings(file) || named && (w.tool.Check == toolchain.Lint || !w.tool.Covers(file))
}

// touch queues what some changes call for. The first time that the monitor is following, that is every file.
func (w *worker) touch(changed []string) {
	m := w.monitor
	relevant := slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return !w.tool.Covers(path) && !importable(path) })
	if len(w.tool.Extensions) == 0 { // a command may write a log or a cache of its own
		relevant = slices.DeleteFunc(relevant, func(path string) bool { return lang.Of(path) == lang.None })
	}
	own := m.owned(w, relevant)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.untold = append(w.untold, relevant...)
	following := m.following.Load()
	switch {
	case !w.started && following:
		w.started = true
		w.enqueue(m.owned(w, m.index.Files()), distant)
	case w.started && (len(own) > 0 || len(relevant) > 0 && w.tool.Scope != toolchain.OwnFile):
		w.enqueue(own, saved)
		for _, file := range own {
			w.unchecked[file] = true
		}
		w.unlinked, w.lastSave = append(w.unlinked, relevant...), time.Now()
		w.failures = min(w.failures, mostFailures-1) // the cause may have been in the code
		w.interrupt()
	case len(changed) > 0:
		return
	}
	if following {
		w.resume()
	}
}

// importable reports whether code may import a file that is not code.
func importable(path string) bool { return strings.HasSuffix(path, ".json") }

func (w *worker) enqueue(files []string, u urgency) {
	for _, file := range files {
		if queued, ok := w.queue[file]; !ok || u < queued {
			w.queue[file] = u
		}
	}
}

// resume wakes the goroutine. The caller holds mu.
func (w *worker) resume() {
	select {
	case <-w.idle:
		w.idle = make(chan struct{})
	default:
	}
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// forgive gives a tool that has been given up on another start.
func (w *worker) forgive() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Now().Before(w.restUntil) {
		w.restUntil = time.Time{}
		w.interrupt()
	}
	if w.failures >= mostFailures {
		w.failures = 0
		w.resume()
	}
}

func (w *worker) whenIdle() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.idle
}

func (w *worker) result() Result {
	w.mu.Lock()
	defer w.mu.Unlock()
	r := Result{Tool: w.tool, Complete: w.complete, Busy: w.busy(), Err: w.err, Unchecked: slices.Collect(maps.Keys(w.unchecked)), Unjudged: maps.Clone(w.unjudged)}
	for _, file := range slices.Sorted(maps.Keys(w.found)) {
		r.Diagnostics = append(r.Diagnostics, w.found[file]...)
	}
	return r
}

func (w *worker) run() {
	defer w.shutDown()
	for {
		select {
		case <-w.wake:
			w.drain()
		case <-time.After(idleTime):
			w.shutDown()
		case <-w.ctx.Done():
			return
		}
	}
}

// drain works until the queue is empty, or the tool has been given up on.
func (w *worker) drain() {
	for w.ctx.Err() == nil {
		w.queueImporters()
		ctx, cancel := context.WithCancel(w.ctx)
		if batch, u := w.nextBatch(cancel); len(batch) > 0 {
			w.check(ctx, batch, u)
		}
		cancel()
		if w.ctx.Err() == nil {
			w.monitor.OnResult(w.ctx, w.result())
		}
		if w.rest() {
			return
		}
	}
}

// busy reports whether there is work to do. The caller holds mu.
func (w *worker) busy() bool {
	return w.checking || len(w.queue)+len(w.unlinked) > 0 && w.failures < mostFailures
}

// rest marks the worker idle if it has nothing left to do.
func (w *worker) rest() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.busy() {
		return false
	}
	select {
	case <-w.idle:
	default:
		close(w.idle)
	}
	return true
}

// queueImporters queues the files that the changes may affect, once the saved files themselves have been checked.
func (w *worker) queueImporters() {
	w.mu.Lock()
	changed := w.unlinked
	urgent := w.tool.Scope != toolchain.Whole && slices.Contains(slices.Collect(maps.Values(w.queue)), saved)
	w.mu.Unlock()
	if len(changed) == 0 || urgent {
		return
	}
	m := w.monitor
	var near, far []string
	switch w.tool.Scope {
	case toolchain.Importers:
		near, far = m.index.importers(changed)
	case toolchain.Whole:
		near = m.index.Files()
	}
	near, far = m.owned(w, near), m.owned(w, far)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unlinked = w.unlinked[len(changed):]
	w.enqueue(near, nearby)
	w.enqueue(far, distant)
	if w.tool.Scope == toolchain.Importers { // in case the imports that caused an error were not understood
		w.enqueue(slices.Collect(maps.Keys(w.found)), distant)
	}
}

// nextBatch takes the most urgent files out of the queue.
func (w *worker) nextBatch(interrupt context.CancelFunc) (batch []string, most urgency) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.interrupt = interrupt
	if len(w.queue) == 0 || w.failures >= mostFailures {
		w.complete = w.complete || w.started && len(w.queue) == 0
		return nil, 0
	}
	batch, most = slices.Sorted(maps.Keys(w.queue)), slices.Min(slices.Collect(maps.Values(w.queue)))
	if w.tool.Scope != toolchain.Whole {
		batch = slices.DeleteFunc(batch, func(file string) bool { return w.queue[file] != most })
		batch = batch[:min(len(batch), w.batchSize)]
	}
	for _, file := range batch {
		delete(w.queue, file)
	}
	w.checking = true
	return batch, most
}

// check asks about a batch and records the answer. With no answer, the batch goes back in the queue.
func (w *worker) check(ctx context.Context, batch []string, u urgency) {
	var found []diagnostic.Diagnostic
	err := w.awaitTurn(ctx, u)
	started := time.Now()
	if err == nil {
		// A linter is not interrupted: ESLint can only be killed, and takes seconds to load again.
		if w.tool.Check == toolchain.Lint && w.tool.Scope != toolchain.Whole {
			ctx = w.ctx
		}
		found, err = w.diagnose(ctx, w.ask, batch, nil)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.checking = false
	unjudged, partly := errors.AsType[Unjudged](err)
	switch {
	case ctx.Err() != nil:
		w.enqueue(batch, u)
		return
	case err != nil && !partly:
		w.enqueue(batch, u)
		w.err, w.failures = err, w.failures+1
		if w.failures >= mostFailures { // so that one which hangs takes at most a tenth of the time
			w.restUntil = time.Now().Add(9 * time.Since(started))
		}
		return
	case w.tool.Scope == toolchain.Whole:
		clear(w.found)
	}
	for _, file := range batch {
		delete(w.found, file)
		delete(w.unjudged, file)
		if _, again := w.queue[file]; !again {
			delete(w.unchecked, file)
		}
	}
	maps.Copy(w.unjudged, unjudged)
	for _, d := range found {
		w.found[d.File] = append(w.found[d.File], d)
	}
	w.err, w.failures, w.complete = nil, 0, w.complete || len(w.queue) == 0
	if len(batch) == w.batchSize {
		w.resizeBatch(time.Since(started))
	}
}

// resizeBatch halves a batch that took too long, and otherwise doubles it. A tool that is slow
// to start gains nothing from small ones, so the time of its fastest batch is not counted.
func (w *worker) resizeBatch(took time.Duration) {
	w.fastest = min(cmp.Or(w.fastest, took), took)
	if took-w.fastest > batchTime {
		w.batchSize = max(w.batchSize/2, smallestBatch)
	} else {
		w.batchSize = min(w.batchSize*2, largestBatch)
	}
}

// awaitTurn waits until the tree is steady and, before files that were not saved, until saves have paused.
func (w *worker) awaitTurn(ctx context.Context, u urgency) error {
	w.mu.Lock()
	wait := time.Until(w.restUntil)
	if u != saved {
		wait = max(wait, time.Until(w.lastSave.Add(quietTime)))
	}
	w.mu.Unlock()
	if wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return cmp.Or(ctx.Err(), w.monitor.Steady(ctx))
}
