package markdown

import (
	"html"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"mechanic/internal/text/lazy"
	"mechanic/tui/plain"
	"mechanic/tui/styled"
)

const (
	// longest is GitHub's limit for an issue.
	longest = 64 << 10
	// Glamour's time grows with the square of a list's length, and doubles with
	// each quote that is nested past the width.
	mostBlocks, deepest = 2000, 12
)

// parse reads source as Glamour does. The references are its "[name]: address" lines.
func parse(source string) (document ast.Node, references []parser.Reference) {
	context := parser.NewContext()
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.DefinitionList))
	document = markdown.Parser().Parse(text.NewReader([]byte(source)), parser.WithContext(context))
	return document, context.References()
}

func walk(n ast.Node, depth int, visit func(n ast.Node, depth int)) {
	visit(n, depth)
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, depth+1, visit)
	}
}

// renderable reports whether Glamour can draw source quickly and in full. It never draws
// a link reference, which makes that the usual way to hide text.
func renderable(source string, width int) bool {
	document, references := parse(source)
	blocks, nesting := 0, 0
	walk(document, 0, func(n ast.Node, depth int) {
		if n.Type() == ast.TypeBlock {
			blocks, nesting = blocks+1, max(nesting, depth)
		}
	})
	return len(references) == 0 && blocks <= mostBlocks && nesting <= min(deepest, width/4)
}

var (
	entity   = lazy.Regexp(`&#?\w+;?`)
	language = lazy.Regexp("(```|~~~) ?[a-zA-Z]{1,12}\n")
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

// htmlIn finds the HTML in a document, in order. A stack trace's <anonymous> parses as HTML too.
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
		shown[r]--
		if shown[r] < 0 && unicode.IsLetter(r) {
			return false
		}
	}
	return true
}
