// Package markdown renders untrusted Markdown with nothing hidden: HTML and
// comments show as written, and a link is its text and its address, never live.
//
// Glamour lays the text out, with each role's number standing in for its colour.
// Its output is then read back into styled lines, and all but those numbers is dropped.
package markdown

import (
	"slices"
	"strings"

	"charm.land/glamour/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// Render lays source out in width columns. It can take many milliseconds. What
// Glamour would choke on, or would show only in part, is shown as it was written.
func Render(source string, width int) []styled.Line {
	if len(source) <= longest {
		if revealed := reveal(source); renderable(revealed, width) {
			out, err := layOut(revealed, tableWidth(revealed, width))
			if lines := readBack(out, width); err == nil && showsAll(lines, revealed) {
				return lines
			}
		}
	}
	return styled.Style{}.Paragraphs(source, width)
}

// tableWidth gives a lone table no more than its cells need, since Glamour would stretch
// it to the full width, far apart from its labels.
func tableWidth(source string, width int) int {
	const padding = 4 // a cell's margins and rule
	widest := map[int]int{}
	for row := range strings.Lines(strings.TrimSpace(source)) {
		if !strings.HasPrefix(row, "|") {
			return width
		}
		for i, cell := range strings.Split(strings.Trim(row, "|\n"), "|") {
			widest[i] = max(widest[i], ansi.StringWidth(cell)+padding)
		}
	}
	need := 0
	for _, w := range widest {
		need += w
	}
	return min(need, width)
}

func layOut(source string, width int) (string, error) {
	renderer, err := glamour.NewTermRenderer(
		glamour.WithStyles(style()), glamour.WithChromaFormatter(formatter()),
		glamour.WithWordWrap(width), glamour.WithPreservedNewLines(), glamour.WithInlineTableLinks(true))
	if err != nil {
		return "", err
	}
	return renderer.Render(source)
}

// readBack turns Glamour's output into lines, without its padding or doubled blank lines.
func readBack(out string, width int) []styled.Line {
	var lines []styled.Line
	var pen uv.Style
	parser := ansi.NewParser()
	for row := range strings.SplitSeq(out, "\n") {
		line := readRow(row, &pen, parser).Trim()
		if len(line) > 0 || len(lines) > 0 && len(lines[len(lines)-1]) > 0 {
			lines = append(lines, line.Wrap(width)...)
		}
	}
	if n := len(lines); n > 0 && len(lines[n-1]) == 0 {
		return slices.Delete(lines, n-1, n)
	}
	return lines
}

func readRow(row string, pen *uv.Style, parser *ansi.Parser) styled.Line {
	var line styled.Line
	for row != "" {
		if row[0] != ansi.ESC {
			run, _, _ := strings.Cut(row, "\x1b")
			line, row = append(line, styleOf(*pen).Text(run)...), row[len(run):]
			continue
		}
		sequence, _, n, _ := ansi.DecodeSequence(row, ansi.NormalState, parser)
		if ansi.HasCsiPrefix(sequence) && parser.Command() == 'm' {
			uv.ReadStyle(parser.Params(), pen)
		}
		row = row[n:]
	}
	return line
}

func styleOf(pen uv.Style) styled.Style {
	s := styled.Style{
		Bold:      pen.Attrs&uv.AttrBold != 0,
		Italic:    pen.Attrs&uv.AttrItalic != 0,
		Underline: pen.Underline != uv.UnderlineNone,
	}
	if n, ok := pen.Fg.(ansi.IndexedColor); ok && n >= firstRole && themes.Role(n-firstRole) < themes.Background {
		s.Fg = themes.Role(n - firstRole)
	}
	return s
}
