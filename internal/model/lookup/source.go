package lookup

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/model/prompt"
	"mechanic/internal/text/diff"
)

// source is a file, with an index of its names that is made on first use. Its lines are counted from 1.
type source struct {
	path    string
	content []byte
	lines   []string
	words   []word
	// byName has the places in words of each name.
	byName map[string][]int
	// header has, for each line, the first line of the block that it is in, or 0.
	header  []int
	imports []string
}

// word is one occurrence of a name.
type word struct {
	name string
	line int
	// member means that it follows a dot, and owner is the token before that.
	member bool
	owner  string
	// original is the name that it stands for in "original as name".
	original string
	declares declaration
}

// declaration is what a word declares, if anything.
type declaration int

const (
	nothing declaration = iota
	field
	variable
	function // or a class, or a type
)

var keywords = strings.Fields(`and as async await break case catch class const continue def default defer elif else except export extends
	false False finally for from func function go if import in interface is lambda let new nil None not null of or package
	raise range require return self struct switch this throw true True try type typeof undefined var while with yield`)

func (s *source) index() *source {
	if s.lines != nil || s.content == nil {
		return s
	}
	s.lines, s.byName = diff.Shown(s.content), map[string][]int{}
	s.findHeaders()
	dialect := lang.Of(s.path).Dialect
	t := lex.Split(s.content, dialect)
	line, done := 1, 0
	for i, token := range t.List {
		line, done = line+bytes.Count(s.content[done:token.Start], []byte("\n")), token.Start
		if token.Kind != lex.Word || slices.Contains(keywords, t.Text(i)) || line > len(s.lines) {
			continue
		}
		w := word{name: t.Text(i), line: line, member: t.Is(i-1, ".", "?."), declares: declared(t, i, dialect, s.lines[line-1])}
		if w.member {
			w.owner = t.Text(i - 2)
		} else if t.Is(i-1, "as") {
			w.original = t.Text(i - 2)
		}
		s.byName[w.name] = append(s.byName[w.name], len(s.words))
		s.words = append(s.words, w)
	}
	return s
}

// declared says what the word at token i declares. line is the text of its line.
func declared(t *lex.Tokens, i int, dialect lex.Dialect, line string) declaration {
	leads := t.At(i).First || t.Is(i-1, "async", "static", "get", "public", "private", "protected", "readonly")
	line = strings.TrimSpace(line)
	next := i + 1 // the token after "a, b"
	for t.Is(next, ",") && t.IsWord(next+1) && next < i+8 {
		next += 2
	}
	switch {
	case t.Is(i-1, "function", "func", "def", "fn", "class", "interface", "type", "enum") && !t.Is(i+1, ",", "}", "."), t.Are(i-2, "function", "*"):
		return function
	case t.Is(i-1, ")") && t.Is(i+1, "(") && strings.HasPrefix(line, "func ("):
		return function // a Go method
	case leads && t.Is(i+1, "(") && dialect != lex.Go && strings.HasSuffix(line, "{") && !strings.Contains(line, "=>") && !strings.Contains(line, "({"):
		return function // a method of a class or an object
	case t.Is(i-1, "const", "let", "var"), t.Are(i-2, "exports", ".") && t.Is(i+1, "="):
		if strings.Contains(line, "=>") || strings.Contains(line, "function") {
			return function
		}
		return variable
	case leads && t.Is(i+1, "="), t.Is(next, ":="), t.Are(next, ":", "="):
		return variable
	case t.Is(i-2, "self", "this") && t.Is(i+1, "="), leads && t.Is(i+1, ":", "?"):
		return field
	case leads && dialect == lex.Go && !t.At(i+1).First && (t.IsWord(i+1) || t.Is(i+1, "*") || t.Are(i+1, "[", "]")):
		return field
	}
	return nothing
}

// indent is the width of a line's indentation. A blank line, or one that closes a bracket, belongs to the block before it.
func (s *source) indent(line int) (width int, continues bool) {
	text := strings.TrimLeft(s.lines[line-1], " \t")
	return len(s.lines[line-1]) - len(text), text == "" || strings.ContainsAny(text[:1], ")]}")
}

// block is a line with all that is indented under it, up to a limit.
func (s *source) block(line, mostLines int) prompt.Excerpt {
	own, _ := s.indent(line)
	last := line
	for next := line + 1; next <= min(len(s.lines), line+mostLines-1); next++ {
		if strings.TrimSpace(s.lines[next-1]) == "" {
			continue
		}
		if width, closes := s.indent(next); width < own || width == own && !closes {
			break
		}
		last = next
	}
	return prompt.Excerpt{Path: s.path, From: line, To: last}
}

func (s *source) findHeaders() {
	s.header = make([]int, len(s.lines)+1)
	type opener struct{ line, width int }
	open := []opener{{0, -1}} // each is indented more than the one before
	for line := 1; line <= len(s.lines); line++ {
		width, continues := s.indent(line)
		if continues {
			width++
		}
		depth := sort.Search(len(open), func(i int) bool { return open[i].width >= width })
		if s.header[line] = open[depth-1].line; !continues {
			open = append(open[:depth], opener{line, width})
		}
	}
}

// headers returns the first line of each block that a line is in, from the innermost outwards.
func (s *source) headers(line int) (lines []int) {
	for above := s.header[line]; above > 0; above = s.header[above] {
		lines = append(lines, above)
	}
	return lines
}

// outermost returns the first line of the top-level statement that holds a line.
func (s *source) outermost(line int) int { return slices.Min(append(s.headers(line), line)) }

// named returns the occurrences of a name that fit.
func (s *source) named(name string, fits func(word) bool) (found []word) {
	if s.lines == nil && !bytes.Contains(s.content, []byte(name)) {
		return nil // which spares most files their index
	}
	for _, i := range s.index().byName[name] {
		if fits(s.words[i]) {
			found = append(found, s.words[i])
		}
	}
	return found
}

func (s *source) text(e prompt.Excerpt) []byte {
	return []byte(strings.Join(s.lines[e.From-1:e.To], "\n"))
}
