package relay

import (
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// terminal joins the user's terminal to the command's pseudo-terminal. While this process is in the
// foreground the user's is raw, so that every key, Ctrl-C included, means what the command has it mean.
type terminal struct {
	user, pty *os.File

	mu     sync.Mutex
	cooked *term.State // How the user's terminal was, while it is raw.
	closed bool
}

// openTerminal also returns the command's end, with the user's size and settings.
func openTerminal(user *os.File) (*terminal, *os.File, error) {
	ours, theirs, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	t := &terminal{user: user, pty: ours}
	t.resize()
	if t.take() {
		_ = term.Restore(int(theirs.Fd()), t.cooked) // The defaults will do otherwise.
	}
	return t, theirs, nil
}

func (t *terminal) resize() {
	_ = pty.InheritSize(t.user, t.pty) // It fails only when one of them has gone.
}

// take makes the user's terminal raw, and reports false if it is another job's.
func (t *terminal) take() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed || inBackground(t.user) {
		return false
	}
	if t.cooked == nil {
		t.cooked, _ = term.MakeRaw(int(t.user.Fd())) // If it has hung up, the next read says so.
		t.resize()
	}
	return t.cooked != nil
}

func (t *terminal) releaseLocked() {
	if t.cooked != nil && !inBackground(t.user) {
		_ = term.Restore(int(t.user.Fd()), t.cooked) // It may have hung up.
	}
	t.cooked = nil
}

func (t *terminal) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.releaseLocked()
	t.closed = true
}

// copyInput passes keys to the command. In the background it waits its turn: `fg` sends no signal to a job that is running.
func (t *terminal) copyInput() {
	signal.Ignore(syscall.SIGTTIN) // A read in the background now fails, and does not stop the job.
	for keys := make([]byte, 4<<10); ; {
		n, err := 0, error(syscall.EIO)
		if t.take() {
			n, err = t.user.Read(keys)
		}
		if errors.Is(err, syscall.EIO) {
			time.Sleep(100 * time.Millisecond)
			continue
		}
		if _, writeErr := t.pty.Write(keys[:n]); err != nil || writeErr != nil {
			return
		}
	}
}

// suspend gives the terminal back and stops this job, as Ctrl-Z would have. It returns after `fg` or `bg`.
func (t *terminal) suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	t.mu.Lock()
	t.releaseLocked()
	_ = syscall.Kill(0, syscall.SIGTSTP) // A process may always signal its own group.
	select {
	case <-continued:
	case <-time.After(time.Second): // With no shell above to resume it, the kernel does not stop a job.
	}
	t.mu.Unlock()
	t.take()
}

// inBackground reports whether tty is this process's terminal, and another job has it.
func inBackground(tty *os.File) bool {
	group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	return err == nil && group != syscall.Getpgrp()
}

// inForeground reports whether this process has a terminal whose Ctrl-C reaches it.
func inForeground() bool {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer tty.Close()
	return !inBackground(tty)
}
