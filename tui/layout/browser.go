package layout

import (
	"strings"

	"mechanic/themes"
	"mechanic/tui/styled"
)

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
	ListWidth int
	Detail    func(*Page)
	Empty     func(*Page) // in place of both, when there are no rows
}

// Arrange draws the list beside the detail, or above it in a small terminal.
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
		top := min(len(b.List.rows)+1, height/3)
		return append(listed(Box{width, top, true}), paged(Box{width, height - top, true}, c.Detail)...)
	}
	left, right := listed(Box{c.ListWidth, height, false}), paged(Box{width - c.ListWidth, height, false}, c.Detail)
	for i := range left {
		left[i] = styled.Cat(left[i], right[i])
	}
	return left
}
