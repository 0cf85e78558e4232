package app

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/engine/board"
	"mechanic/internal/job/issue"
	"mechanic/internal/ops/notify"
	"mechanic/internal/ops/probe"
	"mechanic/internal/task"
	"mechanic/internal/tree/live"
	"mechanic/internal/tree/watch"
)

// Role is how much a mechanic does unasked.
type Role int

const (
	Command Role = iota // only what it is told
	Console             // it watches, and proposes
	Server              // it also takes up issues that maintainers ask for
)

// Options say how a project is run.
type Options struct {
	Role   Role
	Paused bool
	// LocalTrust lets the project run its commands, and use addresses on this machine, untrusted.
	LocalTrust bool
	// DryRun keeps a search from running any command.
	DryRun bool
	// Dormant leaves the checkout unwatched until a client watches the project,
	// unless its config sets nodes, repair or probes.
	Dormant bool
	// Ledger, if set, is shared with other machines.
	Ledger issue.Ledger
	// Enqueue, if set, is given the issues that would have been started unattended here.
	Enqueue func(context.Context, *config.Config, task.Finding) error
	// Pace gives the least time between polls for issues, and may be nil.
	Pace func() time.Duration
	// Log is told of each task's changes of state, and Warn of each new notice. Both may be nil.
	Log  func(task.Task)
	Warn func(string)
}

// App is a project with its engine: the one writer. The caller holds the project's lock.
type App struct {
	*Project
	options Options
	engine  *engine.Engine
	board   *board.Board
	probes  *probe.Set
	issues  *issue.Job
	notify  *notify.Queue
	notices notices
	// configured is when the config in use was last written.
	configured time.Time

	ctx      context.Context
	stop     context.CancelFunc
	workers  sync.WaitGroup
	watching sync.Once
	watcher  atomic.Pointer[watch.Watcher]
	// showing is held while the checks' states are worked out and shown, so that the latest is shown last.
	showing sync.Mutex
}

// Open starts mechanic on a project, first rolling back any step that was interrupted.
func Open(cfg *config.Config, options Options) (*App, error) {
	p, err := load(cfg, nil)
	if err != nil {
		return nil, err
	}
	p.logs.ReadOnly, p.logs.Following = false, options.Role != Command
	if !options.DryRun {
		p.contracts.Withheld, p.contracts.Mask, p.contracts.Definition = p.Withheld, p.masker.Mask, p.types.Definition
	}
	a := &App{Project: p, options: options, board: board.New(), configured: cfg.Modified()}
	a.ctx, a.stop = context.WithCancel(context.Background())
	a.board.SetStatus(func(s *api.Status) {
		s.Project, s.Root, s.Untrusted = filepath.Base(cfg.Root), cfg.Root, len(cfg.Withheld) > 0
	})
	a.notice("trust", cfg.TrustNotice()...)
	a.notify = notify.New(cfg.Notify, p.masker.Mask).Queue(func(channel notify.Channel, err error) {
		a.noticeError("notify "+channel.String(), err)
	})
	a.engine, err = engine.New(engine.Parts{
		Store: p.Store, Live: live.New(cfg.Root, cfg.StateDir, p.Store), Guard: p.guard, Masker: p.masker,
		Model: p.model, Board: a.board, Withheld: p.Withheld, Configured: a.configured, OnState: a.announce, OnLook: a.afterSearch,
		Definitions: p.types.Definitions, Sandbox: p.gates.Snapshot(candidates), Candidates: cfg.Model.Candidates,
		OnRecover: func(text string) { a.notice("recovery", text) },
	})
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.engine.Add(p.liveJobs()...)
	a.connectMonitored()
	a.pause(options.Paused)
	a.addBranchJobs()
	if options.Role != Command {
		a.probes = p.newProbes(a.probeModel)
		a.engine.Serve()
		if !options.Dormant || cfg.Sets("nodes") || cfg.Sets("repair") || len(cfg.Probes) > 0 {
			a.startWatching()
		}
	}
	return a, nil
}

// Close stops everything, taking back any write that is not yet verified.
func (a *App) Close() error {
	if a.ctx.Err() != nil {
		return nil
	}
	a.watching.Do(func() {}) // so that no watcher starts from now on
	a.stop()
	if a.engine != nil {
		a.engine.Close()
	}
	a.workers.Wait()
	for _, job := range a.monitored {
		job.Close() // before the board, which they report to
	}
	a.notify.Close(context.Background())
	a.board.Close()
	return a.Project.Close()
}

// Status returns the project's status. After Close it includes any last notification that failed.
func (a *App) Status() api.Status { return a.board.Status() }

// Watch implements api.Client.
func (a *App) Watch(ctx context.Context) (<-chan api.Update, error) {
	if a.options.Role != Command {
		a.startWatching()
	}
	return a.board.Watch(ctx), nil
}

// Do implements api.Client, for the commands that concern one running project.
func (a *App) Do(ctx context.Context, cmd api.Command) (reply api.Reply, err error) {
	switch cmd.Op {
	case api.Pause, api.Resume:
		a.pause(cmd.Op == api.Pause)
	case api.Probe:
		if a.probes == nil {
			return reply, errors.New("no probes are running")
		}
		err = a.probes.RunNow(cmd.Name)
	case api.News:
		reply, err = a.news(ctx, cmd, a.engine.Live.Hold, a.catchUp)
	case api.Look:
		reply, err = a.look(ctx, cmd)
	default:
		reply, err = a.engine.Do(ctx, cmd)
	}
	return reply, a.masked(err)
}

// Own makes the change to the config that an api.Own asks for. The caller reloads it, and then sends the command.
func (a *App) Own(cmd api.Command) error {
	t, err := a.Store.Task(cmd.Task)
	if err == nil {
		_, err = api.RouteOf(&t, api.Own)
	}
	if err != nil {
		return err
	}
	option, err := t.Offered(cmd.Attempt, cmd.Option)
	if err != nil {
		return err
	}
	return a.contracts.Own(t, option)
}

func (a *App) pause(paused bool) {
	a.engine.SetPaused(paused)
	a.board.SetStatus(func(s *api.Status) { s.Paused = paused })
}

// masked hides any secret in an error's text.
func (a *App) masked(err error) error {
	if err == nil {
		return nil
	}
	if text := a.masker.Mask(err.Error()); text != err.Error() {
		return &api.Error{Code: api.CodeOf(err), Text: text}
	}
	return err
}
