// Package serve keeps mechanic running and reachable: the lock that makes one
// process a project's writer, the socket that others attach through, the schedule,
// and the queue that machines share.
package serve

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/config"
)

// errTaken means that another mechanic is the project's writer.
var errTaken = errors.New("another mechanic is working on this project")

// Host is a project's one writer. It is an api.Client, and outlives a reload.
type Host struct {
	root     string
	options  app.Options
	lock     *flock.Flock
	unlisten func()
	closed   atomic.Bool

	reloading sync.Mutex
	mu        sync.Mutex
	app       *app.App
}

// NewHost takes a project's lock and starts mechanic on it. Unless it is only
// there for one command, others can then attach.
func NewHost(root string, options app.Options) (*Host, error) {
	cfg, err := configFor(root, options)
	if err != nil {
		return nil, err
	}
	h := &Host{root: root, options: options, unlisten: func() {}}
	if h.lock, err = writerLock(cfg.StateDir); err != nil {
		return nil, err
	}
	if h.app, err = app.Open(cfg, options); err != nil {
		return nil, errors.Join(err, h.lock.Close())
	}
	if options.Role != app.Command {
		unlisten, err := listen(cfg.StateDir, h)
		if err != nil {
			return nil, errors.Join(err, h.Close())
		}
		h.unlisten = unlisten
		go h.followMoves()
	}
	return h, nil
}

func configFor(root string, options app.Options) (*config.Config, error) {
	cfg, err := LoadConfig(root)
	if err == nil && options.LocalTrust {
		cfg = cfg.WithLocalTrust()
	}
	return cfg, err
}

// writerLock makes this process a project's writer, or returns errTaken.
func writerLock(stateDir string) (*flock.Flock, error) {
	if err := config.MakeStateDir(stateDir); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(stateDir, "writer.lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, cmp.Or(err, errTaken)
	}
	return lock, nil
}

// App is the project as it is configured now.
func (h *Host) App() *app.App {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.app
}

// Close stops mechanic and gives up the lock.
func (h *Host) Close() error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	h.closed.Store(true)
	h.unlisten()
	return errors.Join(h.App().Close(), h.lock.Close())
}

func (h *Host) Watch(ctx context.Context) (<-chan api.Update, error) {
	h.followMove()
	return h.App().Watch(ctx)
}

func (h *Host) Do(ctx context.Context, cmd api.Command) (api.Reply, error) {
	h.followMove()
	switch cmd.Op {
	case api.Reload:
		return api.Reply{}, h.reload()
	case api.Own:
		if err := h.App().Own(cmd); err != nil {
			return api.Reply{}, err
		} else if err := h.reload(); err != nil {
			return api.Reply{}, err
		}
	case api.ListRepos, api.AddRepo, api.RemoveRepo, api.PauseRepo, api.ResumeRepo:
		repos, err := Repos(cmd.Op, cmd.Name)
		return api.Reply{Repos: repos}, err
	}
	return h.App().Do(ctx, cmd)
}

func (h *Host) followMoves() {
	for !h.closed.Load() {
		h.followMove()
		time.Sleep(time.Until(time.Now().Truncate(tick).Add(tick))) // All projects wake at once, since waking costs more than looking.
	}
}

// followMove starts afresh in the project's folder if that has been renamed or replaced.
func (h *Host) followMove() {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	if root := h.App().Config.Moved(); root != "" {
		_ = h.reopen(root) // until this works, the old app reports that the project has gone
	}
}

// reload takes up the config on disk. A bad one changes nothing.
func (h *Host) reload() error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	return h.reopen(h.App().Config.Root)
}

// reopen replaces the app with one on the config at root. If that cannot start, it restores the old config.
func (h *Host) reopen(root string) error {
	cfg, err := configFor(root, h.options)
	if err == nil && (h.closed.Load() || cfg.StateDir != h.App().Config.StateDir) { // the lock covers only the old state folder
		err = errGone
	}
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	old := h.app
	h.options.Paused, h.options.Dormant = old.Status().Paused, false
	_ = old.Close() // the new app recovers whatever this leaves undone
	fresh, err := app.Open(cfg, h.options)
	if err != nil {
		var again error
		if fresh, again = app.Open(old.Config, h.options); again != nil {
			return errors.Join(err, again)
		}
	}
	h.app = fresh
	return err
}
