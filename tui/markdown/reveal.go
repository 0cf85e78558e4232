package markdown

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"mechanic/tui/plain"
	"mechanic/tui/styled"
)

var (
	entity   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#?\w+;?`) })
	language = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(```|~~~) ?[a-zA-Z]{1,12}\n") })
)

// reveal rewrites what rendering would hide, or would turn into a control character.
func reveal(source string) string {
	source = strings.ReplaceAll(plain.Text(source), "\t", "    ")
	source = entity().ReplaceAllStringFunc(source, func(name string) string {
		if char := html.UnescapeString(name); plain.Line(char) != char {
			return plain.Line(char)
		}
		return name
	})
	var out strings.Builder
	copied := 0
	for _, s := range htmlIn(source) {
		out.WriteString(source[copied:s.Start])
		out.WriteString(strings.ReplaceAll(source[s.Start:s.Stop], "<", "&lt;"))
		copied = s.Stop
	}
	return out.String() + source[copied:]
}

// htmlIn finds the HTML in a document, in order. A stack trace's <anonymous> is some.
func htmlIn(source string) []text.Segment {
	var found []text.Segment
	document, _ := parse(source)
	walk(document, 0, func(n ast.Node, _ int) {
		switch n := n.(type) {
		case *ast.RawHTML:
			found = append(found, n.Segments.Sliced(0, n.Segments.Len())...)
		case *ast.HTMLBlock:
			found = append(found, n.Lines().Sliced(0, n.Lines().Len())...)
			if n.HasClosure() {
				found = append(found, n.ClosureLine)
			}
		}
	})
	return found
}

// showsAll reports whether every letter of source is in lines, a code block's language aside.
// Markdown has many places that are never drawn: a link's title, a cell past the last column.
func showsAll(lines []styled.Line, source string) bool {
	shown := map[rune]int{}
	for _, r := range styled.Cat(lines...).String() {
		shown[unicode.ToLower(r)]++
	}
	for _, r := range html.UnescapeString(language().ReplaceAllString(source, "")) {
		r = unicode.ToLower(r)
		if shown[r]--; shown[r] < 0 && unicode.IsLetter(r) {
			return false
		}
	}
	return true
}
