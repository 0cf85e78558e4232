// Package pm2 asks a running PM2 daemon about its apps, and never starts one: one
// started by a query would hide the outage and inherit mechanic's environment.
// PM2's answer includes every app's secrets, so only named fields leave this package.
package pm2

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"mechanic/internal/shell"
)

var (
	// ErrNotRunning means that there is no daemon.
	ErrNotRunning = errors.New("the PM2 daemon is not running")
	// ErrNotInstalled means that there is no program. With no daemon either, an error is both.
	ErrNotInstalled = errors.New("pm2 is not on PATH")
)

// List returns the daemon's processes. learn, unless nil, is handed each one's
// environment variables, which nothing else keeps.
func List(ctx context.Context, learn func(name, value string)) ([]Process, error) {
	var out bytes.Buffer
	if err := run(ctx, &out, "jlist"); err != nil {
		return nil, err
	}
	return parse(out.Bytes(), learn)
}

// Restart restarts every instance of the app with this name, or else the one with this
// id. The app keeps the environment it had, and belongs to the daemon, not to mechanic.
func Restart(ctx context.Context, app string) error {
	processes, err := List(ctx, nil)
	if err != nil {
		return err
	}
	// Only ids reach the command line, where "all", "a.json" and "/a/" mean other things.
	var named, numbered []string
	for _, p := range processes {
		if id := strconv.Itoa(p.ID); p.Name == app {
			named = append(named, id)
		} else if id == app {
			numbered = append(numbered, id)
		}
	}
	if named == nil {
		named = numbered
	}
	if named == nil {
		return fmt.Errorf("PM2 has no app %q", app)
	}
	return run(ctx, io.Discard, append([]string{"restart"}, named...)...)
}

func run(ctx context.Context, stdout io.Writer, args ...string) error {
	program, err := exec.LookPath("pm2")
	switch alive := daemonPID() != 0; {
	case !alive && err != nil:
		return fmt.Errorf("%w, and %w", ErrNotRunning, ErrNotInstalled)
	case !alive:
		return ErrNotRunning
	case err != nil:
		return ErrNotInstalled
	}
	result, err := shell.Run(ctx, shell.Command{
		Args: append([]string{program}, args...), Stdout: stdout, Timeout: time.Minute,
		Env: append(os.Environ(),
			"PM2_DISCRETE_MODE=true", // no first-run banner, which calls a version server
			// After a reboot the recorded pid may be another program's. The daemon that
			// pm2 then starts takes this option, so it prints a line and ends.
			"PM2_NODE_OPTIONS=--version",
		),
	})
	if err != nil {
		return fmt.Errorf("pm2 %s: %s", args[0], cmp.Or(shell.LastLine(result.Output), err.Error()))
	}
	return nil
}

func home() string {
	dir, _ := os.UserHomeDir() // without one there is no daemon to find
	return cmp.Or(os.Getenv("PM2_HOME"), filepath.Join(dir, ".pm2"))
}

// daemonPID returns the daemon's process id, or 0.
func daemonPID() int {
	text, _ := os.ReadFile(filepath.Join(home(), "pm2.pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if pid <= 0 || errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		return 0
	}
	return pid
}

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
