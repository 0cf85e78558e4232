package lookup

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/model/prompt"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// definitionLines is how much of a definition is shown unasked.
const definitionLines = 30

// Server returns where the names on a line are defined, as a language server knows it.
type Server func(file string, line int) []prompt.File

// Definitions returns the definitions of the names on some lines, then of the names in those, and so on:
// a value's shape is often a variable, a call and an import away. The server, if any, is asked first.
func (p *Project) Definitions(lines []prompt.Excerpt, server Server) (found []prompt.Excerpt) {
	const most, mostSteps = 12, 4
	// add takes what is new, and is not the block around one of the lines themselves.
	add := func(definitions []prompt.Excerpt) {
		for _, d := range definitions {
			holds := func(e prompt.Excerpt) bool { return e.Path == d.Path && d.From <= e.Line && e.Line <= d.To }
			if len(found) < most && !slices.Contains(found, d) && !slices.ContainsFunc(lines, holds) {
				found = append(found, d)
			}
		}
	}
	for _, e := range lines {
		known := len(found)
		if server != nil && e.Line > 0 && known < most {
			add(p.blocksAt(server(e.Path, e.Line)))
		}
		if len(found) == known {
			add(p.definitionsIn(e.Path, e.Line, e.Line))
		}
	}
	for step, done := 1, 0; step < mostSteps; step++ {
		newest := found[done:]
		done = len(found)
		for _, e := range newest {
			if len(found) < most {
				add(p.definitionsIn(e.Path, e.From, e.To))
			}
		}
	}
	return found
}

func (p *Project) blocksAt(files []prompt.File) (blocks []prompt.Excerpt) {
	for _, f := range files {
		s := p.open(f.Path).index()
		for _, line := range f.Lines {
			if line >= 1 && line <= len(s.lines) {
				blocks = append(blocks, s.definition(line))
			}
		}
	}
	return blocks
}

// definition is what to show for a declaration: the whole statement that it is in if that is short, such as a field's type.
func (s *source) definition(line int) prompt.Excerpt {
	if outer := s.block(s.outermost(line), definitionLines+1); outer.To-outer.From < definitionLines && line <= outer.To {
		return outer
	}
	return s.block(line, definitionLines)
}

// definitionsIn looks up each name in a range of lines.
func (p *Project) definitionsIn(file string, from, to int) (found []prompt.Excerpt) {
	const mostNames = 40 // a minified line has thousands
	s, seen := p.open(file).index(), map[string]bool{}
	for _, w := range s.wordsIn(from, to) {
		if seen[w.name] || len(seen) == mostNames || w.declares != nothing {
			continue
		}
		seen[w.name] = true
		for _, d := range p.define(s, w) {
			if d.Path != file || d.From < from || d.To > to {
				found = append(found, d)
			}
		}
	}
	return found
}

// define finds one name: in the file that it is imported from, in the blocks around it, or at the top of its file or one that it imports.
func (p *Project) define(s *source, w word) []prompt.Excerpt {
	if w.member {
		found := p.declarations(append([]string{s.path}, p.importsOf(s)...), w.name, isMember)
		return few(narrowed(found, func(e prompt.Excerpt) bool {
			return pathname.Stem(e.Path) == w.owner || path.Base(path.Dir(e.Path)) == w.owner
		}))
	}
	uses := s.byName[w.name]
	first := s.words[uses[slices.IndexFunc(uses, func(i int) bool { return !s.words[i].member })]]
	if found := p.exported(p.ImportedBy(s.path, s.importAt(first.line)), first); found != nil {
		return found
	}
	if local, ok := s.binding(w); ok {
		return []prompt.Excerpt{local}
	}
	found := p.declarations([]string{s.path}, w.name, isTopLevel)
	if found == nil {
		found = p.declarations(p.importsOf(s), w.name, isTopLevel)
	}
	return few(narrowed(found, func(e prompt.Excerpt) bool { return path.Dir(e.Path) == path.Dir(s.path) }))
}

var importStart = lazy.Regexp(`^\s*(import\b|from\b|(const|let|var)\s+(\{|[\w$]+\s*=\s*(await\s+)?(require|import)\())`)

// importAt returns the import statement that a line starts or is listed in, or nil.
func (s *source) importAt(line int) []byte {
	headers := s.headers(line)
	for _, start := range append([]int{line}, headers[:min(len(headers), 1)]...) {
		if importStart().MatchString(s.lines[start-1]) {
			return s.text(s.block(start, len(s.lines)))
		}
	}
	return nil
}

// binding returns the line that gives a local name its value: a declaration above it, or
// else the first that may have it as a parameter, a loop's variable or a destructured field.
func (s *source) binding(w word) (prompt.Excerpt, bool) {
	headers, start := s.headers(w.line), s.outermost(w.line)
	above := s.named(w.name, func(other word) bool { return !other.member && start <= other.line && other.line < w.line })
	for _, other := range slices.Backward(above) {
		if other.declares == variable && !slices.Contains(headers, other.line) {
			return s.block(other.line, definitionLines), true
		}
	}
	above = slices.DeleteFunc(above, func(other word) bool {
		return other.declares == nothing && !slices.Contains(headers, other.line) && !strings.Contains(s.lines[other.line-1], "} =")
	})
	if len(above) == 0 {
		return prompt.Excerpt{}, false
	}
	return prompt.Excerpt{Path: s.path, From: above[0].line, To: above[0].line}, true
}

// exported finds an imported name in the files that it comes from, or in those that they pass it on from.
func (p *Project) exported(files []string, w word) []prompt.Excerpt {
	const mostHops = 3
	name := cmp.Or(w.original, w.name)
	for hop, from := 0, files; hop < mostHops && len(from) > 0; hop++ {
		if found := p.declarations(from, name, isTopLevel); found != nil {
			return few(found)
		}
		var next []string
		for _, file := range from {
			next = append(next, p.importsOf(p.open(file))...)
		}
		from = slices.Compact(slices.Sorted(slices.Values(next)))
	}
	// The name stands for a whole module, or for its default export.
	for _, file := range files {
		s := p.open(file).index()
		at := slices.IndexFunc(s.lines, func(line string) bool {
			return strings.HasPrefix(line, "export default") || strings.HasPrefix(line, "module.exports") || lang.Of(file).Kind == lang.Data
		})
		if at >= 0 {
			return []prompt.Excerpt{s.block(at+1, definitionLines)}
		}
	}
	return nil
}

func isMember(s *source, w word) bool {
	return w.declares == field || w.declares == function || isTopLevel(s, w)
}

func isTopLevel(s *source, w word) bool {
	// Go declares names in groups, one level in.
	grouped := func() bool {
		return slices.Contains([]string{"const (", "var (", "type ("}, s.lines[s.outermost(w.line)-1])
	}
	width, _ := s.indent(w.line)
	return w.declares != nothing && (width == 0 && !importStart().MatchString(s.lines[w.line-1]) || width == 1 && grouped())
}

// declarations returns the definition of each occurrence of a name that fits.
func (p *Project) declarations(files []string, name string, fits func(*source, word) bool) (found []prompt.Excerpt) {
	for _, file := range files {
		s := p.open(file)
		for _, w := range s.named(name, func(w word) bool { return fits(s, w) }) {
			if d := s.definition(w.line); !slices.Contains(found, d) {
				found = append(found, d)
			}
		}
	}
	return found
}

// search returns the declarations of a name, of at least some kind, in all of the project's source.
func (p *Project) search(name string, least declaration) (found []prompt.Excerpt) {
	const mostLines = 120
	for _, file := range p.Files() {
		if lang.Of(file).Kind != lang.Program {
			continue
		}
		s := p.open(file)
		for _, w := range s.named(name, func(w word) bool { return w.declares == function || w.declares >= least && isTopLevel(s, w) }) {
			found = append(found, s.block(w.line, mostLines))
		}
	}
	return narrowed(found, func(e prompt.Excerpt) bool { return !lang.IsGenerated(e.Path, p.Content(e.Path)) })
}

// few drops the matches of a name that has too many.
func few[T any](matches []T) []T {
	if len(matches) > mostMatches {
		return nil
	}
	return matches
}
