package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// Process is a run of mechanic.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr buffer
	exited         chan struct{}
}

type buffer struct {
	mu    sync.Mutex
	bytes bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bytes.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bytes.String()
}

// Start starts mechanic in the project. It is killed when the test ends.
func (p *Project) Start(args ...string) *Process {
	p.T.Helper()
	return p.StartProgram(Binary(p.T), args...)
}

// StartProgram starts any program in the project, with mechanic's environment.
func (p *Project) StartProgram(name string, args ...string) *Process {
	p.T.Helper()
	run := &Process{t: p.T, cmd: exec.Command(name, args...), exited: make(chan struct{})}
	run.cmd.Dir, run.cmd.Env, run.cmd.Stdout, run.cmd.Stderr = p.Dir, p.Env, &run.stdout, &run.stderr
	run.cmd.WaitDelay = time.Second
	if err := run.cmd.Start(); err != nil {
		p.T.Fatal(err)
	}
	go func() {
		_ = run.cmd.Wait() // Wait reports the status
		close(run.exited)
	}()
	p.T.Cleanup(func() {
		if run.Kill(); strings.Contains(run.Stderr(), "DATA RACE") || strings.Contains("\n"+run.Stderr(), "\npanic: ") {
			p.T.Errorf("%s crashed:\n%s", run.cmd, run.Stderr())
		}
	})
	return run
}

// Run runs mechanic to its end, and fails the test unless it exits with status.
func (p *Project) Run(status int, args ...string) *Process {
	p.T.Helper()
	return p.Start(args...).Wait(status)
}

// Tasks is Run with --json, for a command that reports tasks.
func (p *Project) Tasks(status int, args ...string) []Task {
	p.T.Helper()
	return p.Run(status, append(args, "--json")...).Tasks()
}

// Serve starts `mechanic serve` and waits until it is serving.
func (p *Project) Serve(args ...string) *Process {
	p.T.Helper()
	run := p.Start(append([]string{"serve"}, args...)...)
	run.Await(`"msg":"serving"`)
	return run
}

// AwaitTask waits until the history has a task in a state, and returns the newest such.
func (p *Project) AwaitTask(state task.State) (found Task) {
	p.T.Helper()
	testenv.Eventually(p.T, "a task that is "+string(state), func() bool {
		time.Sleep(40 * time.Millisecond) // each look is a process
		for _, t := range p.Tasks(0, "history") {
			if found = t; t.State == state {
				return true
			}
		}
		return false
	})
	return found
}

// Wait waits for the end, and fails the test unless the exit status is status.
func (r *Process) Wait(status int) *Process {
	r.t.Helper()
	select {
	case <-r.exited:
	case <-time.After(3 * time.Minute):
		r.Kill()
	}
	if got := r.cmd.ProcessState.ExitCode(); got != status {
		r.t.Fatalf("%s exited with %d, want %d\nstdout:\n%s\nstderr:\n%s", strings.Join(r.cmd.Args[1:], " "), got, status, r.Stdout(), r.Stderr())
	}
	return r
}

// Await waits for some text on either stream.
func (r *Process) Await(text string) {
	r.t.Helper()
	testenv.Eventually(r.t, text, func() bool {
		if r.Ended() {
			r.Says(text)
		}
		return strings.Contains(r.Stdout()+r.Stderr(), text)
	})
}

// Ended reports whether the process has exited.
func (r *Process) Ended() bool {
	select {
	case <-r.exited:
		return true
	default:
		return false
	}
}

// Kill is kill -9, and waits for the end.
func (r *Process) Kill() {
	r.Signal(os.Kill)
	<-r.exited
}

// Quit ends a Go program with a dump of its goroutines, and returns that.
func (r *Process) Quit() string {
	r.Signal(syscall.SIGQUIT)
	<-r.exited
	return r.Stderr()
}

// Signal does nothing to a process that has ended.
func (r *Process) Signal(signal os.Signal) { _ = r.cmd.Process.Signal(signal) }

func (r *Process) Pid() int       { return r.cmd.Process.Pid }
func (r *Process) Stdout() string { return r.stdout.String() }
func (r *Process) Stderr() string { return r.stderr.String() }

// Says fails the test unless each text is on one stream or the other.
func (r *Process) Says(texts ...string) *Process {
	r.t.Helper()
	Contains(r.t, r.Stdout()+r.Stderr(), texts...)
	return r
}

// Contains fails the test unless got holds each text.
func Contains(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Fatalf("want %q in:\n%s", text, got)
		}
	}
}

// Task is a task as --json prints it.
type Task struct {
	ID       json.Number
	Kind     task.Kind
	Node     string
	Files    []string
	State    task.State
	Reason   string
	Attempts int
	Diff     string
	Message  string
	Parent   json.Number
	Labels   []string
	Backup   string
	Steps    []task.Step
	Events   []task.Event
	Log      []task.Attempt
}

// Tasks reads the output of a command that was given --json.
func (r *Process) Tasks() []Task {
	r.t.Helper()
	var result struct{ Tasks []Task }
	if err := json.Unmarshal([]byte(r.Stdout()), &result); err != nil {
		r.t.Fatalf("%v in:\n%s\n%s", err, r.Stdout(), r.Stderr())
	}
	return result.Tasks
}

// Ended fails the test unless the tasks are in these states, in order.
func Ended(t testing.TB, tasks []Task, states ...task.State) {
	t.Helper()
	same := len(tasks) == len(states)
	var got []string
	for i, each := range tasks {
		got, same = append(got, string(each.State)+" "+each.Node+strings.Join(each.Files, ",")+": "+each.Reason), same && each.State == states[i]
	}
	if !same {
		t.Fatalf("the tasks are\n%s\nwant %v", strings.Join(got, "\n"), states)
	}
}
