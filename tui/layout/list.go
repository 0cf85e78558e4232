package layout

import (
	"fmt"
	"slices"
	"strings"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// Far is more rows than any list or page has.
const Far = 1 << 30

// Row is one row of a list. A row with a nil key, such as a heading, cannot be selected.
type Row struct {
	Key  any
	Draw func(width int) styled.Line
}

// List is a scrolling list. The selection follows its key when rows are added or removed.
type List struct {
	rows    []Row
	at, top int
}

// Selected returns the selected row's key, or nil.
func (l *List) Selected() any {
	if l.at >= len(l.rows) {
		return nil
	}
	return l.rows[l.at].Key
}

// Set replaces the rows. If the selected one has gone, its neighbour is selected.
func (l *List) Set(rows []Row) {
	key := l.Selected()
	l.rows, l.at = rows, max(0, min(l.at, len(rows)-1))
	l.Select(key)
	for _, direction := range []int{1, -1} {
		if l.Selected() == nil {
			l.Move(direction)
		}
	}
}

// Select selects the row with a key, if there is one.
func (l *List) Select(key any) {
	if i := slices.IndexFunc(l.rows, func(r Row) bool { return r.Key == key }); i >= 0 && key != nil {
		l.at = i
	}
}

// Find returns the first wanted key after the selection, wrapping round at the end, or nil.
func (l *List) Find(wanted func(key any) bool) any {
	for step := 1; step < len(l.rows); step++ {
		if key := l.rows[(l.at+step)%len(l.rows)].Key; key != nil && wanted(key) {
			return key
		}
	}
	return nil
}

// Move shifts the selection by a number of selectable rows, and reports whether it changed.
func (l *List) Move(by int) bool {
	from, step := l.at, 1
	if by < 0 {
		by, step = -by, -1
	}
	for i := from + step; by > 0 && 0 <= i && i < len(l.rows); i += step {
		if l.rows[i].Key != nil {
			l.at, by = i, by-1
		}
	}
	return l.at != from
}

// draw returns rows with a margin each side, the left one holding the selection's bar.
func (l *List) draw(width, height int) []styled.Line {
	around := min(2, max(0, height-1)/2)
	l.top = max(0, min(max(l.top, l.at+around+1-height), l.at-around, len(l.rows)-height))
	var lines []styled.Line
	for i := l.top; i < min(l.top+height, len(l.rows)); i++ {
		row := styled.Cat(styled.Space(1), l.rows[i].Draw(width-2))
		if i == l.at {
			row = styled.Cat(styled.As(themes.Accent, "▌"), row.Slice(1, Far)).Fit(width).On(themes.Selected)
		}
		lines = append(lines, row)
	}
	return lines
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

// Browser is the layout of every tab: a list, and the detail of its selected row.
type Browser struct {
	List   List
	Pager  Pager
	Filter string
	Zoomed bool // the detail has the whole body, and the arrows scroll it
}

// Matches reports whether each word of the filter is in one of the texts.
func (b *Browser) Matches(texts ...string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(b.Filter)) {
		if !strings.Contains(strings.ToLower(strings.Join(texts, " ")), word) {
			return false
		}
	}
	return true
}

// Content is what a pane puts in its browser.
type Content struct {
	Name      string
	ListWidth int // beside the detail
	ListRows  int // at most, above the detail
	Detail    func(*Page)
	Empty     func(*Page) // in place of both, when there are no rows
}

// Arrange draws the list beside the detail, or above it in a narrow terminal.
func (b *Browser) Arrange(c Content, width, height int) []styled.Line {
	whole, title := WholeBox(width, height), styled.Bold(themes.Text, c.Name)
	if b.Filter != "" {
		title = styled.Cat(title, styled.As(themes.Accent, " /"+b.Filter))
	}
	paged := func(in Box, write func(*Page)) []styled.Line {
		pg := in.Page(title)
		write(pg)
		return b.Pager.Panel(pg, in)
	}
	listed := func(in Box) []styled.Line {
		rows := b.List.draw(in.innerWidth(), in.innerHeight())
		return in.draw(title, nil, overflow(b.List.top, in.innerHeight(), len(b.List.rows)), rows)
	}
	b.Zoomed = b.Zoomed && len(b.List.rows) > 0
	switch {
	case len(b.List.rows) == 0 && b.Filter != "":
		return paged(whole, func(pg *Page) { pg.Paragraph(styled.Muted("Nothing matches. Esc clears the filter.")) })
	case len(b.List.rows) == 0:
		return paged(whole, c.Empty)
	case b.Zoomed:
		return paged(whole, c.Detail)
	case whole.bare:
		top := min(min(len(b.List.rows), c.ListRows)+1, height/2)
		return append(listed(Box{width, top, true}), paged(Box{width, height - top, true}, c.Detail)...)
	}
	left, right := listed(Box{c.ListWidth, height, false}), paged(Box{width - c.ListWidth, height, false}, c.Detail)
	for i := range left {
		left[i] = styled.Cat(left[i], right[i])
	}
	return left
}
