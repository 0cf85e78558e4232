package toolchain

import (
	"cmp"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
)

// foldersWith lists the folders of the files that pass a test. Fixtures are not the project's own settings.
func (p Project) foldersWith(is func(name string) bool) (dirs []string) {
	for _, name := range p.Files {
		if is(name) && !inFolder(name, "testdata fixtures __fixtures__ node_modules vendor") {
			dirs = append(dirs, path.Dir(name))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// foldersHolding lists the folders with a file whose name matches one of some patterns.
func (p Project) foldersHolding(patterns ...string) []string {
	return p.foldersWith(func(name string) bool { return named(name, patterns...) })
}

// outermost leaves out each folder that is inside another.
func outermost(dirs []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(dirs))), func(dir string) bool {
		return slices.ContainsFunc(dirs, func(outer string) bool { return outer != dir && pathname.IsUnder(dir, outer) })
	})
}

// nearest returns the full path of the first of some files that is in dir or above it, or "".
func (p Project) nearest(dir string, names ...string) string {
	for dir = filepath.Join(p.Root, dir); ; dir = filepath.Dir(dir) {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// program returns the path of the project's own copy of a program, which is in one of some bin folders. Failing that it is the one on PATH, or "".
func (p Project) program(dir, name string, bins ...string) string {
	var own []string
	for _, bin := range bins {
		own = append(own, path.Join(bin, name))
	}
	onPath, _ := exec.LookPath(name) // "" if it is not
	return cmp.Or(p.nearest(dir, own...), onPath)
}

// named reports whether a file's own name matches one of some patterns.
func named(name string, patterns ...string) bool { return matchesAny(patterns, path.Base(name)) }

// among reports whether a word matches one of some patterns, which have spaces between.
func among(patterns, word string) bool { return matchesAny(strings.Fields(patterns), word) }

func matchesAny(patterns []string, word string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, word) // the patterns are valid
		return matches
	})
}
