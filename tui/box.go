package tui

import (
	"strings"

	"charm.land/lipgloss/v2"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// sideBySideFrom is the narrowest terminal that holds a list beside its detail.
const sideBySideFrom = 80

// box is the room for one panel. A bare one has only a rule on top, which saves a small terminal's rows.
type box struct {
	width, height int
	bare          bool
}

func wholeBox(width, height int) box {
	return box{width, height, width < sideBySideFrom || height < 8}
}

func (b box) innerWidth() int {
	if b.bare {
		return b.width
	}
	return b.width - 2
}

func (b box) innerHeight() int {
	if b.bare {
		return max(0, b.height-1)
	}
	return max(0, b.height-2)
}

// page starts a page that fits the box, between margins.
func (b box) page(title styled.Line) *page {
	const trim, scrollNote = 8, 14 // a bare box has no bottom border to hold the second
	pg := &page{width: max(1, b.innerWidth()-2), title: title, titleRoom: b.innerWidth() - trim}
	if b.bare {
		pg.titleRoom -= scrollNote
	}
	return pg
}

func (b box) draw(title, note, more styled.Line, rows []styled.Line) []styled.Line {
	rows = fill(rows, b.innerHeight())
	if b.bare {
		return fill(append([]styled.Line{rule("", title, styled.Join("  ", note, more), "", b.width)}, rows...), b.height)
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
		if label = label.Cut(room - 2); len(label) == 0 {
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
