package markdown

import (
	"io"
	"iter"
	"strconv"
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/formatters"
	"github.com/alecthomas/chroma/v3/lexers"
	"github.com/charmbracelet/x/ansi"

	"mechanic/themes"
	"mechanic/tui/highlight"
)

// firstRole is the colour number that stands for role 0. The sixteen below it have escape codes of their own.
const firstRole = 16

func colour(role themes.Role) *string { return new(strconv.Itoa(firstRole + int(role))) }

// style is compact, because the text shares a pane with a diff.
func style() glamour.StyleConfig {
	type look = glamour.StylePrimitive
	block := func(l look) glamour.StyleBlock { return glamour.StyleBlock{StylePrimitive: l} }
	return glamour.StyleConfig{
		BlockQuote:     glamour.StyleBlock{StylePrimitive: look{Color: colour(themes.Muted)}, Indent: new(uint(1)), IndentToken: new("│ ")},
		List:           glamour.StyleList{LevelIndent: 2},
		Heading:        block(look{Bold: new(true), BlockSuffix: "\n"}),
		Strikethrough:  look{BlockPrefix: "~~", BlockSuffix: "~~"},
		Emph:           look{Italic: new(true)},
		Strong:         look{Bold: new(true)},
		HorizontalRule: look{Color: colour(themes.Border), Format: "\n────────\n"},
		Item:           look{BlockPrefix: "• "},
		Enumeration:    look{BlockPrefix: ". "},
		Task:           glamour.StyleTask{Ticked: "[x] ", Unticked: "[ ] "},
		Link:           look{Color: colour(themes.Muted), Underline: new(true)},
		ImageText:      look{Format: "image: {{.text}}"},
		Image:          look{Color: colour(themes.Muted), Underline: new(true)},
		Code:           block(look{Color: colour(themes.Function)}),
		CodeBlock:      glamour.StyleCodeBlock{Theme: "unused: the formatter has the colours"},
	}
}

// formatter registers the way that code blocks are coloured, and returns its name.
// A block that names no language gets no colours: chroma would guess one, even for a stack trace.
var formatter = sync.OnceValue(func() string {
	const name = "mechanic"
	for _, lexer := range lexers.All() {
		lexer.SetAnalyser(func(string) float32 { return 0 })
	}
	formatters.Register(name, chroma.FormatterFunc(writeRoles))
	return name
})

func writeRoles(w io.Writer, _ *chroma.Style, tokens iter.Seq[chroma.Token]) error {
	var out strings.Builder
	for token := range tokens {
		pen := ansi.Style{}.ForegroundColor(ansi.IndexedColor(firstRole + highlight.Role(token.Type)))
		out.WriteString(pen.Styled(token.Value))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
