package relay

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// grace is how long a program has to shut down.
const grace = 3 * time.Second

// Supervise is the process that Run starts. It runs the command, and returns its exit status.
func Supervise(args []string) (status int, err error) {
	const lifelineFD, stopsFD = 3, 4
	syscall.CloseOnExec(lifelineFD)
	syscall.CloseOnExec(stopsFD)
	lifeline, stops := os.NewFile(lifelineFD, "lifeline"), os.NewFile(stopsFD, "stops")
	catchSignals() // They are meant for the command, which must not be left without its supervisor.

	// With pipes the command stays in the shell's job, so the terminal's keys reach it directly.
	session, _ := unix.Getsid(0)
	ownTerminal := session == os.Getpid()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: ownTerminal}
	if errors.Is(cmd.Err, exec.ErrDot) { // The user's PATH says so, and their shell would obey.
		cmd.Err = nil
	}
	if err := cmd.Start(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		return 127, fmt.Errorf("%s: command not found", args[0])
	} else if err != nil {
		return 126, fmt.Errorf("%s: %w", args[0], errors.Unwrap(err))
	}

	var busy sync.Mutex
	defer busy.Lock()         // The command may end before its children have been dealt with.
	var signalled atomic.Bool // From then on, a SIGSTOP is the work of signalDescendants.
	go obey(lifeline, &busy, &signalled)
	for pid := cmd.Process.Pid; ; {
		var state syscall.WaitStatus
		switch _, err := syscall.Wait4(pid, &state, syscall.WUNTRACED, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return 1, fmt.Errorf("wait for %s: %w", args[0], err)
		case !state.Stopped():
			// Leaving hangs up the terminal, and npm exits on Ctrl-C before its server has shut down.
			awaitGrace(func() bool { return !ownTerminal || syscall.Kill(-pid, 0) != nil })
			return shellStatus(state), nil
		case ownTerminal && (state.StopSignal() != syscall.SIGSTOP || !signalled.Load()):
			_, _ = stops.Write([]byte{0}) // If Run has gone, the lifeline says so.
		}
	}
}

// obey passes on each signal from the lifeline, and ends the command when it closes.
func obey(lifeline *os.File, busy *sync.Mutex, signalled *atomic.Bool) {
	for sig, err := make([]byte, 1), error(nil); err == nil; {
		_, err = lifeline.Read(sig)
		if err == nil && syscall.Signal(sig[0]) == syscall.SIGCONT {
			signalAll(descendants(), syscall.SIGCONT)
			continue
		}
		signalled.Store(true)
		busy.Lock()
		if err == nil {
			signalDescendants(syscall.Signal(sig[0]))
		} else {
			endAll()
		}
		busy.Unlock()
	}
}

// descendants lists the command and what it started, in whatever process group: npm and sh do not pass signals on.
func descendants() []*process.Process {
	all, _ := process.Processes() // One that cannot be read is not ours.
	children := map[int32][]*process.Process{}
	for _, p := range all {
		if parent, err := p.Ppid(); err == nil {
			children[parent] = append(children[parent], p)
		}
	}
	found := children[int32(os.Getpid())]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].Pid]...)
	}
	return found
}

func signalAll(processes []*process.Process, sig syscall.Signal) {
	for _, p := range processes {
		_ = p.SendSignal(sig) // It may have just ended.
	}
}

// signalDescendants stops them all first, or one could start a child that is missed, and then die and leave it.
func signalDescendants(sig syscall.Signal) (found []*process.Process) {
	const mostRounds = 5
	for range mostRounds {
		before := len(found)
		found = descendants()
		signalAll(found, syscall.SIGSTOP)
		if len(found) == before {
			break
		}
	}
	signalAll(found, sig)
	signalAll(found, syscall.SIGCONT)
	return found
}

func endAll() {
	processes := signalDescendants(syscall.SIGTERM)
	awaitGrace(func() bool {
		processes = slices.DeleteFunc(processes, func(p *process.Process) bool {
			running, _ := p.IsRunning() // This tells it from a later process with the same id.
			return !running
		})
		return len(processes) == 0
	})
	signalAll(append(processes, descendants()...), syscall.SIGKILL)
}

func awaitGrace(done func() bool) {
	for deadline := time.Now().Add(grace); !done() && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
}
