package watch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

// notifier holds the system's watches, within a budget. Whatever it cannot hold is polled.
type notifier struct {
	system  *fsnotify.Watcher // nil when the system has none to give
	events  <-chan fsnotify.Event
	errs    chan bool // True when the system's queue overflowed.
	held    map[string]candidate
	budget  int
	shared  bool // The budget is the whole process's.
	perFile bool
	cost    int
	// partial are the watched folders whose events may be missing. See mayMiss.
	partial map[string]bool
}

func newNotifier(budget int) *notifier {
	n := &notifier{errs: make(chan bool, 1), held: map[string]candidate{}, partial: map[string]bool{}, budget: budget, perFile: kqueue}
	if budget == 0 {
		n.budget, n.shared = systemBudget(), true
	}
	system, err := fsnotify.NewBufferedWatcher(4096)
	if err != nil {
		n.budget = 0
		return n
	}
	n.system, n.events = system, system.Events
	go n.relayErrors()
	return n
}

// relayErrors has its own goroutine because fsnotify may send one while holding the lock that Add needs.
func (n *notifier) relayErrors() {
	for err := range n.system.Errors {
		overflowed := errors.Is(err, fsnotify.ErrEventOverflow)
		select {
		case earlier := <-n.errs:
			overflowed = overflowed || earlier
		default:
		}
		n.errs <- overflowed
	}
}

func (n *notifier) costOf(c candidate) int {
	if n.perFile {
		return 1 + c.entries
	}
	return 1
}

// choose takes candidates in order while they fit. A folder with two names can be watched under only one.
func (n *notifier) choose(candidates []candidate) map[string]candidate {
	room := n.budget
	if n.shared {
		room -= int(totalCost.Load()) - n.cost
	}
	size := max(0, min(room, len(candidates)))
	chosen, taken := make(map[string]candidate, size), make(map[identity]bool, size)
	for _, c := range candidates {
		if cost := n.costOf(c); cost <= room && c.identity != (identity{}) && !taken[c.identity] {
			chosen[c.dir], taken[c.identity] = c, true
			room -= cost
		}
	}
	return chosen
}

// setWatches watches exactly the chosen folders, and returns those that are newly watched.
func (n *notifier) setWatches(chosen map[string]candidate) (added []string) {
	for dir, old := range n.held {
		if chosen[dir].identity != old.identity { // First, because a renamed folder still has its old watch.
			n.release(dir)
		}
	}
	cost, exhausted := 0, false
	for dir, c := range chosen {
		if _, held := n.held[dir]; !held {
			if exhausted {
				continue
			}
			if err := n.system.Add(dir); err != nil {
				_ = n.system.Remove(dir) // kqueue fails part-way.
				exhausted = errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
				continue
			}
			added = append(added, dir)
		}
		n.held[dir] = c
		cost += n.costOf(c)
	}
	totalCost.Add(int64(cost - n.cost))
	n.cost = cost
	if exhausted { // Other programs have used up the system's watches, so shrink the budget.
		n.budget, n.shared = cost*3/4, false
	}
	return added
}

// release ends the watch on dir, and reports whether there was one.
func (n *notifier) release(dir string) bool {
	c, held := n.held[dir]
	if !held {
		return false
	}
	delete(n.held, dir)
	delete(n.partial, dir)
	_ = n.system.Remove(dir) // It has gone already if the folder has.
	if n.perFile && c.folder != nil {
		for name := range c.folder.files { // kqueue keeps the files of a renamed folder open.
			_ = n.system.Remove(filepath.Join(dir, name))
		}
	}
	return true
}

// markPartial notes that a folder's entries have changed, so that mayMiss checks them.
func (n *notifier) markPartial(dir string) {
	if _, held := n.held[dir]; held && n.perFile {
		n.partial[dir] = true
	}
}

// mayMiss reports whether a folder must be polled. On kqueue, fsnotify stops looking for new files at the
// first entry that it cannot open, such as a dangling link. Those after it get no event and no watch.
func (n *notifier) mayMiss(dir string) bool {
	if _, held := n.held[dir]; !held {
		return true
	}
	if !n.partial[dir] {
		return false
	}
	entries, _ := os.ReadDir(dir) // the next scan deals with a folder that cannot be read
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return unix.Access(filepath.Join(dir, e.Name()), unix.R_OK) != nil }) {
		delete(n.partial, dir)
	}
	return true
}

func (n *notifier) close() {
	totalCost.Add(int64(-n.cost))
	if n.system != nil {
		_ = n.system.Close()
	}
}
