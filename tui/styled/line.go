// Package styled is the only way onto the screen. A Line is made safe as it is
// built and holds meanings, not escape codes, so it can be measured, cut and
// wrapped cheaply, and no view can forget to escape untrusted text.
package styled

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/themes"
	"mechanic/tui/plain"
)

// Style is how a run of text looks. The zero Bg is no background.
type Style struct {
	Fg, Bg                  themes.Role
	Bold, Italic, Underline bool
}

// Line is one row of text. Its methods never change it.
type Line []span

type span struct {
	text  string
	style Style
}

// Text makes a line in the style.
func (s Style) Text(text string) Line {
	if text == "" {
		return nil
	}
	return Line{{plain.Line(text), s}}
}

// As makes a line in a role's colour.
func As(role themes.Role, text string) Line { return Style{Fg: role}.Text(text) }

// Bold makes a bold line in a role's colour.
func Bold(role themes.Role, text string) Line { return Style{Fg: role, Bold: true}.Text(text) }

// Text makes a line of ordinary text.
func Text(text string) Line { return As(themes.Text, text) }

// Muted makes a line of secondary text.
func Muted(text string) Line { return As(themes.Muted, text) }

// Space makes n blank columns.
func Space(n int) Line { return Text(strings.Repeat(" ", max(n, 0))) }

// Cat puts lines end to end.
func Cat(parts ...Line) Line { return slices.Concat(parts...) }

// Join puts gap between the parts that are not empty.
func Join(gap string, parts ...Line) Line {
	var joined Line
	for _, part := range parts {
		if len(joined) > 0 && len(part) > 0 {
			joined = append(joined, Muted(gap)...)
		}
		joined = append(joined, part...)
	}
	return joined
}

// Spread puts left and right at the ends of width columns. Left is cut first, down to a third of the width.
func Spread(left, right Line, width int) Line {
	right = right.Cut(width - min(left.Width(), width/3) - 1)
	if len(right) == 0 {
		return left.Fit(width)
	}
	return Cat(left.Fit(width-right.Width()-1), Space(1), right)
}

// String returns the text alone.
func (l Line) String() string {
	if len(l) == 1 {
		return l[0].text
	}
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

// Width counts the line's columns. It measures the text whole, since a lexer may split one character between spans.
func (l Line) Width() int { return ansi.StringWidth(l.String()) }

// Cut shortens the line to width columns, and shows that it did.
func (l Line) Cut(width int) Line {
	if width <= 0 {
		return nil
	}
	text := l.String()
	if fitting(text, width) == len(text) {
		return l
	}
	return Cat(l.Slice(0, fitting(text, width-1)), Muted("…"))
}

// CutLeft is Cut for text whose end says the most, such as a path.
func (l Line) CutLeft(width int) Line {
	over := l.Width() - width
	if over <= 0 {
		return l
	}
	text := l.String()
	return Cat(Muted("…"), l.Slice(fitting(text, over+1), len(text))).Cut(width)
}

// Fit cuts or pads the line to exactly width columns.
func (l Line) Fit(width int) Line {
	l = l.Cut(width)
	return Cat(l, Space(width-l.Width()))
}

// Slice returns the part between two byte offsets of String.
func (l Line) Slice(from, to int) Line {
	var part Line
	for _, s := range l {
		if start, end := max(from, 0), min(to, len(s.text)); start < end {
			part = append(part, span{s.text[start:end], s.style})
		}
		from, to = from-len(s.text), to-len(s.text)
	}
	return part
}

// Trim drops the spaces at the end.
func (l Line) Trim() Line { return l.Slice(0, len(strings.TrimRight(l.String(), " "))) }

// On gives a background to the text that has none.
func (l Line) On(bg themes.Role) Line {
	l = slices.Clone(l)
	for i := range l {
		if l[i].style.Bg == 0 {
			l[i].style.Bg = bg
		}
	}
	return l
}
