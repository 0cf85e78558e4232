package syntax

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// answerTimeout is far beyond what parsing the largest file takes.
const answerTimeout = 30 * time.Second

// An interpreter is one Node or Python process that compiles source code without
// running it. It starts on first use and stays, since starting costs more than a
// hundred files do. It reads a length on a line and that many bytes, and answers in JSON.
type interpreter struct {
	program string
	args    []string

	mu      sync.Mutex
	cmd     *exec.Cmd
	in      io.Writer
	answers *json.Decoder
}

// An answer with no Message means that the source compiles.
type answer struct {
	Problem
	Minor int // Python's version, after "3."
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
	spare := context.AfterFunc(ctx, func() { _ = process.Kill() })

	var a answer
	_, err := fmt.Fprintf(i.in, "%d\n%s", len(src), src)
	if err == nil {
		err = i.answers.Decode(&a)
	}
	if !spare() || err != nil {
		i.stop()
	}
	if err != nil {
		return answer{}, fmt.Errorf("%s gave no answer: %w", i.program, err)
	}
	return a, nil
}

func (i *interpreter) start() error {
	if i.cmd != nil {
		return nil
	}
	cmd := interpreterCommand(context.Background(), i.program, i.args...)
	if cmd.Err != nil {
		return fmt.Errorf("%s is not installed", i.program)
	}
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
	return nil
}

// interpreterCommand leaves out the variables that make Node load code or certificates as it starts.
func interpreterCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.Concat(os.Environ(), []string{"NODE_OPTIONS=", "NODE_EXTRA_CA_CERTS=", "NODE_V8_COVERAGE="})
	return cmd
}

func (i *interpreter) stop() {
	if i.cmd != nil {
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
