package pm2

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	// cacheFor bounds how long a change that leaves no trace, such as deleting a stopped app, goes unseen.
	cacheFor = 5 * time.Minute
	// retryAfter keeps a pm2 that fails, as it does after a reboot, from being run at every poll.
	retryAfter = 20 * time.Second
)

// Cache is for callers that poll. Running pm2 takes a fifth of a second of CPU, so it is
// run only when the daemon's files show a change. The zero value is ready, and safe for concurrent use.
type Cache struct {
	mu        sync.Mutex
	stamp     string
	expires   time.Time
	processes []Process
	err       error
}

// List is the package's List, or its last answer if that still holds. learn
// hears only of a new answer, so those who share a Cache must share what it learns.
func (c *Cache) List(ctx context.Context, learn func(name, value string)) ([]Process, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Taken first, so that a change during the call is seen by the next.
	before := stamp()
	if before != c.stamp || time.Now().Round(0).After(c.expires) || slices.ContainsFunc(c.processes, transient) {
		processes, err := List(ctx, learn)
		if ctx.Err() != nil {
			return processes, err
		}
		lasts := cacheFor
		if err != nil { // A pm2 that finds no daemon behind the pid writes to the daemon's log itself.
			before, lasts = stamp(), retryAfter
		}
		c.stamp, c.expires, c.processes, c.err = before, time.Now().Round(0).Add(lasts), processes, err
	}
	return slices.Clone(c.processes), c.err
}

// Forget makes the next List ask PM2.
func (c *Cache) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stamp = ""
}

func transient(p Process) bool { return p.Status == "launching" || p.Status == "stopping" }

// stamp changes whenever an app starts or ends: the daemon logs each, and adds or removes a pid file.
func stamp() string {
	stamp := fmt.Sprint(daemonPID())
	for _, name := range []string{"pm2.log", "pids"} {
		if info, err := os.Stat(filepath.Join(home(), name)); err == nil {
			stamp += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}
