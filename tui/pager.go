package tui

import (
	"mechanic/themes"
	"mechanic/tui/styled"
)

// pager is a person's place in a page.
type pager struct {
	top, height, total int  // as last drawn
	held               bool // the person has scrolled
	about              question
}

func (p *pager) scroll(by int) {
	p.top, p.held = max(0, min(p.top+by, p.total-p.height)), true
}

// follow goes back to the page's focus.
func (p *pager) follow() { p.held = false }

// turnTo follows the page afresh when it has come to be about something else.
func (p *pager) turnTo(q question) {
	if q != p.about {
		p.about, p.held = q, false
	}
}

func (p *pager) shows(rows span) bool {
	return p.height > 0 && rows.from < p.top+p.height && rows.to > p.top
}

// draw returns the rows in sight, with a margin on the left.
func (p *pager) draw(pg *page, height int) []styled.Line {
	foot := pg.foot
	if len(foot) > 0 && pg.rows > 0 && (height > 10 || pg.rows+len(foot) < height) {
		foot = append([]styled.Line{nil}, foot...)
	}
	if len(foot) > max(height/2, height-pg.rows) { // It would crowd out the text, so it scrolls too.
		pg.add(foot...)
		foot = nil
	}
	p.height, p.total = height-len(foot), pg.rows
	// Whoever has scrolled to the end of a growing page wants to go on seeing its end.
	if p.held = p.held && (pg.focus != far || p.top < p.total-p.height); !p.held {
		p.top = max(pg.focus, min(pg.crux.from, pg.crux.to+1-p.height))
	}
	p.top = max(0, min(p.top, p.total-p.height))
	return margin(append(pg.window(p.top, p.height), foot...))
}

// margin moves rows one column in.
func margin(rows []styled.Line) []styled.Line {
	for i := range rows {
		rows[i] = styled.Cat(styled.Space(1), rows[i])
	}
	return rows
}

// panel draws a page in a box. A diff's file takes the title's place once its own row has scrolled off.
func (p *pager) panel(pg *page, b box) []styled.Line {
	rows := p.draw(pg, b.innerHeight())
	more := overflow(p.top, p.height, p.total)
	if p.top+p.height < p.total && !b.bare { // The arrows move the list, so say what moves this.
		more = styled.Cat(more, styled.Muted(" · pgdn"))
	}
	if file := pg.under(p.top); file != "" {
		if pg.title = styled.Bold(themes.Text, file).CutLeft(pg.titleRoom); pg.title.Width()+pg.note.Width() > pg.titleRoom {
			pg.note = nil
		}
	}
	return b.draw(pg.title, pg.note, more, rows)
}
