package watch

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

// extras are the files named by Options.Also. They are few, so they are always
// polled, and their folders are watched only to hear of a change sooner.
type extras struct {
	root       string
	patterns   []string
	more       func() []string
	versions   map[string]*version // By reported name.
	targets    map[string]bool     // The same files with links resolved, as events name them.
	dirs       map[string]stamp    // The folders in which they are, or would appear.
	nextSearch time.Time

	changed        map[string]bool
	needsRebalance bool
}

func newExtras(root string, patterns []string, more func() []string) (*extras, error) {
	if _, err := files.Glob(root, patterns); err != nil {
		return nil, err
	}
	e := &extras{root: root, patterns: patterns, more: more, versions: map[string]*version{}, changed: map[string]bool{}}
	e.search()
	clear(e.changed)
	return e, nil
}

// poll expands the globs in at most 1% of the time, since one may span a large
// tree. Between those searches it only compares the known files.
func (e *extras) poll() {
	if time.Now().After(e.nextSearch) {
		e.search()
	} else {
		e.compare()
	}
}

func (e *extras) search() {
	began, before := time.Now(), e.dirs
	e.targets, e.dirs = map[string]bool{}, map[string]stamp{}
	patterns := e.patterns
	if e.more != nil {
		patterns = slices.Concat(patterns, e.more())
	}
	for _, pattern := range patterns {
		if base, rest := files.SplitGlob(e.root, pattern); rest != "" {
			e.addDir(base)
		}
		names, _ := files.Glob(e.root, []string{pattern}) // "[a/b.json" turns malformed when its file goes.
		for _, name := range names {
			e.add(name)
		}
	}
	e.needsRebalance = e.needsRebalance || !maps.Equal(before, e.dirs)
	e.compare()
	e.nextSearch = began.Add(100 * time.Since(began))
}

func (e *extras) add(name string) {
	if e.versions[name] == nil {
		e.versions[name] = &version{}
	}
	path := pathname.Abs(e.root, name)
	e.addDir(filepath.Dir(path))
	target := pathname.Real(path)
	e.targets[target] = true
	e.addDir(filepath.Dir(target))
}

func (e *extras) addDir(dir string) {
	dir = pathname.Real(dir)
	e.dirs[dir] = stampOf(dir)
}

func (e *extras) compare() {
	now := time.Now()
	for name, v := range e.versions {
		path := pathname.Abs(e.root, name)
		if v.update(stampOf(path), now, "", path) {
			e.changed[name] = true
		}
		if !v.regular {
			delete(e.versions, name)
		}
	}
}
