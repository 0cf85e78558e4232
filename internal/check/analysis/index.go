package analysis

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/tree"
)

// Index knows the project's files, when each was written, and roughly what each imports.
type Index struct {
	root string

	mu      sync.Mutex
	entries map[string]*indexed // nil until the first sync
	// reading is held while imports are read, which is too slow to do under mu.
	reading sync.Mutex
}

type indexed struct {
	modified time.Time
	size     int64
	hash     task.Hash // known once it has been saved
	imports  []string  // the words of its imports; read when first needed
	read     bool
}

// NewIndex returns an empty one.
func NewIndex(root string) *Index { return &Index{root: root} }

func (x *Index) has(file string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.entries[file] != nil
}

// Files lists them, as they were last seen.
func (x *Index) Files() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Sorted(maps.Keys(x.entries))
}

func (x *Index) read(file string) []byte {
	content, _ := tree.ReadFile(filepath.Join(x.root, file)) // one that cannot be read counts as gone
	return content
}

func (x *Index) stat(file string) *indexed {
	info, err := os.Stat(filepath.Join(x.root, file))
	if err != nil {
		return nil
	}
	return &indexed{modified: info.ModTime(), size: info.Size()}
}

// Sync takes a new list of the files, and returns those that differ from the last. The first list has no changes.
func (x *Index) Sync(files []string) (changed []string) {
	entries := make(map[string]*indexed, len(files))
	for _, file := range files {
		if now := x.stat(file); now != nil {
			entries[file] = now
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for file, was := range x.entries {
		if entries[file] == nil {
			changed = append(changed, file)
		} else if now := entries[file]; now.size == was.size && now.modified.Equal(was.modified) {
			entries[file] = was
		}
	}
	for file, now := range entries {
		if x.entries != nil && x.entries[file] != now {
			changed = append(changed, file)
		}
	}
	x.entries = entries
	return changed
}

// Update takes in some saved files. It returns those whose content may have changed, and those that are new.
// Leaving out the rest keeps a command that rewrites its own output from setting itself off for ever.
func (x *Index) Update(files []string) (changed, added []string) {
	for _, file := range files {
		now := x.stat(file)
		if now != nil && now.size <= syntax.MaxSize {
			now.hash = task.HashOf(x.read(file))
		}
		x.mu.Lock()
		was := x.entries[file]
		x.entries[file] = now
		if now == nil {
			delete(x.entries, file)
		}
		x.mu.Unlock()
		if was == nil && now != nil {
			added = append(added, file)
		}
		if was == nil || now == nil || now.hash == "" || now.hash != was.hash {
			changed = append(changed, file)
		}
	}
	return changed, added
}

// isOnlyOneOfItsKind reports whether no other file has a file's extension.
func (x *Index) isOnlyOneOfItsKind(file string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	for other := range x.entries {
		if other != file && path.Ext(other) == path.Ext(file) {
			return false
		}
	}
	return true
}
