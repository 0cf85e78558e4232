package watch

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// hints are the names that events have mentioned, by folder.
type hints map[string]map[string]bool

// note keeps an event as a hint, unless it is a write to a file of no interest, such as a log.
func (w *Watcher) note(event fsnotify.Event) bool {
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		if w.notifier.release(event.Name) {
			w.tree.moved = true
		}
	} else if !event.Has(fsnotify.Create) && !w.tree.knows(event.Name) && !w.extras.targets[event.Name] {
		return false
	}
	dir := filepath.Dir(event.Name)
	if w.hints == nil {
		w.hints = hints{}
	}
	if w.hints[dir] == nil {
		w.hints[dir] = map[string]bool{}
	}
	w.hints[dir][filepath.Base(event.Name)] = true
	return true
}

func (w *Watcher) followHints() {
	nearExtras := false
	for dir, names := range w.hints {
		w.tree.lookAt(dir, names)
		w.notifier.suspect(dir)
		_, anchor := w.extras.anchors[dir]
		nearExtras = nearExtras || anchor
	}
	if nearExtras {
		w.extras.search()
	}
	w.hints = nil
}

func (w *Watcher) poll() {
	for dir, f := range w.tree.folders {
		if w.notifier.mayMiss(dir) || f.unread {
			w.tree.lookAt(dir, nil)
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
		w.notifier.hold(nil)
		w.all, w.tree.moved = true, true
	}
	w.rescan()
}

// untilSettled is how long to wait before what has been found makes a whole batch.
func (w *Watcher) untilSettled() time.Duration {
	w.rebalance()
	if len(w.hints) > 0 {
		return w.pace.untilQuiet(time.Now())
	}
	found := func() int { return len(w.tree.changed) + len(w.extras.changed) }
	busy := found() > 0 && gitIsWriting(w.tree.gitDir)
	wait := w.pace.untilCalm(time.Now(), found(), busy)
	if wait == 0 && w.pace.inBurst() || w.tree.rulesChanged {
		// Polled folders belong in the same batch, and a checkout may have changed what is tracked.
		w.rescan()
		w.rebalance()
		wait = w.pace.untilCalm(time.Now(), found(), busy)
	}
	return wait
}

// take adds what has been found to a batch.
func (w *Watcher) take(batch Batch) Batch {
	batch.All = batch.All || w.all
	if len(w.tree.changed)+len(w.extras.changed) > 0 {
		batch.Paths = slices.AppendSeq(slices.AppendSeq(batch.Paths, maps.Keys(w.tree.changed)), maps.Keys(w.extras.changed))
		slices.Sort(batch.Paths)
		batch.Paths = slices.Compact(batch.Paths)
		w.tree.changed, w.extras.changed = map[string]bool{}, map[string]bool{}
	}
	w.all, w.pace = false, pace{}
	return batch
}
