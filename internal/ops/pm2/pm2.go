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
	"strconv"
	"strings"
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
