package markdown

import (
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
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

// tame reports whether Glamour can be trusted with source. A reference is never
// drawn where it stands, which makes it the usual way to hide a remark.
func tame(source string, width int) bool {
	document, references := parse(source)
	blocks, nesting := 0, 0
	walk(document, 0, func(n ast.Node, depth int) {
		if n.Type() == ast.TypeBlock {
			blocks, nesting = blocks+1, max(nesting, depth)
		}
	})
	return len(references) == 0 && blocks <= mostBlocks && nesting <= min(deepest, width/4)
}
