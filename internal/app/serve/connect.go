package serve

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/config"
)

// Connection is a client of a project's writer: of the one that is running, or
// else of one in this process.
type Connection struct {
	root    string
	options app.Options

	mu     sync.Mutex
	host   *Host // nil while attached
	closed bool
}

// writerWait is how long to wait for a writer that is starting, stopping or nearly done.
const writerWait = 2 * time.Second

// Connect attaches to a project's writer, or becomes it.
func Connect(ctx context.Context, root string, options app.Options) (*Connection, error) {
	if err := config.NoteMove(root); err != nil {
		return nil, err
	}
	c := &Connection{root: root, options: options}
	for deadline := time.Now().Add(writerWait); ; time.Sleep(25 * time.Millisecond) {
		_, err := c.client()
		if !errors.Is(err, errTaken) || ctx.Err() != nil {
			return c, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("%w; try again when it has finished", err)
		}
	}
}

// client returns the running writer. If there is none, this process becomes it.
func (c *Connection) client() (api.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.host != nil {
		return c.host, nil
	}
	if other := (remote{config.StateDir(c.root)}); c.closed || other.reachable() {
		return other, nil
	}
	host, err := NewHost(c.root, c.options)
	c.host = host
	return host, err
}

func (c *Connection) Watch(ctx context.Context) (<-chan api.Update, error) {
	client, err := c.client()
	if err != nil {
		return nil, err
	}
	return client.Watch(ctx)
}

func (c *Connection) Do(ctx context.Context, cmd api.Command) (api.Reply, error) {
	client, err := c.client()
	if err != nil {
		return api.Reply{}, err
	}
	return client.Do(ctx, cmd)
}

// Attached reports whether the writer is another process.
func (c *Connection) Attached() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.host == nil
}

// Close stops the writer if it is this process's, and returns its last notices.
func (c *Connection) Close() (notices []string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.host == nil {
		return nil, nil
	}
	err = c.host.Close()
	return c.host.App().Status().Notices, err
}
