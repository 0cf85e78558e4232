package analysis

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"mechanic/internal/lang"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/tree"
)

// index knows the project's files, when each was written, and roughly what each imports.
type index struct {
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

func newIndex(root string) *index { return &index{root: root} }

func (x *index) has(file string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.entries[file] != nil
}

func (x *index) files() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Sorted(maps.Keys(x.entries))
}

func (x *index) stat(file string) *indexed {
	info, err := os.Stat(filepath.Join(x.root, file))
	if err != nil {
		return nil
	}
	return &indexed{modified: info.ModTime(), size: info.Size()}
}

// sync takes a new list of the files, and returns those that differ from the last. The first list has no changes.
func (x *index) sync(files []string) (changed []string) {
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

// update takes in some saved files. It returns those whose content may have changed, and those that are new.
// Leaving out the rest keeps a command that rewrites its own output from setting itself off for ever.
func (x *index) update(files []string) (changed, added []string) {
	for _, file := range files {
		now := x.stat(file)
		if now != nil && now.size <= syntax.MaxSize {
			content, _ := tree.ReadFile(filepath.Join(x.root, file))
			now.hash = task.HashOf(content)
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

// importers returns the files that may import some of the changed ones, and those that may do so
// through others. It goes by the words of the imports and resolves none, so aliases and workspace
// packages need no settings, and it errs toward too many.
func (x *index) importers(changed []string) (near, far []string) {
	byWord := x.filesByImport()
	seen, asked := map[string]bool{}, map[string]bool{}
	for _, file := range changed {
		seen[file] = true
	}
	for frontier, into := changed, &near; len(frontier) > 0; into = &far {
		var next []string
		for _, file := range frontier {
			for _, name := range importedAs(file) {
				if asked[name] {
					continue
				}
				asked[name] = true
				for _, importer := range byWord[name] {
					if !seen[importer] {
						seen[importer], next = true, append(next, importer)
					}
				}
			}
		}
		*into, frontier = append(*into, next...), next
	}
	if slices.ContainsFunc(changed, x.isGlobal) {
		far = append(far, slices.DeleteFunc(x.files(), func(file string) bool { return seen[file] })...)
	}
	return near, far
}

// isGlobal reports whether a file may be used by others that do not name it: a script that
// is no module, or a package at a module's top, which is imported by the module's name.
func (x *index) isGlobal(file string) bool {
	switch l := lang.Of(file); {
	case l.PackagePerFolder:
		return x.has(path.Join(path.Dir(file), "go.mod"))
	case !l.IsScript():
		return false
	case strings.HasSuffix(file, ".d.ts"):
		return true
	}
	content, _ := tree.ReadFile(filepath.Join(x.root, file))
	return content != nil && (bytes.Contains(content, []byte("declare global")) || bytes.Contains(content, []byte("declare module")) ||
		!bytes.Contains(content, []byte("export")) && !bytes.Contains(content, []byte("import")))
}

func (x *index) filesByImport() map[string][]string {
	x.mu.Lock()
	entries := maps.Clone(x.entries)
	x.mu.Unlock()
	x.reading.Lock()
	defer x.reading.Unlock()
	byWord := map[string][]string{}
	for file, e := range entries {
		if !e.read && lang.Of(file).Kind == lang.Program {
			content, _ := tree.ReadFile(filepath.Join(x.root, file))
			e.imports, e.read = importWords(file, content), true
		}
		for _, word := range e.imports {
			byWord[word] = append(byWord[word], file)
		}
	}
	return byWord
}

// importWords returns the parts of each name that a file imports.
func importWords(file string, content []byte) (words []string) {
	for _, name := range lang.Summarize(file, content).Imports {
		words = append(words, strings.FieldsFunc(name, func(c rune) bool { return c == '/' || c == '.' })...)
		// "from .. import a" and "../" name a folder without a word of its own.
		if strings.Trim(name, "./") == "" {
			words = append(words, strings.Split(path.Dir(file), "/")...)
			words = append(words, ".")
		}
	}
	if lang.Of(file).PackagePerFolder {
		words = append(words, path.Base(path.Dir(file)))
	}
	return slices.Compact(slices.Sorted(slices.Values(words)))
}

// importedAs returns the words by which an import may name a file: its own name, and that of its folder if it may stand for that.
func importedAs(file string) []string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	folder := path.Dir(file)
	switch {
	case stem == "index" || stem == "main" || stem == "mod": // a workspace's entry is often in its src
		return append(strings.Split(folder, "/"), stem)
	case !lang.Of(file).IsScript(): // "from pkg import module" names only the package
		return []string{stem, path.Base(folder)}
	}
	return []string{stem}
}

// isOnlyOneOfItsKind reports whether no other file has a file's extension.
func (x *index) isOnlyOneOfItsKind(file string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	for other := range x.entries {
		if other != file && path.Ext(other) == path.Ext(file) {
			return false
		}
	}
	return true
}
