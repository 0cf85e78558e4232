package tui

import (
	"fmt"
	"slices"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// entry is a list's row. One with no key, such as a heading, cannot be selected.
type entry struct {
	key  string
	draw func(width int) styled.Line
}

// list holds its selection by key, so that rows may come and go around it.
type list struct {
	entries []entry
	at, top int
}

func (l *list) selected() string {
	if l.at >= len(l.entries) {
		return ""
	}
	return l.entries[l.at].key
}

// set replaces the rows. If the selected one has gone, its neighbour is selected.
func (l *list) set(entries []entry) {
	key := l.selected()
	if l.entries = entries; l.choose(key) {
		return
	}
	if l.at = max(0, min(l.at, len(entries)-1)); l.selected() == "" && !l.move(1) {
		l.move(-1)
	}
}

func (l *list) choose(key string) bool {
	i := slices.IndexFunc(l.entries, func(e entry) bool { return e.key == key })
	if i < 0 || key == "" {
		return false
	}
	l.at = i
	return true
}

// move goes by so many selectable rows, and reports whether the selection changed.
func (l *list) move(by int) bool {
	from, step := l.at, 1
	if by < 0 {
		by, step = -by, -1
	}
	for i := from + step; by > 0 && 0 <= i && i < len(l.entries); i += step {
		if l.entries[i].key != "" {
			l.at, by = i, by-1
		}
	}
	return l.at != from
}

// draw returns rows with a margin each side, the left one holding the selection's bar.
func (l *list) draw(width, height int) []styled.Line {
	around := min(2, max(0, height-1)/2)
	l.top = max(0, min(max(l.top, l.at+around+1-height), l.at-around, len(l.entries)-height))
	var rows []styled.Line
	for i := l.top; i < min(l.top+height, len(l.entries)); i++ {
		row := styled.Cat(styled.Space(1), l.entries[i].draw(width-2))
		if i == l.at {
			row = styled.Cat(styled.As(themes.Accent, "▌"), row.Slice(1, far)).Fit(width).On(themes.Selected)
		}
		rows = append(rows, row)
	}
	return rows
}

// overflow says how many rows are out of sight above and below.
func overflow(top, height, total int) styled.Line {
	var above, below styled.Line
	if top > 0 {
		above = styled.Muted(fmt.Sprint("↑", top))
	}
	if left := total - top - height; left > 0 {
		below = styled.As(themes.Accent, fmt.Sprint("↓", left, " more"))
	}
	return styled.Join(" ", above, below)
}
