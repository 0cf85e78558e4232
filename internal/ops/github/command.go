package github

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Says reports whether a line of the comment starts with a command in its author's
// own voice: not in a quotation, a list, code or HTML. Only a Markdown parser can
// tell, since a quotation runs on into lines that have no ">".
func (c Comment) Says(command string) bool {
	words := strings.Fields(command)
	if !strings.Contains(strings.ToLower(c.Body), words[0]) {
		return false
	}
	source := []byte(c.Body)
	for block := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		switch block.Kind() {
		case ast.KindHTMLBlock: // it may open a quotation that the blocks after it are in
			return false
		case ast.KindParagraph:
			for line := range strings.Lines(plainText(block, source)) {
				said := strings.Fields(strings.ToLower(line))
				if len(said) >= len(words) && slices.Equal(said[:len(words)], words) {
					return true
				}
			}
		}
	}
	return false
}

// plainText is a paragraph up to any HTML, with a mark in place of each span of code, link or emphasis.
func plainText(paragraph ast.Node, source []byte) string {
	var out strings.Builder
	for node := paragraph.FirstChild(); node != nil && node.Kind() != ast.KindRawHTML; node = node.NextSibling() {
		plain, ok := node.(*ast.Text)
		if !ok {
			out.WriteByte('_')
			continue
		}
		out.Write(plain.Segment.Value(source))
		if plain.SoftLineBreak() || plain.HardLineBreak() {
			out.WriteByte('\n')
		}
	}
	return out.String()
}
