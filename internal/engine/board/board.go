// Package board holds what clients see, and tells them when it changes. A watcher
// is only ever marked as behind, and catches up at its own pace, so a slow one
// cannot hold up the engine.
package board

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// lately is how many ended tasks stay on the board.
const lately = 60

// Board is safe for concurrent use. The tasks on it are never changed, only replaced.
type Board struct {
	mu       sync.Mutex
	tasks    map[int64]task.Task
	live     map[int64]task.Live
	status   api.Status
	watchers map[*watcher]bool
	closed   chan struct{}
}

// watcher is what one client has yet to be told.
type watcher struct {
	tasks  map[int64]bool
	status bool
	wake   chan struct{}
}

// New returns an empty board.
func New() *Board {
	return &Board{tasks: map[int64]task.Task{}, live: map[int64]task.Live{}, watchers: map[*watcher]bool{}, closed: make(chan struct{})}
}

// Close ends every watch.
func (b *Board) Close() { close(b.closed) }

// Put adds or replaces tasks, and removes those with the ids in gone.
func (b *Board) Put(tasks []task.Task, gone ...int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	changed := slices.Clone(gone)
	for _, id := range gone {
		delete(b.tasks, id)
	}
	for _, t := range tasks {
		b.tasks[t.ID], changed = t.Brief(), append(changed, t.ID)
		if t.State != task.Running {
			delete(b.live, t.ID)
		}
	}
	changed = append(changed, b.trim()...)
	b.tell(func(w *watcher) {
		for _, id := range changed {
			w.tasks[id] = true
		}
	})
}

// trim removes the oldest tasks that neither need attention nor lead to one that does.
func (b *Board) trim() (gone []int64) {
	if len(b.tasks) <= lately {
		return nil
	}
	needed := map[int64]bool{}
	for _, t := range b.tasks {
		for id := t.ID; t.InView() && id != 0 && !needed[id]; id = b.tasks[id].Parent {
			needed[id] = true
		}
	}
	for id := range b.tasks {
		if !needed[id] {
			gone = append(gone, id)
		}
	}
	slices.SortFunc(gone, func(x, y int64) int { return b.tasks[x].Updated.Compare(b.tasks[y].Updated) })
	gone = gone[:max(0, len(gone)-lately)]
	for _, id := range gone {
		delete(b.tasks, id)
	}
	return gone
}

// InView returns the tasks that need attention, oldest first, without prompts and replies.
func (b *Board) InView() []task.Task {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(sorted(b.tasks), func(t task.Task) bool { return !t.InView() })
}

// SetLive says what a running task is doing.
func (b *Board) SetLive(live task.Live) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tasks[live.Task].State == task.Running {
		b.live[live.Task] = live
		b.tell(func(*watcher) {})
	}
}

// SetStatus changes the status. change must replace its slices, not write into them.
func (b *Board) SetStatus(change func(*api.Status)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(&b.status)
	b.tell(func(w *watcher) { w.status = true })
}

// Status returns the status.
func (b *Board) Status() api.Status {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.status
}

func (b *Board) tell(mark func(*watcher)) {
	for w := range b.watchers {
		mark(w)
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// Watch sends a snapshot and then updates, until ctx ends or the board is closed.
func (b *Board) Watch(ctx context.Context) <-chan api.Update {
	w := &watcher{tasks: map[int64]bool{}, wake: make(chan struct{}, 1)}
	b.mu.Lock()
	b.watchers[w] = true
	update := api.Update{Snapshot: true, Tasks: sorted(b.tasks), Live: b.running(), Status: new(b.status)}
	b.mu.Unlock()

	updates := make(chan api.Update)
	go func() {
		defer close(updates)
		defer b.forget(w)
		for out, wake := updates, (chan struct{})(nil); ; {
			select {
			case out <- update:
				out, wake = nil, w.wake
			case <-wake:
				update, out, wake = b.catchUp(w), updates, nil
			case <-ctx.Done():
				return
			case <-b.closed:
				return
			}
		}
	}()
	return updates
}

func (b *Board) forget(w *watcher) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.watchers, w)
}

func (b *Board) catchUp(w *watcher) api.Update {
	b.mu.Lock()
	defer b.mu.Unlock()
	update := api.Update{Live: b.running()}
	for _, id := range slices.Sorted(maps.Keys(w.tasks)) {
		if t, ok := b.tasks[id]; ok {
			update.Tasks = append(update.Tasks, t)
		} else {
			update.Gone = append(update.Gone, id)
		}
	}
	if w.status {
		update.Status = new(b.status)
	}
	clear(w.tasks)
	w.status = false
	return update
}

func (b *Board) running() []task.Live {
	return slices.SortedFunc(maps.Values(b.live), func(x, y task.Live) int { return cmp.Compare(x.Task, y.Task) })
}

func sorted(tasks map[int64]task.Task) []task.Task {
	list := slices.Grow([]task.Task(nil), len(tasks))
	for _, id := range slices.Sorted(maps.Keys(tasks)) { // A task is too large to move about in a sort.
		list = append(list, tasks[id])
	}
	return list
}
