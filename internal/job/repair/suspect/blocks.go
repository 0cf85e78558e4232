package suspect

import (
	"bytes"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// file is a source file as nested blocks. Indentation and brackets give those, so one reader serves every language.
type file struct {
	*outline.Tokens
	path     string
	language *lang.Language
	dialect  lex.Dialect
	starts   []int // where each line starts, and then where the file ends
	root     *block
}

// block is a line of code with all that is indented under it.
type block struct {
	first, last   int // tokens
	head          int // its first token after any decorators
	indent, depth int
	parent        *block
	children      []*block
}

func parse(path string, content []byte) *file {
	f := &file{path: path, language: lang.Of(path), dialect: lang.Of(path).Dialect, starts: []int{0}}
	f.Tokens = outline.Split(content, f.dialect)
	for line := range bytes.Lines(content) {
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
	}
	f.root = &block{last: f.Len() - 1, indent: -1, depth: -1}
	open, depth := f.root, 0
	for i, token := range f.List {
		if token.First && token.Kind != lex.Close && token.Kind != lex.Text && !f.Is(i, ".", "?.") {
			open = f.startLine(open, i, depth)
		}
		if token.Kind == lex.Close && token.First {
			for open.depth >= depth && open != f.root {
				open.last, open = i-1, open.parent
			}
		}
		depth = max(depth+token.Nesting(), 0)
	}
	return f
}

// startLine ends the blocks that the line at token i is outside of, and returns the one that it starts.
func (f *file) startLine(open *block, i, depth int) *block {
	indent := f.At(i).Start - f.starts[f.line(i)-1]
	for depth < open.depth || depth == open.depth && indent <= open.indent {
		decorated, ownLineBrace := f.Is(open.head, "@"), f.Is(i, "{") && f.Is(i-1, ")")
		if depth == open.depth && indent == open.indent && (decorated || ownLineBrace) {
			if decorated {
				open.head, open.children = i, nil
			}
			return open
		}
		open.last, open = i-1, open.parent
	}
	b := &block{first: i, head: i, last: f.root.last, indent: indent, depth: depth, parent: open}
	open.children = append(open.children, b)
	return b
}

// line is the line on which a token starts, counted from 1.
func (f *file) line(token int) int { return f.lineAt(f.At(token).Start) }

func (f *file) lineAt(offset int) int {
	line, _ := slices.BinarySearch(f.starts, offset+1)
	return line
}

func (f *file) lastLine(token int) int { return f.lineAt(f.At(token).End - 1) }

// text returns some whole lines.
func (f *file) text(from, to int) []byte { return f.Src[f.starts[from-1]:f.starts[to]] }

func (f *file) size(first, last int) int { return f.At(last).End - f.At(first).Start }

func (f *file) holds(b *block, line int) bool {
	return f.line(b.first) <= line && line <= f.lastLine(b.last)
}

// commentAbove returns the line on which the comment just above a token starts, or else the token's own line.
func (f *file) commentAbove(token int) int {
	line, top, gap := f.line(token), 1, 0
	if token > 0 {
		top, gap = f.lastLine(token-1)+1, f.At(token-1).End
	}
	// Only comments lie between two tokens. A block comment may stand a blank line above its function.
	between := f.Src[gap:f.At(token).Start]
	for _, c := range slices.Backward(slices.Collect(lex.All(between, f.dialect))) {
		start, isDoc := f.lineAt(gap+c.Start), line == f.line(token) && bytes.HasSuffix(between[:c.End], []byte("*/"))
		if start < top || !isDoc && f.lineAt(gap+c.End-1) < line-1 {
			break
		}
		line = start
	}
	return line
}

// literal returns what is between the quotes of a string, or a template's text up to its first gap.
func (f *file) literal(token int) (text string, ok bool) {
	kind := f.At(token).Kind
	return strings.Trim(f.Text(token), "'\"`"), kind == lex.String || kind == lex.Text
}
