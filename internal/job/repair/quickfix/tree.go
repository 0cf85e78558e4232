package quickfix

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"mechanic/internal/check/analysis"
	"mechanic/internal/lang"
	"mechanic/internal/text/diff"
)

// tree is one language's files, as they are saved or with some buffers over them. It never changes.
type tree struct {
	lang    *language
	files   []string // sorted
	unsaved analysis.Buffers
	parent  *tree

	disk     func(path string) []byte
	contents map[string][]byte
	sources  map[string]*source
	units    map[string][]string
	aliases  map[string][]alias
	words    *vocabulary
	near     map[string][]string
}

func newTree(p Project, lang *language) *tree {
	t := &tree{lang: lang, disk: p.Read, contents: map[string][]byte{}, sources: map[string]*source{}, aliases: map[string][]alias{}, near: map[string][]string{}}
	for _, file := range p.Files {
		if languageOf(file) == lang {
			t.files = append(t.files, file)
		}
	}
	slices.Sort(t.files)
	return t
}

// with returns the tree with more buffers.
func (t *tree) with(buffers analysis.Buffers) *tree {
	next := &tree{lang: t.lang, parent: t, contents: buffers, unsaved: analysis.Buffers{}, sources: map[string]*source{}, aliases: t.aliases, near: t.near}
	maps.Copy(next.unsaved, t.unsaved)
	maps.Copy(next.unsaved, buffers)
	next.files = slices.Clone(t.files)
	for file, content := range buffers {
		switch i, listed := slices.BinarySearch(next.files, file); {
		case listed && content == nil:
			next.files = slices.Delete(next.files, i, i+1)
		case !listed && content != nil && languageOf(file) == t.lang:
			next.files = slices.Insert(next.files, i, file)
		}
	}
	return next
}

// edited returns the tree with some edits made.
func (t *tree) edited(edits []edit) *tree {
	if len(edits) == 0 {
		return t
	}
	byFile, buffers := map[string][]diff.Edit{}, analysis.Buffers{}
	for _, e := range edits {
		byFile[e.file] = append(byFile[e.file], diff.Edit{Start: e.start, End: e.end, Text: e.text})
	}
	for file, edits := range byFile {
		buffers[file] = apply(t.read(file), edits)
	}
	return t.with(buffers)
}

// saved returns the tree without its buffers.
func (t *tree) saved() *tree {
	for t.parent != nil {
		t = t.parent
	}
	return t
}

func (t *tree) read(file string) []byte {
	content, ok := t.contents[file]
	switch {
	case ok:
	case t.parent != nil:
		return t.parent.read(file)
	case path.IsAbs(file) || file == ".." || len(file) > 2 && file[:3] == "../":
	default:
		content = t.disk(file)
		t.contents[file] = content
	}
	return content
}

// source is never nil: a missing file is an empty one.
func (t *tree) source(file string) *source {
	if _, own := t.contents[file]; !own && t.parent != nil {
		return t.parent.source(file)
	}
	if t.sources[file] == nil {
		t.sources[file] = parse(file, t.read(file))
	}
	return t.sources[file]
}

// filesOf lists the files of a unit, which is what an import names: a file, or in Go a folder.
func (t *tree) filesOf(unit string) []string {
	if t.units == nil {
		t.units = map[string][]string{}
		for _, file := range t.files {
			t.units[t.lang.unit(file)] = append(t.units[t.lang.unit(file)], file)
		}
	}
	return t.units[unit]
}

// mentioning lists the files that hold a word, in code or not.
func (t *tree) mentioning(word string) (files []string) {
	for _, file := range t.files {
		if indexWord(t.read(file), word, 0) >= 0 {
			files = append(files, file)
		}
	}
	return files
}

// formatted runs the language's formatter over each edited file that was in its format.
func (t *tree) formatted(base *tree) *tree {
	buffers := analysis.Buffers{}
	for file, content := range t.unsaved {
		if tidy := lang.KeepFormat(diff.File{Path: file, Before: base.read(file), After: content}).After; !bytes.Equal(tidy, content) {
			buffers[file] = tidy
		}
	}
	if len(buffers) == 0 {
		return t
	}
	return t.with(buffers)
}

func (t *tree) changesFrom(base *tree) (files []diff.File) {
	for _, name := range slices.Sorted(maps.Keys(t.unsaved)) {
		if f := (diff.File{Path: name, Before: base.read(name), After: t.unsaved[name]}); f.Changed() {
			files = append(files, f)
		}
	}
	return files
}

// resolve returns the unit that a file means by a module, or "" if it is not in the project.
func (t *tree) resolve(from, module string) string { return t.lang.resolve(t, from, module) }

// provider returns the file that declares what a unit exports under a name, or "".
func (t *tree) provider(unit, name string) string {
	return t.followExport(unit, name, map[string]bool{})
}

func (t *tree) followExport(unit, name string, seen map[string]bool) string {
	if unit == "" || seen[unit] {
		return ""
	}
	seen[unit] = true
	for _, file := range t.filesOf(unit) {
		s := t.source(file)
		if d, ok := s.export(name); ok && !d.listed {
			return file
		}
		_, listed := s.export(name)
		for _, st := range s.imports {
			for _, b := range st.bindings {
				switch {
				case !st.exported && !listed:
				case b.local == name && b.name == name || b.name == everything:
					if found := t.followExport(t.resolve(file, st.module), name, seen); found != "" {
						return found
					} else if b.local == name && !isRelative(st.module) {
						return file
					}
				case b.local == name:
					return file
				}
			}
		}
		if listed {
			return file
		}
	}
	return ""
}
