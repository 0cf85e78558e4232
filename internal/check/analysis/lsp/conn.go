// Package lsp is the wire to a language server: the connection, the few messages that mechanic
// uses, and their positions. tsserver has an older protocol, which is carried as if it were JSON-RPC.
package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"mechanic/internal/shell"
)

// Conn is a running server. Several goroutines may call it at once.
type Conn struct {
	process *shell.Process
	rpc     *jsonrpc2.Conn
	lastID  atomic.Uint64
}

// Handler is given the server's requests and notifications, in their order among its answers.
// It returns the result of a request, and must not wait for the server.
type Handler func(method string, params json.RawMessage) any

// Codec is how messages are written on the pipes.
type Codec = jsonrpc2.ObjectCodec

// Standard is the Codec of the Language Server Protocol.
var Standard Codec = jsonrpc2.VSCodeObjectCodec{}

// Start runs a server.
func Start(command shell.Command, codec Codec, handle Handler) (*Conn, error) {
	process, err := shell.Start(command)
	if err != nil {
		return nil, err
	}
	handler := jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, r *jsonrpc2.Request) (any, error) {
		if r.Params == nil {
			return handle(r.Method, nil), nil
		}
		return handle(r.Method, *r.Params), nil
	})
	stream := jsonrpc2.NewBufferedStream(&pipes{Reader: process, input: process}, codec)
	rpc := jsonrpc2.NewConn(context.Background(), stream, handler, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	return &Conn{process: process, rpc: rpc}, nil
}

// Call sends a request and waits for its result. If ctx ends first, the server is told to drop it.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	const attempts = 20
	for attempt := 1; ; attempt++ {
		id := c.lastID.Add(1)
		err := c.rpc.Call(ctx, method, params, result, jsonrpc2.PickID(jsonrpc2.ID{Num: id}))
		refusal, refused := errors.AsType[*jsonrpc2.Error](err)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			c.Notify(cancelRequest, Object{"id": id})
			return context.Cause(ctx)
		case errors.Is(err, jsonrpc2.ErrClosed):
			return c.lastWords()
		case !refused:
			return fmt.Errorf("read the answer to %s: %w", method, err)
		case !overtaken(refusal) || attempt == attempts:
			reason, _, _ := strings.Cut(strings.TrimSpace(refusal.Message), "\n    at ") // a stack follows
			return fmt.Errorf("%s failed: %s", method, strings.Join(strings.Fields(reason), " "))
		}
	}
}

const cancelRequest = "$/cancelRequest"

// overtaken reports whether a server dropped a request because it was taking in a change.
func overtaken(refusal *jsonrpc2.Error) bool {
	const requestCancelled, contentModified, serverCancelled = -32800, -32801, -32802
	return refusal.Code == requestCancelled || refusal.Code == contentModified || refusal.Code == serverCancelled
}

// Notify sends a message that has no answer. It never waits.
func (c *Conn) Notify(method string, params any) {
	_ = c.rpc.Notify(context.Background(), method, params) // the next Call reports a server that has gone
}

// Close ends the server. None has anything to save, so it is not asked first.
func (c *Conn) Close() {
	c.rpc.Close()
	c.process.Stop()
}

// lastWords says why the connection has closed.
func (c *Conn) lastWords() error {
	// A server that wrote something unreadable is still running.
	defer time.AfterFunc(time.Second, c.process.Stop).Stop()
	result, err := c.process.Wait()
	switch {
	case errors.Is(err, shell.ErrNotFound):
		return err
	case errors.Is(err, context.Canceled):
		err = errors.New("its answer could not be read")
	case err == nil:
		err = errors.New("exit status 0")
	}
	// Go, Node and Rust put a stack after the reason.
	words := shell.LastLine(result.Output)
	if reason := regexp.MustCompile(`(?m)^(panic: |fatal error: |FATAL ERROR: |\w*Error: |thread .* panicked.*\n).*`).FindString(result.Output); reason != "" {
		words = strings.Join(strings.Fields(reason), " ")
	}
	if words == "" {
		return fmt.Errorf("the server stopped (%w)", err)
	}
	return fmt.Errorf("the server stopped (%w): %s", err, words)
}

// pipes queues what is written, so that a server that has stopped reading blocks nobody.
type pipes struct {
	io.Reader
	input io.Writer

	mu       sync.Mutex
	queue    bytes.Buffer
	draining bool
}

func (p *pipes) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.draining {
		p.draining = true
		go p.drain()
	}
	return p.queue.Write(data)
}

func (p *pipes) drain() {
	for {
		p.mu.Lock()
		data := p.queue.Bytes()
		p.queue, p.draining = bytes.Buffer{}, len(data) > 0
		p.mu.Unlock()
		if len(data) == 0 {
			return
		}
		_, _ = p.input.Write(data) // the reader finds out that the server has gone
	}
}

// Close leaves the process to Conn, which wants its last words.
func (p *pipes) Close() error { return nil }
