package tree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Lock gives a throwaway tree to one holder at a time, in this process or another.
type Lock struct{ turn chan struct{} }

// NewLock returns a lock that nobody in this process holds.
func NewLock() Lock { return Lock{make(chan struct{}, 1)} }

// Hold waits for the lock, which other processes know by a file. Calling release again does nothing.
func (l Lock) Hold(ctx context.Context, file string) (release func(), err error) {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	lock := flock.New(file)
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		<-l.turn
		return nil, fmt.Errorf("wait for the copy: %w", err)
	}
	return sync.OnceFunc(func() {
		lock.Close()
		<-l.turn
	}), nil
}

// RemoveAll deletes a path and all below it, even folders that a command left without permissions.
func (d Dir) RemoveAll(path string) error {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return err
	}
	defer root.Close()
	if root.RemoveAll(path) == nil {
		return nil
	}
	_ = fs.WalkDir(root.FS(), path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(name, 0o700) // what is still stuck shows below
		}
		return nil
	})
	return root.RemoveAll(path)
}
