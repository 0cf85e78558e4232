package shell

import (
	"context"
	"io"
	"os"
)

// Process is a program that stays running, such as a language server. Writes go to its
// standard input, and reads come from its standard output, which ends when it does.
type Process struct {
	io.Reader
	io.Writer

	stop   func()
	done   chan struct{}
	result Result
	err    error
}

// Start is Run in the background, with pipes for c.Stdin and c.Stdout.
// If the program cannot be started, its output is empty and Wait says why.
func Start(c Command) (*Process, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, stdout, err := os.Pipe()
	if err != nil {
		stdin.Close()
		input.Close()
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	p := &Process{Reader: output, Writer: input, done: make(chan struct{})}
	p.stop = func() {
		cancel()
		input.Close()
		output.Close()
	}
	c.Stdin, c.Stdout = stdin, stdout
	go func() {
		defer close(p.done)
		p.result, p.err = Run(ctx, c)
		stdin.Close()
		stdout.Close()
	}()
	return p, nil
}

// Wait returns what Run would, once the program has ended. The output is its standard error.
func (p *Process) Wait() (Result, error) {
	<-p.done
	return p.result, p.err
}

// Stop ends the program and all that it started, and closes the pipes. It may be called again.
func (p *Process) Stop() {
	p.stop()
	<-p.done
}
