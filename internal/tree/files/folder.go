package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
)

// Folder is one folder of a Set with the rules it inherits, so that a watcher can
// read it again without starting from the top.
type Folder struct {
	Path string // Relative to the Set's Root, which is "."

	set    *Set
	ignore ignoreState
	inside bool // Under one of the Set's Roots, rather than on the way to one.
	isDir  bool
}

// Top is the folder at Root, under the ignore rules as they are now.
func (s Set) Top() Folder {
	roots := make([]string, len(s.Roots))
	for i, root := range s.Roots {
		roots[i] = pathname.Rel(s.Root, root)
	}
	s.Roots = roots
	return Folder{Path: ".", set: &s, ignore: ignoreStateAt(s.Root), inside: len(roots) == 0 || slices.Contains(roots, "."), isDir: true}
}

// Listing is what a Set holds directly in one folder.
type Listing struct {
	Files   []string
	Folders []Folder
	Omitted []fs.DirEntry // The rest of what it holds.
	Entries int           // All that the folder holds, in the Set or not.
	Denied  error         // Why it may not be read.
}

// Read lists f. A folder that has gone is empty.
func (f Folder) Read() (Listing, error) {
	entries, err := os.ReadDir(f.abs())
	if err != nil && !IsAbsent(err) {
		return Listing{}, fmt.Errorf("list the project's files: %w", err)
	}
	here := f.enter(func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		return found
	})
	list := Listing{Files: make([]string, 0, len(entries)), Entries: len(entries), Denied: Denial(err)}
	for _, entry := range entries {
		if child, ok := here.child(entry.Name(), entry.Type()); ok && child.isDir {
			list.Folders = append(list.Folders, child)
		} else if ok {
			list.Files = append(list.Files, child.Path)
		} else {
			list.Omitted = append(list.Omitted, entry)
		}
	}
	return list, nil
}

// GitDir is where git keeps the state of the work tree that f is in, or empty outside git.
func (f Folder) GitDir() string {
	if repo := f.enterOnDisk().ignore.repo; repo != nil {
		return repo.dir
	}
	return ""
}

func (f Folder) abs() string { return filepath.Join(f.set.Root, f.Path) }

// enter adds the ignore rules that the folder itself holds.
func (f Folder) enter(has func(name string) bool) *Folder {
	if has("pyvenv.cfg") && f.Path != "." && !slices.Contains(f.set.Roots, f.Path) {
		f.inside = false // A Python environment, whatever its name.
	}
	f.ignore = f.ignore.enter(f.abs(), has)
	return &f
}

func (f Folder) enterOnDisk() *Folder { return f.enter(onDisk(f.abs())) }

func onDisk(dir string) func(name string) bool {
	return func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
}

// child reports whether an entry of an entered folder is in the Set, or leads to one of its Roots.
func (f *Folder) child(name string, kind fs.FileMode) (c Folder, ok bool) {
	c = *f
	c.Path = name
	if f.Path != "." {
		c.Path = f.Path + "/" + name
	}
	named, leads := f.set.matchRoots(c.Path)
	if kind == fs.ModeSymlink {
		// A link to a folder may loop, so it is followed only on the way to a root.
		info, err := os.Stat(c.abs())
		if err != nil || info.IsDir() && !named && !leads {
			return c, false
		}
		kind = info.Mode().Type()
	}
	c.isDir = kind.IsDir()
	if excluded, _ := f.set.Ignore.exact.match(c.Path, c.isDir); excluded || !c.isDir && !kind.IsRegular() {
		return c, false
	}
	c.ignore, ok = f.ignore.child(name, c.isDir)
	if named && c.ignore.ignored {
		c.ignore = ignoreStateOutsideGit()
	}
	c.inside = named || f.inside && ok && !isToolFolder(name) && (c.isDir || !isTemporary(name))
	return c, c.inside || leads && c.isDir
}

// matchRoots reports whether a path is one of Roots, and whether it is a folder above one.
func (s *Set) matchRoots(name string) (named, leads bool) {
	for _, root := range s.Roots {
		rest, ok := strings.CutPrefix(root, name)
		named = named || ok && rest == ""
		leads = leads || ok && strings.HasPrefix(rest, "/")
	}
	return named, leads
}

func isToolFolder(name string) bool { return name == "node_modules" || name == ".git" }

// isTemporary knows the files that editors and desktops put beside the one being saved.
func isTemporary(name string) bool {
	switch filepath.Ext(name) {
	case ".swp", ".swo", ".swx", ".tmp", ".bck", ".crswap", ".kate-swp", ".DS_Store":
		return true
	}
	return name == "4913" || strings.HasSuffix(name, "~") ||
		strings.HasSuffix(name, "___") && strings.Contains(name, "___jb_") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".goutputstream")
}
