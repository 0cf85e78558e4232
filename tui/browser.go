package tui

import (
	"strings"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// browser is the shape of every tab: a list, and the detail of its selected row.
type browser struct {
	rows   list
	pager  pager
	filter string
	zoomed bool // the detail has the whole body, and the arrows scroll it
}

func (b *browser) browsing() *browser { return b }

// matches reports whether each word of the filter is in one of the texts.
func (b *browser) matches(texts ...string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(b.filter)) {
		if !strings.Contains(strings.ToLower(strings.Join(texts, " ")), word) {
			return false
		}
	}
	return true
}

// content is what a pane puts in its browser.
type content struct {
	name      string
	listWidth int
	detail    func(*page)
	empty     func(*page) // in place of both, when there are no rows
}

func (b *browser) arrange(c content, width, height int) []styled.Line {
	whole, title := wholeBox(width, height), styled.Bold(themes.Text, c.name)
	if b.filter != "" {
		title = styled.Cat(title, styled.As(themes.Accent, " /"+b.filter))
	}
	paged := func(in box, write func(*page)) []styled.Line {
		pg := in.page(title)
		write(pg)
		return b.pager.panel(pg, in)
	}
	listed := func(in box) []styled.Line {
		rows := b.rows.draw(in.innerWidth(), in.innerHeight())
		return in.draw(title, nil, overflow(b.rows.top, in.innerHeight(), len(b.rows.entries)), rows)
	}
	switch b.zoomed = b.zoomed && len(b.rows.entries) > 0; {
	case len(b.rows.entries) == 0 && b.filter != "":
		return paged(whole, func(pg *page) { pg.say(styled.Muted("Nothing matches. Esc clears the filter.")) })
	case len(b.rows.entries) == 0:
		return paged(whole, c.empty)
	case b.zoomed:
		return paged(whole, c.detail)
	case whole.bare:
		top := min(len(b.rows.entries)+1, height/3)
		return append(listed(box{width, top, true}), paged(box{width, height - top, true}, c.detail)...)
	}
	left, right := listed(box{c.listWidth, height, false}), paged(box{width - c.listWidth, height, false}, c.detail)
	for i := range left {
		left[i] = styled.Cat(left[i], right[i])
	}
	return left
}
