package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/config"
	"mechanic/internal/ops/probe"
	"mechanic/internal/store"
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

// LoadConfig is config.Load, except that it trusts, once, a project which was already
// in use under a version of mechanic that did not ask for trust.
func LoadConfig(root string) (*config.Config, error) {
	cfg, err := config.Load(root)
	if err != nil || cfg.Registered() || !wasInUse(cfg) {
		return cfg, err
	}
	if err := cfg.Trust(cfg.Permissions()); err != nil {
		return nil, err
	}
	return config.Load(root)
}

// wasInUse is false for a project that was only ever checked, since `check` runs no command.
func wasInUse(cfg *config.Config) bool {
	repos, _ := readRegistry() // serve reports a damaged list
	if slices.ContainsFunc(repos, func(r registered) bool { return r.Root == cfg.Root }) {
		return true
	}
	if !store.Exists(cfg.StateDir) {
		return false
	}
	s, err := store.Open(cfg.StateDir)
	if err != nil {
		return false // the command will say why
	}
	defer s.Close()
	tasks, _ := s.History(1)
	return len(tasks) > 0 || slices.ContainsFunc(probe.StateKeys, func(key string) bool {
		memory, _ := store.Recall[[]byte](s, key)
		return memory != nil
	})
}

// Trust trusts the project at root as it stands, and returns its config.
func Trust(root string) (*config.Config, error) {
	cfg, err := config.Load(root)
	if err != nil {
		return nil, err
	}
	return cfg, cfg.Trust(cfg.Permissions())
}

// ReloadRunning has the project's console or server, if there is one, take up its config and trust.
func ReloadRunning(ctx context.Context, root string) (err error) {
	if writer := (remote{config.StateDir(root)}); writer.reachable() {
		_, err = writer.Do(ctx, api.Command{Op: api.Reload})
	}
	return err
}

// News asks the project's running mechanic, whose tools are warm, or else starts them for this one answer.
func News(ctx context.Context, cfg *config.Config, cmd api.Command) (api.Reply, error) {
	if writer := (remote{cfg.StateDir}); writer.reachable() {
		return writer.Do(ctx, cmd)
	}
	return app.News(ctx, cfg, cmd)
}
