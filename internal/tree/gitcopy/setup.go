package gitcopy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/snapshot"
)

// Setup is what the last installation left. Its paths are relative to Top.
type Setup struct {
	// Key is what the installation was made from. It is empty if there is none.
	Key string `json:"key"`
	// Dependencies are folders that a reset leaves alone, so nothing that is not trusted may write to them.
	Dependencies []string `json:"dependencies"`
	// Made is the rest, such as generated code. A reset puts it back as it was.
	Made []string `json:"made"`
	// Linked are node_modules folders elsewhere, by absolute path, that packages are links into.
	Linked []string `json:"linked"`
}

// Caches are the folders inside dependencies that tools expect to write to. A reset removes them.
func (s Setup) Caches() (caches []string) {
	for _, dir := range s.Dependencies {
		if path.Base(dir) == "node_modules" {
			for _, name := range snapshot.ModuleCaches {
				caches = append(caches, path.Join(dir, name))
			}
		}
	}
	return caches
}

// clash names a dependency folder that checking out a commit would write into or replace.
func (s Setup) clash(entries listing) string {
	for _, dir := range s.Dependencies {
		if _, taken := entries[dir]; taken || !entries.canHold(dir) {
			return dir
		}
	}
	return ""
}

// Setup returns what is installed in the copy, which only its holder can rely on.
func (t *Tree) Setup() Setup {
	var s Setup
	record, _ := os.ReadFile(t.path("setup.json"))
	if json.Unmarshal(record, &s) != nil {
		return Setup{}
	}
	for _, dir := range s.Dependencies {
		abs := filepath.Join(t.Top(), dir)
		if real, err := filepath.EvalSymlinks(abs); err != nil || real != abs {
			return Setup{} // removed, or replaced with a link that must not be followed
		}
	}
	return s
}

// Install calls run, unless that has been done for key and the same submodules already. Since run is not sandboxed, it
// gets a fresh checkout of base, with nothing left by code that ran earlier.
func (h *Held) Install(ctx context.Context, base, key string, run func() error) error {
	t := h.t
	files, err := t.layoutOf(ctx, base)
	key += files.key()
	if setup := t.Setup(); err != nil || setup.Key == key && setup.clash(files.listing) == "" {
		return err
	}
	if err := h.Empty(); err != nil {
		return err
	}
	if err := h.reset(ctx, base, files); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	left, err := t.untracked(files.listing, nil)
	if err != nil {
		return err
	}
	// A submodule's empty folder is git's doing, and .git is made anew each time.
	return t.saveSetup(key, slices.DeleteFunc(left, func(name string) bool { return files.listing[name] != treeEntry{} || name == dotGit }))
}

// Empty removes the files and all that was installed.
func (h *Held) Empty() error {
	for _, name := range []string{"setup.json", "index", "submodules", "made", "tree"} {
		if err := h.t.remove(h.t.path(name)); err != nil {
			return fmt.Errorf("empty the copy: %w", err)
		}
	}
	return nil
}

func (t *Tree) saveSetup(key string, left []string) error {
	s := Setup{Key: key}
	if err := os.MkdirAll(t.path("made"), 0o700); err != nil {
		return err
	}
	for _, name := range left {
		info, err := os.Lstat(filepath.Join(t.Top(), name))
		switch {
		case err != nil:
			return err
		case info.IsDir() && isDependency(name):
			s.Dependencies = append(s.Dependencies, name)
		default:
			s.Made = append(s.Made, name)
		}
		if path.Base(name) == "node_modules" {
			s.Linked = append(s.Linked, t.linked(name)...)
		}
	}
	slices.Sort(s.Linked)
	s.Linked = slices.Compact(s.Linked)
	// The files in gates.copy are copied afresh each time, so they must not be saved with the setup.
	filesToCopy, err := snapshot.Admitted(t.cfg, t.Checkout())
	if err != nil {
		return err
	}
	if err := copyMissing(t.Top(), t.path("made"), s.Made); err != nil {
		return err
	}
	for _, name := range filesToCopy {
		os.Remove(filepath.Join(t.path("made"), t.fromTop(name)))
	}
	record, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(t.path("setup.json"), record, 0o600)
}

func (t *Tree) linked(modules string) (outside []string) {
	dir := os.DirFS(filepath.Join(t.Top(), modules))
	plain, _ := fs.Glob(dir, "*")
	scoped, _ := fs.Glob(dir, "@*/*")
	for _, name := range append(plain, scoped...) {
		real := pathname.Real(filepath.Join(t.Top(), modules, name))
		if above, _, ok := strings.Cut(real, "/node_modules/"); ok && !strings.HasPrefix(real, t.Top()+"/") {
			outside = append(outside, above+"/node_modules")
		}
	}
	return outside
}

func isDependency(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool {
		return slices.Contains([]string{"node_modules", ".yarn", ".pnpm-store", ".venv", "venv", "vendor"}, part)
	})
}

// addUntracked adds the files that no commit has.
func (t *Tree) addUntracked(s Setup) error {
	filesToCopy, err := snapshot.Admitted(t.cfg, t.Checkout())
	if err != nil {
		return err
	}
	top, err := os.OpenRoot(t.Top())
	if err != nil {
		return err
	}
	defer top.Close()
	for _, name := range filesToCopy {
		if err := copyOne(filepath.Join(t.cfg.Root, name), os.Stat, top, t.fromTop(name)); err != nil {
			return fmt.Errorf("gates.copy: %w", err)
		}
	}
	return copyMissing(t.path("made"), t.Top(), s.Made)
}

// copyMissing copies files and folders between two trees, and replaces nothing.
func copyMissing(from, to string, names []string) error {
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		err := filepath.WalkDir(filepath.Join(from, name), func(abs string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			return copyOne(abs, os.Lstat, root, abs[len(from)+1:])
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// copyOne copies one thing into root, unless something has its name already.
func copyOne(source string, stat func(string) (fs.FileInfo, error), root *os.Root, name string) error {
	if _, err := root.Lstat(name); err == nil {
		return nil
	}
	info, err := stat(source)
	if err != nil {
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	switch info.Mode().Type() {
	case fs.ModeDir:
		return root.Mkdir(name, 0o755)
	case fs.ModeSymlink:
		target, err := os.Readlink(source)
		if err != nil {
			return err
		}
		return root.Symlink(target, name)
	case 0:
		content, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return root.WriteFile(name, content, info.Mode().Perm())
	}
	return nil
}
