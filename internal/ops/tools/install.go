package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"mechanic/internal/shell"
)

const installTimeout = 10 * time.Minute

// Install downloads the packages unless they are there, and returns their folder. The folder
// appears whole or not at all. Of two calls at once, the second waits and finds the work done.
func Install(ctx context.Context) (string, error) {
	if dir, err := Dir(); err == nil {
		return dir, nil
	}
	target := location()
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return "", fmt.Errorf("create the tools' folder: %w; set XDG_CACHE_HOME to a folder you can write", err)
	}
	lock := flock.New(target + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", fmt.Errorf("lock the tools' folder: %w", err)
	}
	defer lock.Close()
	if dir, err := Dir(); err == nil {
		return dir, nil
	}

	// Either folder may hold the remains of an install that was killed or damaged.
	staging := target + ".partial"
	if err := errors.Join(os.RemoveAll(staging), os.RemoveAll(target)); err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	if err := download(ctx, staging); err != nil {
		return "", err
	}
	if err := os.Rename(staging, target); err != nil {
		return "", err
	}
	return Dir()
}

// download has npm fill a new folder. The registry and the proxy are the user's own, and npm holds each package to the lock file's checksum.
func download(ctx context.Context, dir string) error {
	err := errors.Join(
		os.Mkdir(dir, 0o755),
		os.WriteFile(filepath.Join(dir, "package.json"), manifest, 0o644),
		os.WriteFile(filepath.Join(dir, "package-lock.json"), lockFile, 0o644),
	)
	if err != nil {
		return err
	}
	ran, err := shell.Run(ctx, shell.Command{
		// Without --prefix, npm would look upward for a workspace that the folder is part of.
		Args: []string{"npm", "ci", "--prefix", dir, "--ignore-scripts", "--no-bin-links", "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"},
		Dir:  dir, Timeout: installTimeout,
	})
	switch {
	case errors.Is(err, shell.ErrNotFound):
		return errors.New("npm is not on PATH; install Node 20 or later, which brings it")
	case err != nil:
		return fmt.Errorf("npm could not install the tools: %s", cmp.Or(strings.TrimSpace(ran.Output), err.Error()))
	case !complete(dir):
		return errors.New("npm left some of the tools out; see `npm config list` for a setting such as dry-run")
	}
	return nil
}
