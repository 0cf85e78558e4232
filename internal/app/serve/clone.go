package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"mechanic/internal/app"
	"mechanic/internal/app/queue"
	"mechanic/internal/config"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/git"
	"mechanic/internal/tree/gitcopy"
)

// sourceOf says where another machine can get a project. That machine uses its own credentials.
func sourceOf(ctx context.Context, root string) (queue.Source, error) {
	repo := git.Open(root)
	origin := repo.Origin(ctx)
	folder, err := repo.Run(ctx, "rev-parse", "--show-prefix")
	if origin == "" || err != nil {
		return queue.Source{}, errors.New("work cannot be shared without a git remote called origin")
	}
	if strings.HasPrefix(origin, "http://") || strings.HasPrefix(origin, "https://") {
		origin = git.Redact(origin)
	} else if !strings.Contains(origin, ":") {
		origin = pathname.Abs(strings.TrimSuffix(root+"/", folder), origin)
	}
	return queue.Source{Origin: origin, Folder: strings.TrimSuffix(folder, "/")}, nil
}

func clonesDir() string { return filepath.Join(config.StateRoot(), "clones") }

func cloneOf(source queue.Source) (dir string) {
	return filepath.Join(clonesDir(), fmt.Sprintf("%s-%.12s", strings.TrimSuffix(path.Base(source.Origin), ".git"), task.HashOf(task.Encode(source))))
}

// markerSuffix ends the name of a file beside each clone. The file holds the clone's source, and its time is that of the last order.
const markerSuffix = ".json"

// updateClone returns a project's folder in this machine's own clone of it, brought up to date.
func updateClone(ctx context.Context, source queue.Source) (root string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Minute)
	defer cancel()
	if source.Folder != "" && !filepath.IsLocal(source.Folder) {
		return "", fmt.Errorf("%s is not a folder of %s", source.Folder, source.Origin)
	}
	dir := cloneOf(source)
	if err := cmp.Or(os.MkdirAll(dir, 0o700), config.WritePrivate(dir+markerSuffix, task.Encode(source))); err != nil {
		return "", err
	}
	// Unlike `git clone`, these can be repeated after a crash. Nothing else writes here, so any lock is stale.
	os.Remove(filepath.Join(dir, ".git", "index.lock"))
	os.Remove(filepath.Join(dir, ".git", "config.lock"))
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"config", "--", "remote.origin.url", source.Origin},
		{"fetch", "--quiet", "--no-tags", "origin", "HEAD"},
		{"reset", "--quiet", "--hard", "FETCH_HEAD"},
	} {
		if _, err := git.Open(dir).Run(ctx, args...); err != nil {
			return "", fmt.Errorf("clone %s: %w", source.Origin, err)
		}
	}
	return config.FindRoot(filepath.Join(dir, source.Folder))
}

const (
	upkeepInterval = 10 * time.Minute
	// cloneLife is how long a clone is kept after its last order.
	cloneLife = 30 * 24 * time.Hour
)

// maintainClones follows up the pull requests of each clone that is not in use, and empties old clones.
func (w *worker) maintainClones(ctx context.Context) {
	for {
		entries, _ := os.ReadDir(clonesDir()) // there is none before the first order
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), markerSuffix) || ctx.Err() != nil {
				continue
			}
			marker := filepath.Join(clonesDir(), entry.Name())
			err := w.maintainClone(ctx, marker)
			if err != nil && !errors.Is(err, errTaken) && ctx.Err() == nil {
				w.log.Warn("cannot look after a clone", "clone", strings.TrimSuffix(marker, markerSuffix), "error", err)
			}
		}
		select {
		case <-time.After(upkeepInterval):
		case <-ctx.Done():
			return
		}
	}
}

func (w *worker) maintainClone(ctx context.Context, marker string) error {
	content, err := os.ReadFile(marker)
	source, badMarker := task.Decode[queue.Source](content)
	if err = cmp.Or(err, badMarker); err != nil {
		return err
	}
	release, ok := w.reserve(source)
	if !ok {
		return nil
	}
	defer release()
	host, err := openIdleClone(source)
	if err != nil {
		return err
	}
	defer host.Close()
	err = host.App().FollowUp(ctx)
	if info, _ := os.Stat(marker); info == nil || time.Since(info.ModTime()) < cloneLife {
		return err
	}
	emptied, err := emptyClone(ctx, cloneOf(source), host.App())
	if emptied {
		w.log.Info("emptied a clone that has had no work for a month", "clone", cloneOf(source))
	}
	return err
}

// openIdleClone makes this process the writer of a clone that has no order.
func openIdleClone(source queue.Source) (*Host, error) {
	root := filepath.Join(cloneOf(source), source.Folder)
	if err := os.MkdirAll(root, 0o700); err != nil { // its fetch may have failed, or someone removed it
		return nil, err
	}
	root, err := config.FindRoot(root)
	if err != nil {
		return nil, err
	}
	return NewHost(root, app.Options{})
}

// emptyClone deletes a clone's files and its copy, unless a decision waits or a commit was
// never pushed. The empty folder stays, since the clone's history is kept under its path.
func emptyClone(ctx context.Context, dir string, project *app.App) (bool, error) {
	if waiting, err := undecided(project.Store); waiting > 0 || err != nil {
		return false, err
	}
	gone, err := gitcopy.New(project.Config).Discard(ctx)
	if !gone || err != nil {
		return false, err
	}
	if err := cmp.Or(os.RemoveAll(dir), os.MkdirAll(project.Config.Root, 0o700)); err != nil {
		return false, err
	}
	return true, os.Remove(dir + markerSuffix)
}
