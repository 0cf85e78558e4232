// Package lookup finds the code that a prompt should hold beside the files of its task: the lines that
// an error or a hint names, the definitions of the names on them, and what the model asks to read.
// It goes by tokens and indentation, so it needs no language server, and the code need not parse.
package lookup

import (
	"bytes"
	"slices"

	"mechanic/internal/lang"
	"mechanic/internal/lang/module"
	"mechanic/internal/model/prompt"
)

// Project is the code that may be shown to a model. Nothing is found outside it.
type Project struct {
	// Roots are the folders that an absolute path may start with. The first holds the files.
	Roots []string
	// Files returns the paths, sorted. It is called often.
	Files func() []string
	// Read returns nil for a file that may not be shown.
	Read func(path string) []byte
	// Own are the task's files, which win when several files fit a name.
	Own []string

	sources map[string]*source
}

// Content returns a file as the lookups saw it, or nil.
func (p *Project) Content(path string) []byte { return p.open(path).content }

// Lines returns the lines of that content, without their endings.
func (p *Project) Lines(path string) []string { return p.open(path).index().lines }

// open reads a file once. One that is binary, huge or not to be shown has no content.
func (p *Project) open(path string) *source {
	const largest = 5 << 20
	if p.sources == nil {
		p.sources = map[string]*source{}
	}
	if p.sources[path] == nil {
		content := p.Read(path)
		if len(content) > largest || bytes.IndexByte(content, 0) >= 0 {
			content = nil
		}
		p.sources[path] = &source{path: path, content: content}
	}
	return p.sources[path]
}

func (p *Project) has(path string) bool {
	_, found := slices.BinarySearch(p.Files(), path)
	return found
}

// ImportedBy returns the files that some code in a file imports.
func (p *Project) ImportedBy(file string, code []byte) []string {
	l := lang.Of(file)
	if l.Imported == nil || code == nil {
		return nil
	}
	return l.Imported(module.Project{Root: p.Roots[0], Exists: p.has, Sources: p.Files}, l.File(file, code))
}

// Imports returns the project's files whose names a file can use.
func (p *Project) Imports(path string) []string { return p.importsOf(p.open(path)) }

// importsOf is ImportedBy for a whole file, worked out once.
func (p *Project) importsOf(s *source) []string {
	if s.imports == nil {
		s.imports = append([]string{}, p.ImportedBy(s.path, s.content)...)
	}
	return s.imports
}

// mostMatches is how many files or definitions a name may fit and still mean something.
const mostMatches = 3

// narrowed keeps the items that fit, if any do.
func narrowed[T any](items []T, fits func(T) bool) []T {
	if kept := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !fits(item) }); len(kept) > 0 {
		return kept
	}
	return items
}

// Around is a line with its neighbours.
func Around(file string, line int) prompt.Excerpt {
	const neighbours = 4
	return prompt.Excerpt{Path: file, From: max(line-neighbours, 1), To: line + neighbours, Line: line}
}
