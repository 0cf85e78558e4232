package gitcopy

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

// Held is the copy's files, for one user at a time.
type Held struct {
	t *Tree
	// Release gives them up. Calling it again does nothing.
	Release func()
}

// Lock waits for the files, and leaves them as the last holder did.
func (t *Tree) Lock(ctx context.Context) (*Held, error) {
	release, err := t.lock.Hold(ctx, t.path("lock"))
	if err != nil {
		return nil, err
	}
	os.Remove(t.path("index.lock")) // left by a holder that was killed
	return &Held{t: t, Release: release}, nil
}

// At is the copy at one commit. It is a check.Copy.
type At struct {
	tree   *Tree
	commit string
}

// At names the copy at a commit, with whatever is installed. It installs nothing: package gate's Copy does.
func (t *Tree) At(commit string) At { return At{t, commit} }

// Root is the project's folder in the copy.
func (a At) Root() string { return a.tree.Root() }

// Hold waits for the files and resets them to the commit.
func (a At) Hold(ctx context.Context) (release func(), err error) {
	held, err := a.tree.Lock(ctx)
	if err != nil {
		return nil, err
	}
	files, err := a.tree.layoutOf(ctx, a.commit)
	if err == nil && a.tree.Setup().clash(files.listing) != "" { // the project now commits what was installed
		err = held.Empty()
	}
	if err == nil {
		err = held.reset(ctx, a.commit, files)
	}
	if err != nil {
		held.Release()
		return nil, err
	}
	return held.Release, nil
}

// Reset leaves the files of the commit and its submodules, a fresh .git, what setup made and what gates.copy admits, and nothing else.
func (h *Held) Reset(ctx context.Context, commit string) error {
	files, err := h.t.layoutOf(ctx, commit)
	if err != nil {
		return err
	}
	return h.reset(ctx, commit, files)
}

func (h *Held) reset(ctx context.Context, commit string, files layout) error {
	t := h.t
	if err := os.MkdirAll(t.Top(), 0o755); err != nil {
		return err
	}
	setup := t.Setup()
	if dir := setup.clash(files.listing); dir != "" {
		return fmt.Errorf("commit %.7s has files where %s is installed", commit, dir)
	}
	untracked, err := t.untracked(files.listing, setup.Dependencies)
	if err != nil {
		return err
	}
	for _, name := range append(untracked, setup.Caches()...) {
		if err := t.remove(filepath.Join(t.Top(), name)); err != nil {
			return fmt.Errorf("clean the copy: %w", err)
		}
	}
	if _, err := t.repo("GIT_WORK_TREE="+t.Top()).Run(ctx, "read-tree", "--reset", "-u", "--end-of-options", commit); err != nil {
		return err
	}
	for _, s := range files.submodules {
		if err := t.fill(ctx, s); err != nil {
			return err
		}
	}
	if real, err := filepath.EvalSymlinks(t.Root()); err != nil || real != t.Root() {
		return fmt.Errorf("commit %.7s has no folder %s: push the project, or name its branch in issues.base", commit, t.paths().prefix)
	}
	if err := t.showHistory(ctx, commit, files, setup); err != nil {
		return fmt.Errorf("give the copy its history: %w", err)
	}
	return t.addUntracked(setup)
}

// untracked lists what is on disk and neither in a commit nor in kept. It is not left
// to git clean, which spares any ".git" and gives up at a folder without permissions.
func (t *Tree) untracked(entries listing, kept []string) (untracked []string, err error) {
	const enter, skip = 1, 2
	folders := map[string]int{".": enter}
	addParents := func(name string) {
		for dir := path.Dir(name); folders[dir] == 0; dir = path.Dir(dir) {
			folders[dir] = enter
		}
	}
	for name := range entries {
		addParents(name)
	}
	for _, name := range kept {
		addParents(name)
		folders[name] = skip
	}
	top := t.Top()
	err = filepath.WalkDir(top, func(abs string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := "."
		if abs != top {
			name = abs[len(top)+1:]
		}
		switch {
		case d.IsDir() && folders[name] == enter:
			return os.Chmod(abs, 0o755)
		case d.IsDir() && folders[name] == skip:
		case !entries[name].sameKind(d):
			untracked = append(untracked, name)
		}
		if d.IsDir() {
			return filepath.SkipDir
		}
		return nil
	})
	return untracked, err
}

// sameKind reports whether something on disk has the entry's file type, so that git can compare their content.
func (e treeEntry) sameKind(d fs.DirEntry) bool {
	const link, readWrite = "120000", 0o600
	if !e.regular() {
		return e.mode == link && d.Type() == fs.ModeSymlink
	}
	info, err := d.Info()
	return err == nil && info.Mode().IsRegular() && info.Mode()&readWrite == readWrite
}

// remove deletes something of the copy's, by its absolute path.
func (t *Tree) remove(path string) error {
	dir := filepath.Dir(t.paths().dir)
	return tree.Dir(dir).RemoveAll(pathname.Rel(dir, path))
}
