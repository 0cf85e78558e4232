package quickfix

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/text/bom"
	"mechanic/internal/text/diff"
)

// edit puts text in place of some bytes of a file.
type edit struct {
	file       string
	start, end int
	text       string
}

func (s *source) replace(first, last int, text string) edit {
	return edit{s.path, s.At(first).Start, s.At(last).End, text}
}

func (s *source) insert(at int, text string) edit { return edit{s.path, at, at, text} }

// insertLine adds a line at the start of another, with the file's own line ending.
func (s *source) insertLine(at int, text string) edit {
	if at == len(s.Src) && at > 0 && s.Src[at-1] != '\n' {
		return s.insert(at, s.newline()+text)
	}
	return s.insert(max(at, bom.Len(s.Src)), text+s.newline())
}

func (s *source) newline() string {
	if bytes.Contains(s.Src, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// remove takes out some tokens, and their lines if nothing else is on them.
func (s *source) remove(first, last int) edit {
	e := s.replace(first, last, "")
	if s.At(first).First && (s.At(last+1).First || last+1 == s.Len()) {
		e.start, e.end = loose.LineStart(s.Src, e.start), loose.LineEnd(s.Src, e.end)
	}
	return e
}

// apply makes edits, each once. An insertion goes before a replacement at its place, and of two that overlap, the first stands.
func apply(src []byte, edits []diff.Edit) []byte {
	slices.SortStableFunc(edits, func(a, b diff.Edit) int {
		return cmp.Or(a.Start-b.Start, score(a.End > a.Start)-score(b.End > b.Start))
	})
	out, _ := diff.Apply(src, slices.Compact(edits))
	return out
}

// addToList puts a name among an import's bindings: in order if they are sorted, and on its own line if they are.
func (s *source) addToList(list []binding, name, text string) edit {
	compare := func(a, b binding) int { return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) }
	last := list[len(list)-1]
	separator := ", "
	if s.At(last.first).First {
		separator = "," + s.newline() + s.indent(last.first)
	}
	if i, _ := slices.BinarySearchFunc(list, binding{name: name}, compare); i < len(list) && slices.IsSortedFunc(list, compare) {
		return s.insert(s.At(list[i].first).Start, text+separator)
	}
	if s.At(last.first).First && s.Is(last.last+1, ",") && s.At(last.last+2).First { // after any comment on that line
		return s.insertLine(loose.LineEnd(s.Src, s.At(last.last).End), s.indent(last.first)+text+",")
	}
	return s.insert(s.At(last.last).End, separator+text)
}

// removeBinding takes a name out of an import, and the import out if it has no other.
func (s *source) removeBinding(st statement, b binding) edit {
	switch {
	case len(st.bindings) == 1:
		return s.remove(st.first, st.last)
	case !s.Is(b.last+1, ","):
		return edit{s.path, s.At(b.first - 1 - score(s.Is(b.first-1, ","))).End, s.At(b.last).End, ""}
	case s.At(b.last + 2).First:
		return s.remove(b.first, b.last+1)
	}
	return edit{s.path, s.At(b.first).Start, s.At(b.last + 2).Start, ""}
}

// insertImport adds a line among a file's imports: beside those of its own group, in order. There must be one.
func (s *source) insertImport(among []statement, module, line string, group func(module string) int) edit {
	after := -1
	for i, st := range among {
		if g := group(st.module); g < group(module) || g == group(module) && st.module <= module {
			after = i
		}
	}
	if next := after + 1; after < 0 || next < len(among) && group(among[after].module) != group(module) && group(among[next].module) == group(module) {
		return s.insertLine(loose.LineStart(s.Src, s.At(among[next].first).Start), line)
	}
	return s.insertLine(loose.LineEnd(s.Src, s.At(among[after].last).End), line)
}

// aliased writes a binding as Python and JavaScript both do.
func (b binding) aliased() string {
	if b.name == b.local {
		return b.name
	}
	return b.name + " as " + b.local
}

// firstImport adds a file's only import before a token, above any comment that belongs to it.
func (s *source) firstImport(next int, line string) edit {
	at := 0
	if next > 0 {
		at = loose.LineEnd(s.Src, s.At(next-1).End)
		line = s.newline() + line
	} else if header := string(s.Src[:s.At(0).Start]); header != "" {
		// A comment that a blank line follows is the file's own. One inside a comment does not count.
		for c := range lex.All([]byte(header), lang.Of(s.path).Dialect) {
			end := loose.LineEnd(s.Src, c.End)
			if text := c.In(s.Src); strings.HasPrefix(header[min(end, len(header)):], s.newline()) || strings.HasPrefix(text, "#!") || strings.HasPrefix(text, "///") {
				at = end
			}
		}
	}
	if !strings.HasPrefix(string(s.Src[at:]), s.newline()) {
		line += s.newline()
	}
	return s.insertLine(at, line)
}
