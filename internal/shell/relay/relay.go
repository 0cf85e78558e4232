// Package relay runs a command as if a shell had started it, and copies what it prints.
//
// On a terminal the command gets a pseudo-terminal, so it keeps its colours and keys. Between the two processes
// stands a supervisor, as in sudo. It makes Ctrl-Z work, which the kernel ignores in a session with no parent
// to resume it, and it ends the command if this process is killed.
package relay

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Command is a program to run, and the streams that it would have had.
type Command struct {
	Args           []string
	Dir            string
	In, Out, Error *os.File
	// Supervisor is the arguments that make this program call Supervise with those that follow.
	Supervisor []string
	// Copy returns a writer for one stream of output. The command waits for each write, and does not see its errors.
	Copy func() io.WriteCloser
}

// relayed are the signals that are passed on. They are listed before any handler is set, while one that nohup ignores can still be told.
var relayed = slices.DeleteFunc([]os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP}, signal.Ignored)

// Run returns the command's exit status, as a shell gives it.
func (c Command) Run() (status int, err error) {
	signals := catchSignals(syscall.SIGWINCH, syscall.SIGCONT)
	defer signal.Stop(signals)
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	// exited becomes readable as running is closed. It is a file so that one call can wait for it and for output.
	exited, running, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer exited.Close()
	defer running.Close()
	s := &session{supervisor: exec.Command(self, slices.Concat(c.Supervisor, c.Args)...)}
	s.supervisor.Args[0], s.supervisor.Dir = os.Args[0], c.Dir
	defer s.close()
	if err := s.start(c); err != nil {
		return 0, fmt.Errorf("run %s: %w", c.Args[0], err)
	}
	var copying sync.WaitGroup
	for _, o := range s.outputs {
		copying.Go(func() { o.pump(c.Copy(), exited) })
	}
	if s.terminal != nil {
		go s.terminal.copyInput()
	}
	ended := make(chan struct{})
	go s.forward(signals, ended)
	// The supervisor writes a byte each time that Ctrl-Z stops the command.
	for stopped := make([]byte, 1); ; {
		if _, err := s.stops.Read(stopped); err != nil {
			break
		}
		s.terminal.suspend()
		s.send(syscall.SIGCONT)
	}
	_ = s.supervisor.Wait() // Its status says it all.
	close(ended)
	running.Close()
	copying.Wait()
	return shellStatus(s.supervisor.ProcessState.Sys().(syscall.WaitStatus)), nil
}

// catchSignals receives the relayed signals and some more. One that was ignored at the start is ignored again, for the command to inherit.
func catchSignals(more ...os.Signal) chan os.Signal {
	if !slices.Contains(relayed, os.Signal(syscall.SIGHUP)) {
		signal.Ignore(syscall.SIGHUP)
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, slices.Concat(relayed, more)...)
	return signals
}

func shellStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// session is this process's ends of what joins it to the supervisor.
type session struct {
	supervisor *exec.Cmd
	terminal   *terminal // nil without one
	outputs    []output
	lifeline   *os.File // Each byte is a signal for the command. If it closes, the command is ended.
	stops      *os.File
}

func (s *session) start(c Command) (err error) {
	var theirs []*os.File
	defer func() {
		for _, file := range theirs {
			file.Close()
		}
	}()
	var lifeline, stops, stdout *os.File
	if lifeline, s.lifeline, err = os.Pipe(); err != nil {
		return err
	}
	if s.stops, stops, err = os.Pipe(); err != nil {
		return err
	}
	theirs = append(theirs, lifeline, stops)
	s.supervisor.ExtraFiles, s.supervisor.Stdin = []*os.File{lifeline, stops}, c.In
	if term.IsTerminal(int(c.In.Fd())) && term.IsTerminal(int(c.Out.Fd())) {
		if s.terminal, stdout, err = openTerminal(c.In); err != nil {
			return err
		}
		s.outputs = append(s.outputs, output{s.terminal.pty, c.Out})
		s.supervisor.Stdin, s.supervisor.SysProcAttr = stdout, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	} else if stdout, err = s.pipeTo(c.Out); err != nil {
		return err
	}
	stderr := stdout // Streams that end in one place share a pipe, which keeps their order.
	theirs = append(theirs, stdout)
	if !sameFile(c.Out, c.Error) {
		if stderr, err = s.pipeTo(c.Error); err != nil {
			return err
		}
		theirs = append(theirs, stderr)
	}
	s.supervisor.Stdout, s.supervisor.Stderr = stdout, stderr
	if s.outputs[len(s.outputs)-1].from.Fd() >= unix.FD_SETSIZE { // the last to be opened of those that pump waits for
		return syscall.EMFILE
	}
	return s.supervisor.Start()
}

func (s *session) pipeTo(to *os.File) (*os.File, error) {
	from, theirs, err := os.Pipe()
	if err == nil {
		s.outputs = append(s.outputs, output{from, to})
	}
	return theirs, err
}

func sameFile(a, b *os.File) bool {
	first, errA := a.Stat()
	second, errB := b.Stat()
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (s *session) close() {
	if s.terminal != nil {
		s.terminal.close()
	}
	s.lifeline.Close()
	s.stops.Close()
}

func (s *session) send(sig syscall.Signal) {
	_, _ = s.lifeline.Write([]byte{byte(sig)}) // It fails only if the command has ended.
}

func (s *session) forward(signals <-chan os.Signal, ended <-chan struct{}) {
	for {
		select {
		case <-ended:
			return
		case sig := <-signals:
			switch {
			case sig == syscall.SIGWINCH || sig == syscall.SIGCONT:
				if s.terminal != nil {
					s.terminal.resize()
				}
			case (sig == syscall.SIGINT || sig == syscall.SIGQUIT) && s.terminal == nil && inForeground():
				// The terminal has sent it to the command too, and many take a second Ctrl-C to mean "do not clean up".
			default:
				s.send(sig.(syscall.Signal))
			}
		}
	}
}
