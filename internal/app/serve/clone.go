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

	"mechanic/internal/app/queue"
	"mechanic/internal/config"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/git"
)

// sourceOf says where another machine can get a project. That machine uses its own credentials.
func sourceOf(ctx context.Context, root string) (queue.Source, error) {
	repo := git.Open(root)
	origin, errOrigin := repo.Run(ctx, "config", "--get", "remote.origin.url")
	folder, errFolder := repo.Run(ctx, "rev-parse", "--show-prefix")
	if errors.Join(errOrigin, errFolder) != nil {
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
