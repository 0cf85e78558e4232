// Package watch reports which of a project's files changed. It keeps a stamp of every file and reports only differences. The
// system's events only say where to check first, so a folder without events is slower, but never wrong.
package watch

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"mechanic/internal/tree/files"
)

// Options says what to watch.
type Options struct {
	Set files.Set
	// Also holds paths or globs that are watched though ignored, outside the Set or
	// not there yet. A symlink is followed, and reported by its own name.
	Also []string
	// AlsoNow, if set, adds to Also. It is asked at each poll, and a file that it names for the first time is reported.
	AlsoNow func() []string
	// Budget is the most that watches may cost: one for each folder and, on macOS,
	// one more for each entry in it. Zero derives it from the system's limits.
	Budget int
}

// Batch is the files made, changed or removed since the last one. It is empty only during CatchUp.
type Batch struct {
	Paths []string // Sorted, and in the form that pathname.Rel gives.
	All   bool     // Events were lost or the ignore rules changed: look at everything.
}

// Status counts the project's folders by how their changes are noticed.
type Status struct {
	Watched, Polled int
}

// Watcher follows a project until the context it was started with ends.
type Watcher struct {
	changes  chan Batch
	catchUps chan chan struct{}
	stopped  chan struct{}
	status   atomic.Pointer[Status]

	// The rest belongs to run.
	tree      *tree
	extras    *extras
	notifier  *notifier
	hints     hints
	debouncer debouncer
	all       bool // The next batch has All set.

	pollEvery time.Duration
}

// Start records the files as they are. Every change after it returns is reported.
func Start(ctx context.Context, opts Options) (*Watcher, error) {
	w, err := prepare(opts)
	if err != nil {
		return nil, err
	}
	go w.run(ctx)
	return w, nil
}

func prepare(opts Options) (*Watcher, error) {
	if err := opts.Set.Validate(); err != nil {
		return nil, err
	}
	extras, err := newExtras(opts.Set.Root, opts.Also, opts.AlsoNow)
	if err != nil {
		return nil, err
	}
	w := &Watcher{changes: make(chan Batch), hints: hints{}, tree: newTree(opts.Set), extras: extras, notifier: newNotifier(opts.Budget), pollEvery: pollEvery}
	w.catchUps, w.stopped = make(chan chan struct{}), make(chan struct{})
	w.publishStatus(w.notifier.choose(w.candidates()))
	return w, nil
}

// Changes delivers batches, merged while nobody takes them. It is closed when the watcher has stopped.
func (w *Watcher) Changes() <-chan Batch { return w.changes }

// Status may be called from any goroutine.
func (w *Watcher) Status() Status { return *w.status.Load() }

// CatchUp checks the stamp of every file, whatever events have said, and waits for no save to settle. It returns
// true once the one reader of Changes has dealt with every change so far, and false if ctx or the watcher ends first.
func (w *Watcher) CatchUp(ctx context.Context) bool {
	done := make(chan struct{})
	for ask := w.catchUps; ; ask = nil {
		select {
		case ask <- done:
		case <-done:
			return true
		case <-w.stopped:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

func (w *Watcher) catchUp(ctx context.Context, ready Batch, done chan struct{}) {
	for dir := range w.tree.folders {
		w.tree.scanDir(dir, nil)
	}
	if w.tree.rulesChanged {
		w.rescan()
	}
	for _, f := range w.tree.folders {
		w.all = w.all || f.scanFailed
	}
	// When the reader takes the empty batch, it has finished with the one before.
	for _, batch := range []Batch{w.fillBatch(ready), {}} {
		select {
		case w.changes <- batch:
		case <-ctx.Done():
			return
		}
	}
	close(done)
}

func (w *Watcher) run(ctx context.Context) {
	defer close(w.stopped)
	defer close(w.changes)
	defer w.notifier.close()
	poll, audit, settle := time.NewTicker(w.pollEvery), time.NewTicker(auditEvery), time.NewTimer(0)
	var ready Batch
	for {
		var out chan<- Batch
		if ready.All || len(ready.Paths) > 0 {
			out = w.changes
		}
		select {
		case <-ctx.Done():
			return
		case out <- ready:
			ready = Batch{}
			continue
		case event := <-w.notifier.events:
			if w.addHint(event) {
				settle.Reset(w.debouncer.noteEvent(time.Now()))
			}
			continue
		case done := <-w.catchUps:
			w.catchUp(ctx, ready, done)
			ready = Batch{}
		case overflowed := <-w.notifier.errs:
			w.recoverFrom(overflowed)
		case <-poll.C:
			w.poll()
		case <-audit.C:
			w.rescan()
		case <-settle.C:
			w.followHints()
		}
		if wait := w.untilSettled(); wait > 0 {
			settle.Reset(wait)
		} else {
			ready = w.fillBatch(ready)
		}
	}
}

// hints are the names that events have mentioned, by folder.
type hints map[string]map[string]bool

// addHint records where an event happened. It reports false for a write to a file of no interest, such as a log.
func (w *Watcher) addHint(event fsnotify.Event) bool {
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		if w.notifier.release(event.Name) {
			w.tree.needsRebalance = true
		}
	} else if !event.Has(fsnotify.Create) && !w.tree.knows(event.Name) && !w.extras.targets[event.Name] {
		return false
	}
	dir := filepath.Dir(event.Name)
	if w.hints[dir] == nil {
		w.hints[dir] = map[string]bool{}
	}
	w.hints[dir][filepath.Base(event.Name)] = true
	return true
}

func (w *Watcher) followHints() {
	nearExtras := false
	for dir, names := range w.hints {
		w.tree.scanDir(dir, names)
		w.notifier.markPartial(dir)
		_, hasExtras := w.extras.dirs[dir]
		nearExtras = nearExtras || hasExtras
	}
	if nearExtras {
		w.extras.search()
	}
	clear(w.hints)
}

func (w *Watcher) poll() {
	for dir, f := range w.tree.folders {
		if w.notifier.mayMiss(dir) || f.scanFailed {
			w.tree.scanDir(dir, nil)
		}
	}
	w.extras.poll()
}

func (w *Watcher) rescan() {
	w.tree.rescan()
	w.extras.search()
	w.all, w.tree.rulesChanged = w.all || w.tree.rulesChanged, false
}

func (w *Watcher) recoverFrom(overflowed bool) {
	if overflowed { // Among the lost events may be the ones that ended a watch.
		w.notifier.setWatches(nil)
		w.all, w.tree.needsRebalance = true, true
	}
	w.rescan()
}

// untilSettled is how long to wait before what has been found makes a whole batch.
func (w *Watcher) untilSettled() time.Duration {
	w.rebalance()
	if len(w.hints) > 0 {
		return w.debouncer.untilSaveEnds(time.Now())
	}
	found := func() int { return len(w.tree.changed) + len(w.extras.changed) }
	busy := found() > 0 && gitIsWriting(w.tree.gitDir)
	wait := w.debouncer.untilBurstEnds(time.Now(), found(), busy)
	if wait == 0 && w.debouncer.inBurst() || w.tree.rulesChanged {
		// Polled folders belong in the same batch, and a checkout may have changed what is tracked.
		w.rescan()
		w.rebalance()
		wait = w.debouncer.untilBurstEnds(time.Now(), found(), busy)
	}
	return wait
}

// fillBatch moves the changes found so far into a batch.
func (w *Watcher) fillBatch(batch Batch) Batch {
	batch.All = batch.All || w.all
	if len(w.tree.changed)+len(w.extras.changed) > 0 {
		batch.Paths = slices.AppendSeq(slices.AppendSeq(batch.Paths, maps.Keys(w.tree.changed)), maps.Keys(w.extras.changed))
		slices.Sort(batch.Paths)
		batch.Paths = slices.Compact(batch.Paths)
		w.tree.changed, w.extras.changed = map[string]bool{}, map[string]bool{}
	}
	w.all, w.debouncer = false, debouncer{}
	return batch
}
