// Package watch reports which of a project's files changed. It keeps a stamp of
// every file and reports only differences, so the system's events are mere hints of
// where to look: they make it fast, and a folder that gets none is still right.
package watch

import (
	"context"
	"sync/atomic"
	"time"

	"mechanic/internal/tree/files"
)

// Options says what to watch.
type Options struct {
	Set files.Set
	// Also holds paths or globs that are watched though ignored, outside the Set or
	// not there yet. A symlink is followed, and reported by its own name.
	Also []string
	// Budget is the most that watches may cost: one for each folder and, on macOS,
	// one more for each entry in it. Zero derives it from the system's limits.
	Budget int
}

// Batch is the files made, changed or removed since the last one.
type Batch struct {
	Paths []string // Sorted, and in the form that files.Rel gives.
	All   bool     // Events were lost or the ignore rules changed: look at everything.
}

// Status counts the project's folders by how their changes are noticed.
type Status struct {
	Watched, Polled int
}

// Watcher follows a project until the context it was started with ends.
type Watcher struct {
	changes chan Batch
	status  atomic.Pointer[Status]

	// The rest belongs to run.
	tree     *tree
	extras   *extras
	notifier *notifier
	hints    hints
	pace     pace
	all      bool // The next batch has All set.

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
	extras, err := newExtras(opts.Set.Root, opts.Also)
	if err != nil {
		return nil, err
	}
	w := &Watcher{changes: make(chan Batch), tree: newTree(opts.Set), extras: extras, notifier: newNotifier(opts.Budget), pollEvery: pollEvery}
	w.publishStatus(w.notifier.choose(w.candidates()))
	return w, nil
}

// Changes delivers batches, merged while nobody takes them. It is closed when the watcher has stopped.
func (w *Watcher) Changes() <-chan Batch { return w.changes }

// Status may be called from any goroutine.
func (w *Watcher) Status() Status { return *w.status.Load() }

func (w *Watcher) run(ctx context.Context) {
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
			if w.note(event) {
				settle.Reset(w.pace.heard(time.Now()))
			}
			continue
		case overflowed := <-w.notifier.trouble:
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
			ready = w.take(ready)
		}
	}
}
