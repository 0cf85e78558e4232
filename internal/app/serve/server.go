package serve

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/config"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
)

// Options say what to serve.
type Options struct {
	// Root is the project to serve if none is registered, or if Only is set.
	Root string
	Only bool
	Log  *slog.Logger
	// Queue is the URL of a PostgreSQL database through which machines share work, or empty.
	Queue string
	// Lease is how long a silent machine keeps its work from that queue.
	Lease time.Duration
}

// server looks after a changing set of repositories.
type server struct {
	Options
	repos  map[string]*repository
	count  atomic.Int64
	worker *worker // nil with no queue
}

// repository is one that the server has open, or is trying to open.
type repository struct {
	*Host     // nil while it cannot be opened
	paused    bool
	lastError string
	retryAt   time.Time
	night     time.Time // the start of the last night whose run began
}

// tick is how often the list of repositories and the wall clock are looked at.
const tick = time.Second

// Run serves until ctx ends, and then stops cleanly.
func Run(ctx context.Context, options Options) error {
	s := &server{Options: options, repos: map[string]*repository{}}
	defer s.close()
	registry, err := readRegistry()
	if err != nil {
		return err
	}
	if s.Queue != "" {
		if s.worker, err = newWorker(ctx, options); err != nil {
			return err
		}
	}
	// With a single project, failing to open it fails the command.
	single := s.Only || len(registry) == 0 && s.rootIsProject()
	if single {
		if err := s.open(s.repository(s.Root), s.Root); err != nil {
			return err
		}
	}
	s.reconcile(ctx, s.wanted(registry, single))
	if s.worker != nil {
		if err := s.worker.start(ctx); err != nil {
			return err
		}
	}
	s.Log.Info("serving", "repos", len(s.repos))
	for {
		if registry, err = readRegistry(); err != nil {
			s.Log.Error("cannot read the list of repositories", "error", err)
		} else {
			s.reconcile(ctx, s.wanted(registry, single))
		}
		for root, repo := range s.repos {
			if repo.Host != nil && !repo.paused {
				s.nightly(ctx, root, repo, time.Now())
			}
		}
		select {
		case <-ctx.Done():
			s.Log.Info("stopping")
			return nil
		case <-time.After(tick):
		}
	}
}

func (s *server) wanted(registry []registered, single bool) []registered {
	if s.Only {
		registry = slices.DeleteFunc(registry, func(r registered) bool { return r.Root != s.Root })
	}
	if single && !slices.ContainsFunc(registry, func(r registered) bool { return r.Root == s.Root }) {
		registry = append(registry, registered{Root: s.Root})
	}
	return registry
}

func (s *server) repository(root string) *repository {
	if s.repos[root] == nil {
		s.repos[root] = &repository{}
	}
	return s.repos[root]
}

// reconcile opens, pauses and closes repositories to match the list.
func (s *server) reconcile(ctx context.Context, wanted []registered) {
	s.count.Store(int64(len(wanted)))
	listed := map[string]bool{}
	for _, r := range wanted {
		listed[r.Root] = true
		repo := s.repository(r.Root)
		if repo.Host == nil && time.Now().After(repo.retryAt) && ctx.Err() == nil {
			repo.paused = r.Paused
			s.tryOpen(repo, r.Root)
		}
		if repo.Host != nil && repo.paused != r.Paused {
			op := map[bool]api.Op{true: api.Pause, false: api.Resume}[r.Paused]
			_, _ = repo.Do(ctx, api.Command{Op: op}) // it cannot fail
			repo.paused = r.Paused
			s.Log.Info(string(op), "repo", r.Root)
		}
	}
	for root, repo := range s.repos {
		if !listed[root] {
			s.closeRepo(root, repo)
			delete(s.repos, root)
		}
	}
}

// tryOpen opens a repository, or says once why it cannot and tries again later.
func (s *server) tryOpen(repo *repository, root string) {
	err := s.open(repo, root)
	if err == nil {
		return
	}
	repo.retryAt = time.Now().Add(10 * tick)
	if err.Error() != repo.lastError {
		repo.lastError = err.Error()
		s.Log.Warn("cannot serve it yet", "repo", root, "error", err)
	}
}

func (s *server) open(repo *repository, root string) (err error) {
	if _, err := config.FindRoot(root); err != nil {
		return err
	}
	options := logging(s.Log, root)
	options.Role, options.Paused, options.Pace = app.Server, repo.paused, s.pace
	options.Dormant = root != s.Root && s.count.Load() > 1
	if s.worker != nil {
		options.Ledger, options.Enqueue = s.worker.queue, s.worker.enqueueIssue
	}
	repo.Host, err = NewHost(root, options)
	if errors.Is(err, errTaken) {
		return errors.New("another mechanic is working on it; start `serve` first, and consoles attach to that")
	}
	if err == nil && s.worker != nil {
		s.worker.setHost(root, repo.Host)
	}
	return err
}

// logging returns options that log what happens in a project.
func logging(log *slog.Logger, root string) app.Options {
	log = log.With("repo", root)
	return app.Options{
		Log: func(t task.Task) {
			log.Info("task", "id", t.ID, "kind", t.Kind, "state", t.State, "about", t.Message, "reason", t.Reason)
		},
		Warn: func(text string) { log.Warn(text) },
	}
}

// rootIsProject is false if Root is only the folder that a service or a worker happened to start in.
func (s *server) rootIsProject() bool {
	if _, err := os.Stat(filepath.Join(s.Root, config.FileName)); err == nil {
		return true
	}
	home, _ := filepath.EvalSymlinks(pathname.Abs("/", "~/"))
	return s.worker == nil && s.Root != home && s.Root != "/"
}

// pace spreads polling over the repositories. An idle poll is answered 304, which
// GitHub's hourly limit does not count; this keeps under its limit of 900 requests a minute.
func (s *server) pace() time.Duration {
	const perRepository = 300 * time.Millisecond
	return time.Duration(max(s.count.Load()-1, 0)) * perRepository
}

func (s *server) closeRepo(root string, repo *repository) {
	if repo.Host == nil {
		return
	}
	if s.worker != nil {
		s.worker.setHost(root, nil)
	}
	if err := repo.Close(); err != nil {
		s.Log.Error("cannot close it", "repo", root, "error", err)
	}
}

func (s *server) close() {
	if s.worker != nil {
		s.worker.stop()
		defer s.worker.queue.Close() // only once no task can need the ledger
	}
	var closing sync.WaitGroup
	for root, repo := range s.repos {
		closing.Go(func() { s.closeRepo(root, repo) })
	}
	closing.Wait()
}
