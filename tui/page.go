package tui

import (
	"mechanic/tui/styled"
)

// page is a long text whose rows are made only when they are on screen.
type page struct {
	width       int
	title, note styled.Line // for the top border
	blocks      []block
	rows        int
	// focus is the row to show at the top, until the person scrolls.
	focus int
	// crux is a later row that must be in sight too, if need be at the cost of focus.
	crux int
	// foot follows the text, and stays in sight when the text scrolls.
	foot []styled.Line
	// gap means that a blank row is due before the next block.
	gap bool
}

type block struct {
	rows int
	row  func(i int) styled.Line
}

func (p *page) addBlock(b block) {
	if b.rows == 0 {
		return
	}
	if p.next() > p.rows {
		p.blocks, p.rows = append(p.blocks, block{1, func(int) styled.Line { return nil }}), p.rows+1
	}
	p.blocks, p.rows, p.gap = append(p.blocks, b), p.rows+b.rows, false
}

// next returns the row at which the next block will begin.
func (p *page) next() int {
	if p.gap && p.rows > 0 {
		return p.rows + 1
	}
	return p.rows
}

func (p *page) space() { p.gap = true }

func (p *page) add(rows ...styled.Line) { p.indent(0, rows) }

func (p *page) indent(by int, rows []styled.Line) {
	p.addBlock(block{len(rows), func(i int) styled.Line { return styled.Cat(styled.Space(by), rows[i]) }})
}

// say adds text, wrapped.
func (p *page) say(text styled.Line) {
	if len(text) > 0 {
		p.add(text.Wrap(p.width)...)
	}
}

// item adds text, wrapped beside a mark's glyph.
func (p *page) item(m mark, text styled.Line) {
	p.add(styled.Hang(styled.Cat(m.glyph(), styled.Space(1)), text, p.width)...)
}

const factWidth = 10

// fact adds a named value, if there is one.
func (p *page) fact(name string, value styled.Line) {
	if len(value) > 0 {
		p.add(styled.Hang(styled.Muted(name).Fit(factWidth), value, p.width)...)
	}
}

func (p *page) window(top, height int) []styled.Line {
	var rows []styled.Line
	for _, b := range p.blocks {
		for i := max(top, 0); i < b.rows && len(rows) < height; i++ {
			rows = append(rows, b.row(i))
		}
		top -= b.rows
	}
	return rows
}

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

func (p *pager) shows(from, to int) bool { return p.height > 0 && from < p.top+p.height && to > p.top }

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
		p.top = max(pg.focus, pg.crux-max(0, p.height-3))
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

// panel draws a page in a box.
func (p *pager) panel(pg *page, b box) []styled.Line {
	rows := p.draw(pg, b.innerHeight())
	more := overflow(p.top, p.height, p.total)
	if p.top+p.height < p.total && !b.bare { // The arrows move the list, so say what moves this.
		more = styled.Cat(more, styled.Muted(" · pgdn"))
	}
	return b.draw(pg.title, pg.note, more, rows)
}
