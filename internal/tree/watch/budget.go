package watch

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// kqueue holds a descriptor for every entry of a watched folder; inotify holds none.
const kqueue = runtime.GOOS != "linux"

// totalCost is the cost of all the watches in this process, which may serve many projects.
var totalCost atomic.Int64

// systemBudget leaves half for sockets and subprocesses, or for the user's editor and dev server.
func systemBudget() int {
	if kqueue {
		var limit unix.Rlimit
		_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // Without it the budget is nothing, and everything is polled.
		return int(min(limit.Cur, 1<<17))/2 - 64
	}
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	limit, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return cmp.Or(limit, 8192) / 2
}

// candidate is a folder that would be better watched than polled.
type candidate struct {
	identity
	dir     string
	entries int
	active  int64
	folder  *folder // nil outside the Set
}

// candidates puts the folders of extras first, then those where the user has been working.
func (w *Watcher) candidates() []candidate {
	const first = 1<<63 - 1
	list := make([]candidate, 0, len(w.tree.folders)+len(w.extras.dirs))
	for dir, f := range w.tree.folders {
		c := candidate{f.self.identity, dir, f.entries, f.active, f}
		if _, hasExtras := w.extras.dirs[dir]; hasExtras {
			c.active = first
		}
		list = append(list, c)
	}
	for dir, s := range w.extras.dirs {
		if w.tree.folders[dir] == nil {
			entries, _ := os.ReadDir(dir)
			list = append(list, candidate{s.identity, dir, len(entries), first, nil})
		}
	}
	slices.SortFunc(list, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.active, a.active), strings.Compare(a.dir, b.dir))
	})
	return list
}

// rebalance moves the watches to the folders that need them most. A newly watched folder is scanned
// again, since it may have changed, or gained subfolders, before its watch began.
func (w *Watcher) rebalance() {
	const rounds = 4 // A tree that keeps growing is polled until the next call.
	for i := 0; i < rounds && (w.tree.needsRebalance || w.extras.needsRebalance); i++ {
		w.tree.needsRebalance, w.extras.needsRebalance = false, false
		for _, dir := range w.notifier.setWatches(w.notifier.choose(w.candidates())) {
			w.tree.scanDir(dir, nil)
			w.notifier.markPartial(dir)
			if _, hasExtras := w.extras.dirs[dir]; hasExtras {
				w.extras.search()
			}
		}
		w.publishStatus(w.notifier.held)
	}
}

func (w *Watcher) publishStatus(watched map[string]candidate) {
	var status Status
	for _, f := range w.tree.folders {
		if f.scanFailed || f.self != (stamp{}) { // A forbidden folder is neither polled nor watched.
			status.Polled++
		}
	}
	for _, c := range watched {
		if c.folder != nil {
			status.Watched++
			status.Polled--
		}
	}
	w.status.Store(&status)
}
