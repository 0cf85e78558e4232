// Package files says which files are a project's source. It walks the tree and
// applies git's ignore rules itself: that is faster than asking git, works in a
// folder that is no repository, and can neither write to the index nor run a hook.
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"mechanic/internal/text/pathname"

	"golang.org/x/sync/errgroup"
)

// Set is a project's source files: everything under Roots that neither git nor
// Ignore leaves out, apart from node_modules and editors' temporary files.
type Set struct {
	Root   string
	Roots  []string // Folders or files in Root; none means all of it. One named here counts even if git ignores it.
	Ignore Patterns
}

// List returns the files as sorted slash paths relative to Root.
func (s Set) List(ctx context.Context) ([]string, error) {
	found, _, err := s.Walk(ctx)
	return found, err
}

// Walk is List, and also says which folders may not be read, and why.
func (s Set) Walk(ctx context.Context) ([]string, map[string]error, error) {
	if err := s.Validate(); err != nil {
		return nil, nil, err
	}
	denied := map[string]error{}
	var (
		mu    sync.Mutex
		found []string
		walk  func(Folder) error
	)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	walk = func(folder Folder) error {
		list, err := folder.Read()
		if err != nil {
			return err
		}
		mu.Lock()
		found = append(found, list.Files...)
		if list.Denied != nil {
			denied[folder.Path] = list.Denied
		}
		mu.Unlock()
		for _, sub := range list.Folders {
			if group.TryGo(func() error { return walk(sub) }) {
				continue
			}
			if err := walk(sub); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	group.Go(func() error { return walk(s.Top()) })
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	slices.Sort(found)
	return found, denied, nil
}

// Keep returns the paths that List gives, or would give if they existed. It keeps their order, and makes them relative to Root.
func (s Set) Keep(ctx context.Context, paths []string) []string {
	entered := map[string]*Folder{}
	var enter func(dir string) *Folder
	enter = func(dir string) *Folder {
		folder, known := entered[dir]
		if known {
			return folder
		}
		if dir == "." {
			folder = s.Top().enterOnDisk()
		} else if parent := enter(path.Dir(dir)); parent != nil {
			if sub, ok := parent.child(path.Base(dir), typeOf(pathname.Abs(s.Root, dir), fs.ModeDir)); ok && sub.isDir {
				folder = sub.enterOnDisk()
			}
		}
		entered[dir] = folder
		return folder
	}
	var kept []string
	for _, name := range paths {
		name = pathname.Rel(s.Root, name)
		if !filepath.IsLocal(name) || ctx.Err() != nil {
			continue
		}
		if parent := enter(path.Dir(name)); parent != nil {
			if file, ok := parent.child(path.Base(name), typeOf(pathname.Abs(s.Root, name), 0)); ok && !file.isDir {
				kept = append(kept, name)
			}
		}
	}
	return kept
}

// Validate reports a Root or an entry of Roots that is missing or out of bounds.
func (s Set) Validate() error {
	if _, err := os.Stat(s.Root); err != nil {
		return fmt.Errorf("open the project: %w", err)
	}
	for _, root := range s.Roots {
		if !filepath.IsLocal(pathname.Rel(s.Root, root)) {
			return fmt.Errorf("%q is outside the project %s: name a folder or file inside it", root, s.Root)
		}
		if _, err := os.Stat(pathname.Abs(s.Root, root)); Denial(err) != nil {
			return fmt.Errorf("%q %w", root, Denial(err))
		} else if err != nil {
			return fmt.Errorf("%q does not exist in %s: correct the path, or take it out of repair.roots", root, s.Root)
		}
	}
	return nil
}

func typeOf(name string, ifMissing fs.FileMode) fs.FileMode {
	if info, err := os.Lstat(name); err == nil {
		return info.Mode().Type()
	}
	return ifMissing
}

// Denial explains an error that refuses access, and is nil for any other.
func Denial(err error) error {
	switch {
	case errors.Is(err, syscall.EPERM): // macOS guards Documents, Desktop and Downloads so, and launchd has none of the terminal's grants.
		return errors.New("cannot be read: the system forbids it; on macOS, allow mechanic under Privacy & Security in System Settings")
	case errors.Is(err, fs.ErrPermission):
		return errors.New("cannot be read: permission denied")
	}
	return nil
}

// IsAbsent reports whether err means that a path is missing or forbidden, and not that the attempt failed, as when descriptors run out.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR)
}
