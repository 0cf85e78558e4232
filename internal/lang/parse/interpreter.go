package parse

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"mechanic/internal/shell"
)

const (
	answerTimeout = 30 * time.Second // far beyond what the largest file takes
	idleTimeout   = 30 * time.Second // An unused interpreter is then stopped, to free its memory.
)

// Interpreters is the Node and the Python that the parsers share.
type Interpreters struct{ node, python *interpreter }

// NewInterpreters starts nothing yet. Python is isolated, so that it does not import a project's own json.py.
func NewInterpreters() *Interpreters {
	return &Interpreters{
		node:   &interpreter{program: "node", find: exec.LookPath, args: []string{"--experimental-vm-modules", "--no-warnings", "--input-type=commonjs", "-e", nodeScript}},
		python: &interpreter{program: "python3", find: shell.LookPath, args: []string{"-I", "-S", "-W", "ignore", "-c", pythonScript}},
	}
}

// StartIn sets the folder that they start in. Call it before they are used.
func (i *Interpreters) StartIn(dir string) { i.node.dir, i.python.dir = dir, dir }

// Version is how a program describes itself, or "" if it cannot run. Only the program can say:
// a version manager's shim is the same file for every version.
func (i *Interpreters) Version(ctx context.Context, program string) string {
	path, err := shell.LookPath(program)
	if err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.Dir = i.node.dir
	out, _ := cmd.Output()
	return string(out)
}

// Close ends those that have started.
func (i *Interpreters) Close() {
	i.node.close()
	i.python.close()
}

// An interpreter is one Node or Python process that compiles source code without
// running it. It starts on first use and stays, since starting costs more than a
// hundred files do. It reads a length on a line and that many bytes, and answers in JSON.
type interpreter struct {
	program string
	args    []string
	dir     string
	find    func(program string) (path string, err error)

	mu      sync.Mutex
	cmd     *exec.Cmd
	in      io.Writer
	answers *json.Decoder
	idle    *time.Timer
}

// An answer with no Message means that the source compiles.
type answer struct {
	Problem
	Minor  int    // Python's version, after "3."
	GaveUp string // the error that kept it from judging
}

func (i *interpreter) ask(ctx context.Context, src []byte) (answer, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if err := i.start(); err != nil {
		return answer{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	process := i.cmd.Process
	cancelKill := context.AfterFunc(ctx, func() { _ = process.Kill() })

	var a answer
	_, err := fmt.Fprintf(i.in, "%d\n%s", len(src), src)
	if err == nil {
		err = i.answers.Decode(&a)
	}
	killed := !cancelKill()
	if killed || err != nil {
		i.stop()
	}
	if err != nil {
		return answer{}, fmt.Errorf("%s gave no answer: %w", i.program, err)
	}
	return a, nil
}

func (i *interpreter) start() error {
	if i.cmd != nil {
		i.idle.Reset(idleTimeout)
		return nil
	}
	path, err := i.find(i.program)
	if err != nil {
		return err
	}
	cmd := exec.Command(path, i.args...)
	cmd.Dir = i.dir
	// These would make Node load code or certificates as it starts.
	cmd.Env = append(os.Environ(), "NODE_OPTIONS=", "NODE_EXTRA_CA_CERTS=", "NODE_V8_COVERAGE=")
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s: %w", i.program, err)
	}
	i.cmd, i.in, i.answers = cmd, in, json.NewDecoder(out)
	i.idle = time.AfterFunc(idleTimeout, i.close)
	return nil
}

func (i *interpreter) stop() {
	if i.cmd != nil {
		i.idle.Stop()
		_ = i.cmd.Process.Kill()
		_ = i.cmd.Wait() // It reports the kill.
		i.cmd = nil
	}
}

func (i *interpreter) close() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.stop()
}
