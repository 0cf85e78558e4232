package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob returns the regular files that paths or globs name, sorted, and in the form that pathname.Rel gives. A name that
// exists is never read as a glob, so "app/[id]/*.tsx" works. No wildcard leads into node_modules or .git.
func Glob(root string, patterns []string) ([]string, error) {
	var found []string
	for _, pattern := range patterns {
		base, glob := SplitGlob(root, pattern)
		matches, err := expand(base, glob)
		if err != nil {
			return nil, malformed(pattern)
		}
		for _, name := range matches {
			name = filepath.Join(base, name)
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
				found = append(found, pathname.Rel(root, name))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// Within is Glob for a list in which a folder stands for every file below it.
func Within(root string, entries []string) ([]string, error) {
	var patterns []string
	for _, entry := range entries {
		patterns = append(patterns, PatternOf(root, entry))
	}
	return Glob(root, patterns)
}

// PatternOf returns the glob for every file below a folder. Any other entry is its own pattern.
func PatternOf(root, entry string) string {
	if info, err := os.Stat(pathname.Abs(root, entry)); err == nil && info.IsDir() {
		return filepath.Join(entry, "**")
	}
	return entry
}

// IsGlob reports whether a pattern has wildcards.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

// SplitGlob splits a pattern into the longest path that exists as written, and the rest.
func SplitGlob(root, pattern string) (base, glob string) {
	whole := pathname.Abs(root, pattern)
	for base = whole; base != filepath.Dir(base); base = filepath.Dir(base) {
		if _, err := os.Stat(base); err == nil {
			break
		}
	}
	glob, _ = filepath.Rel(base, whole)
	if glob == "." {
		glob = ""
	}
	return base, glob
}

func expand(base, glob string) ([]string, error) {
	if glob == "" {
		return []string{"."}, nil
	}
	if !doublestar.ValidatePattern(glob) {
		return nil, doublestar.ErrBadPattern
	}
	var options []doublestar.GlobOption
	if strings.Contains(glob, "**") {
		options = append(options, doublestar.WithNoFollow()) // A link may loop.
	}
	return doublestar.Glob(withoutToolFolders(base), glob, options...)
}

// withoutToolFolders is a folder whose listings omit node_modules and .git, though they can be named.
type withoutToolFolders string

func (dir withoutToolFolders) Open(name string) (fs.File, error) {
	return os.DirFS(string(dir)).Open(name)
}

func (dir withoutToolFolders) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(filepath.Join(string(dir), name))
}

func (dir withoutToolFolders) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(filepath.Join(string(dir), name))
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isToolFolder(e.Name()) }), err
}
