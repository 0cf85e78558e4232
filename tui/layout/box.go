// Package layout has the boxes, lists and scrolling pages that the console is drawn with.
// It knows nothing of tasks. Only the rows on screen are built, so a long page costs no more than a short one.
package layout

import (
	"strings"

	"charm.land/lipgloss/v2"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// sideBySideFrom is the narrowest terminal that holds a list beside 80 columns of detail.
const sideBySideFrom = 120

// Stacks reports whether a terminal is so narrow that a list goes above its detail.
func Stacks(width int) bool { return width < sideBySideFrom }

// Box is the room for one panel. A bare box has only a top border, to save rows in a small terminal.
type Box struct {
	width, height int
	bare          bool
}

// WholeBox fills the body of the screen.
func WholeBox(width, height int) Box {
	return Box{width, height, Stacks(width) || height < 8}
}

func (b Box) innerWidth() int {
	if b.bare {
		return b.width
	}
	return b.width - 2
}

func (b Box) innerHeight() int {
	if b.bare {
		return max(0, b.height-1)
	}
	return max(0, b.height-2)
}

// Page starts a page that fits the box, between margins.
func (b Box) Page(title styled.Line) *Page {
	const trim, scrollNote = 8, 18 // columns; a bare box has its scroll note in the top border
	pg := &Page{Width: max(1, b.innerWidth()-2), Height: b.innerHeight(), Title: title, TitleRoom: b.innerWidth() - trim}
	if b.bare {
		pg.TitleRoom -= scrollNote
	}
	return pg
}

func (b Box) draw(title, note, more styled.Line, rows []styled.Line) []styled.Line {
	rows = Fill(rows, b.innerHeight())
	if b.bare {
		return Fill(append([]styled.Line{rule("", title, styled.Join("  ", note, more), "", b.width)}, rows...), b.height)
	}
	border := lipgloss.RoundedBorder()
	side := styled.As(themes.Border, border.Left)
	lines := []styled.Line{rule(border.TopLeft, title, note, border.TopRight, b.width)}
	for _, row := range rows {
		lines = append(lines, styled.Cat(side, row.Fit(b.innerWidth()), side))
	}
	return append(lines, rule(border.BottomLeft, nil, more, border.BottomRight, b.width))
}

// rule is a border with a label near each end.
func rule(leftCorner string, left, right styled.Line, rightCorner string, width int) styled.Line {
	padded := func(label styled.Line, room int) styled.Line {
		label = label.Cut(room - 2)
		if len(label) == 0 {
			return nil
		}
		return styled.Cat(styled.Space(1), label, styled.Space(1))
	}
	start, end := styled.As(themes.Border, leftCorner+"─"), styled.As(themes.Border, "─"+rightCorner)
	room := width - start.Width() - end.Width()
	right = padded(right, room-min(left.Width()+3, room/3))
	left = padded(left, room-right.Width()-1)
	line := styled.As(themes.Border, strings.Repeat("─", max(0, room-left.Width()-right.Width())))
	return styled.Cat(start, left, line, right, end)
}

// Fill cuts or pads rows to a height.
func Fill(rows []styled.Line, height int) []styled.Line {
	height = max(height, 0)
	return append(rows, make([]styled.Line, max(0, height-len(rows)))...)[:height]
}

// Margin moves rows one column in.
func Margin(rows []styled.Line) []styled.Line {
	for i := range rows {
		rows[i] = styled.Cat(styled.Space(1), rows[i])
	}
	return rows
}
