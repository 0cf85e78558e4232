// Package pathname converts between the ways of naming one file.
package pathname

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Abs resolves a path that is relative to root, absolute, or starts with "~/".
func Abs(root, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(root, name)
}

// Rel is the form in which mechanic names files: relative to root when inside it, else absolute.
func Rel(root, name string) string {
	name = Abs(root, name)
	if rel, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return name
}

// Real makes a path absolute and, if it exists, resolves its links and its spelling.
func Real(name string) string {
	name, _ = filepath.Abs(name) // Only a vanished working folder fails, and then nothing is found.
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return Spelling(resolved)
	}
	return name
}

// Within reports whether a path exists and, with its links resolved, is root or lies under it.
func Within(root, name string) bool {
	_, err := os.Stat(name)
	return err == nil && !filepath.IsAbs(Rel(root, Real(name)))
}

// IsUnder reports whether a relative path lies below a folder, which may be ".". It goes by the names alone.
func IsUnder(name, dir string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }

// IsAtOrUnder is IsUnder, and is true of the folder itself too. The two may both be absolute.
func IsAtOrUnder(name, dir string) bool { return IsUnder(name+"/", dir) }

// Stem is a file's own name without its extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// CommonFolder is the deepest folder that is or holds each of some relative folders.
func CommonFolder(dirs ...string) string {
	common := dirs[0]
	for _, dir := range dirs {
		for !IsAtOrUnder(dir, common) {
			common = path.Dir(common)
		}
	}
	return common
}

// Fold is equal for two names that macOS treats as the same file.
func Fold(s string) string { return strings.ToLower(norm.NFC.String(s)) }

// Spelling returns an absolute path as its folders list it. A Mac opens a name
// in any letter case, and with accents composed or not, so one file has many paths.
func Spelling(absolute string) string {
	if runtime.GOOS != "darwin" {
		return absolute
	}
	return "/" + spelling(os.DirFS("/"), absolute[1:])
}

func spelling(disk fs.FS, typed string) (stored string) {
	for name := range strings.SplitSeq(typed, "/") {
		entries, _ := fs.ReadDir(disk, path.Join(".", stored)) // in a folder that cannot be listed, the name stays as typed
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
			if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return Fold(e.Name()) == Fold(name) }); i >= 0 {
				name = entries[i].Name()
			}
		}
		stored = path.Join(stored, name)
	}
	return stored
}

// FoldersAbove yields a file's folder and then each of its parents.
func FoldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path.Dir(file); yield(dir) && dir != path.Dir(dir); {
			dir = path.Dir(dir)
		}
	}
}
