package tui

import (
	"mechanic/tui/styled"
)

// page is a long text whose rows are made only when they are on screen.
type page struct {
	width       int
	title, note styled.Line // for the top border
	titleRoom   int         // how many columns those two can share
	blocks      []block
	rows        int
	// focus is the row to show at the top, until the person scrolls.
	focus int
	// crux is later rows to show as many of as fit, if need be at the cost of focus.
	crux span
	// foot follows the text, and stays in sight when the text scrolls.
	foot []styled.Line
	// gap means that a blank row is due before the next block.
	gap bool
}

// span is the rows from one up to another.
type span struct{ from, to int }

type block struct {
	rows int
	row  func(i int) styled.Line
	// under names the heading that a row stands under, if the block has headings.
	under func(i int) string
}

func (p *page) addBlock(b block) {
	if b.rows == 0 {
		return
	}
	if p.next() > p.rows {
		p.blocks, p.rows = append(p.blocks, block{rows: 1, row: func(int) styled.Line { return nil }}), p.rows+1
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
	p.addBlock(block{rows: len(rows), row: func(i int) styled.Line { return styled.Cat(styled.Space(by), rows[i]) }})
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

// under names the heading that has scrolled off when the page is shown from a row.
func (p *page) under(row int) string {
	for _, b := range p.blocks {
		if 0 <= row && row < b.rows && b.under != nil {
			return b.under(row)
		}
		row -= b.rows
	}
	return ""
}
