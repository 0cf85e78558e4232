package analysis

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/bom"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// importers returns the files that may import some of the changed ones, and those that may do so
// through others. But for a script's relative imports it goes by words and resolves
// nothing, so it errs toward too many.
func (x *Index) importers(changed []string) (near, far []string) {
	seen := map[string]bool{}
	near, far = x.importersByName(changed, seen)
	if slices.ContainsFunc(changed, x.isGlobal) {
		far = append(far, slices.DeleteFunc(x.Files(), func(file string) bool { return seen[file] })...)
	}
	return near, far
}

// Importers returns those of a project's files that may import the changed ones, at any remove. It errs toward too many.
func Importers(root string, files, changed []string) []string {
	x := NewIndex(root)
	x.Sync(files)
	near, far := x.importersByName(changed, map[string]bool{})
	return append(near, far...)
}

// importersByName follows imports alone. It marks the changed files and their importers as seen.
func (x *Index) importersByName(changed []string, seen map[string]bool) (near, far []string) {
	byWord, aliases, asked := x.filesByImport(), x.readAliases(), map[string]bool{}
	for _, file := range changed {
		seen[file] = true
	}
	for frontier, into := changed, &near; len(frontier) > 0; into = &far {
		var next []string
		for _, file := range frontier {
			for _, name := range slices.Concat(importedAs(file), aliases.of(file), []string{modulePath(file)}) {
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
	return near, far
}

// isGlobal reports whether a file may be used by others that do not name it: a script that
// is no module, or a package at a module's top, which is imported by the module's name.
func (x *Index) isGlobal(file string) bool {
	switch l := lang.Of(file); {
	case l.PackagePerFolder:
		return x.has(path.Join(path.Dir(file), "go.mod"))
	case !l.IsScript():
		return false
	case strings.HasSuffix(file, ".d.ts"):
		return true
	}
	content := x.read(file)
	return content != nil && (bytes.Contains(content, []byte("declare global")) || bytes.Contains(content, []byte("declare module")) ||
		!bytes.Contains(content, []byte("export")) && !bytes.Contains(content, []byte("import")))
}

func (x *Index) filesByImport() map[string][]string {
	x.mu.Lock()
	entries := maps.Clone(x.entries)
	x.mu.Unlock()
	x.reading.Lock()
	defer x.reading.Unlock()
	byWord := map[string][]string{}
	for file, e := range entries {
		if !e.read && lang.Of(file).Kind == lang.Program {
			e.imports, e.read = importWords(file, x.read(file)), true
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
		if lang.Of(file).IsScript() && strings.HasPrefix(name, ".") { // which needs no settings to resolve
			words = append(words, modulePath(path.Join(path.Dir(file), name)))
			continue
		}
		words = append(words, wordsOf(name)...)
		// "from .. import a" names a folder without a word of its own.
		if strings.Trim(name, "./") == "" {
			words = append(words, strings.Split(path.Dir(file), "/")...)
		}
	}
	if lang.Of(file).PackagePerFolder {
		words = append(words, path.Base(path.Dir(file)))
	}
	return slices.Compact(slices.Sorted(slices.Values(words)))
}

// importedAs returns the words by which an import may name a file: its own name, and that of its folder if it may stand for that.
func importedAs(file string) []string {
	stem, folder := stemOf(file), path.Dir(file)
	switch {
	case stem == "index" || stem == "main" || stem == "mod": // a workspace's entry is often in its src
		return append(strings.Split(folder, "/"), stem)
	case !lang.Of(file).IsScript(): // "from pkg import module" names only the package
		return []string{stem, path.Base(folder)}
	}
	return []string{stem}
}

// aliases are the names by which scripts may be imported, other than their paths.
type aliases struct {
	packages map[string]string   // the last word of each workspace package's name, by its folder
	paths    map[string][]string // the words of tsconfig's aliases, by each word of what they lead to
}

var aliasEntry = lazy.Regexp(`"([^"]+)"\s*:\s*\[([^\]]*/[^\]]*)\]`)

func (x *Index) readAliases() aliases {
	a := aliases{map[string]string{}, map[string][]string{}}
	for _, file := range x.Files() {
		switch name := path.Base(file); {
		case name == "package.json":
			var manifest struct{ Name string }
			if json.Unmarshal(bom.Trim(x.read(file)), &manifest) == nil && manifest.Name != "" {
				a.packages[path.Dir(file)] = stemOf(manifest.Name)
			}
		case strings.HasPrefix(name, "tsconfig") || name == "jsconfig.json":
			for _, entry := range aliasEntry().FindAllSubmatch(x.read(file), -1) {
				if bytes.HasSuffix(entry[1], []byte("*")) { // the import then has the file's own name
					continue
				}
				for target := range strings.SplitSeq(string(entry[2]), ",") {
					stem := stemOf(strings.Trim(target, " \t\r\n\""))
					a.paths[stem] = append(a.paths[stem], wordsOf(string(entry[1]))...)
				}
			}
		}
	}
	return a
}

func (a aliases) of(file string) (words []string) {
	if !lang.Of(file).IsScript() {
		return nil
	}
	for _, name := range importedAs(file) {
		words = append(words, a.paths[name]...)
	}
	if toolchain.MayBeTest(file) { // which is no part of what its package exports
		return words
	}
	for dir := range pathname.FoldersAbove(file) {
		if name, ok := a.packages[dir]; ok {
			return append(words, name, modulePath(dir))
		}
	}
	return words
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(c rune) bool { return c == '/' || c == '.' })
}

// stemOf is a path's last part, up to its first dot.
func stemOf(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem
}

// modulePath is the same for a script and for each way of importing it by its path. It starts with a slash, so it is no word.
func modulePath(name string) string {
	folder, stem := path.Dir("/"+name), stemOf(name)
	if stem == "index" {
		return folder
	}
	return path.Join(folder, stem)
}
