package layout

import (
	"mechanic/themes"
	"mechanic/tui/styled"
)

// Page is a long text whose rows are made only when they are on screen.
type Page struct {
	Width, Height int         // of its box
	Title, Note   styled.Line // for the top border
	TitleRoom     int         // how many columns those two can share
	blocks        []Block
	Rows          int
	// Focus is the row to show at the top, until the user scrolls.
	Focus int
	// KeyRows is the rows that matter most. The page scrolls past Focus to show as many of them as fit.
	KeyRows Span
	// Footer follows the text, and stays in sight when the text scrolls.
	Footer []styled.Line
	// gap means that a blank row is due before the next block.
	gap bool
}

// Span is a half-open range of rows.
type Span struct{ From, To int }

// Block is a run of rows, each built when it is drawn.
type Block struct {
	Rows int
	Row  func(i int) styled.Line
	// HeadingAt returns a row's heading. It is nil for a block with no headings.
	HeadingAt func(i int) string
}

func (p *Page) AddBlock(b Block) {
	if b.Rows == 0 {
		return
	}
	if p.Next() > p.Rows {
		p.blocks, p.Rows = append(p.blocks, Block{Rows: 1, Row: func(int) styled.Line { return nil }}), p.Rows+1
	}
	p.blocks, p.Rows, p.gap = append(p.blocks, b), p.Rows+b.Rows, false
}

// Next returns the row at which the next block will begin.
func (p *Page) Next() int {
	if p.gap && p.Rows > 0 {
		return p.Rows + 1
	}
	return p.Rows
}

// BlankLine asks for one blank row before the next block, if there is one.
func (p *Page) BlankLine() { p.gap = true }

func (p *Page) Add(rows ...styled.Line) { p.Indent(0, rows) }

func (p *Page) Indent(by int, rows []styled.Line) {
	p.AddBlock(Block{Rows: len(rows), Row: func(i int) styled.Line { return styled.Cat(styled.Space(by), rows[i]) }})
}

// Paragraph adds text, wrapped.
func (p *Page) Paragraph(text styled.Line) {
	if len(text) > 0 {
		p.Add(text.Wrap(p.Width)...)
	}
}

// Item adds text, wrapped beside a badge's glyph.
func (p *Page) Item(badge Badge, text styled.Line) {
	p.Add(styled.Hang(styled.Cat(badge.Glyph(), styled.Space(1)), text, p.Width)...)
}

const FieldWidth = 10

// Field adds a named value, if there is one.
func (p *Page) Field(name string, value styled.Line) {
	if len(value) > 0 {
		p.Add(styled.Hang(styled.Muted(name).Fit(FieldWidth), value, p.Width)...)
	}
}

func (p *Page) window(top, height int) []styled.Line {
	var rows []styled.Line
	for _, b := range p.blocks {
		for i := max(top, 0); i < b.Rows && len(rows) < height; i++ {
			rows = append(rows, b.Row(i))
		}
		top -= b.Rows
	}
	return rows
}

// headingAt returns the heading that a row belongs to, if any.
func (p *Page) headingAt(row int) string {
	for _, b := range p.blocks {
		if 0 <= row && row < b.Rows && b.HeadingAt != nil {
			return b.HeadingAt(row)
		}
		row -= b.Rows
	}
	return ""
}

// Pager is the scroll position in a page.
type Pager struct {
	top, Height, total int  // as last drawn
	scrolled           bool // the user has scrolled
	key                any  // identifies the page
}

func (p *Pager) Scroll(by int) {
	p.top, p.scrolled = max(0, min(p.top+by, p.total-p.Height)), true
}

// Follow goes back to the page's focus.
func (p *Pager) Follow() { p.scrolled = false }

// TurnTo resets the scrolling if the page is not the one last shown.
func (p *Pager) TurnTo(key any) {
	if key != p.key {
		p.key, p.scrolled = key, false
	}
}

func (p *Pager) Shows(rows Span) bool {
	return p.Height > 0 && rows.From < p.top+p.Height && rows.To > p.top
}

// draw returns the rows in sight, with a margin on the left.
func (p *Pager) draw(pg *Page, height int) []styled.Line {
	foot := pg.Footer
	if len(foot) > 0 && pg.Rows > 0 && (height > 20 || pg.Rows+len(foot) < height) {
		foot = append([]styled.Line{nil}, foot...)
	}
	if len(foot) > max(height/2, height-pg.Rows) { // It would crowd out the text, so it scrolls too.
		pg.Add(foot...)
		foot = nil
	}
	p.Height, p.total = height-len(foot), pg.Rows
	// Scrolling to the end of a growing page resumes following it.
	p.scrolled = p.scrolled && (pg.Focus != Far || p.top < p.total-p.Height)
	if !p.scrolled {
		p.top = pg.Focus
		if p.top <= p.Height/3 { // So little comes before it that both fit.
			p.top = 0
		}
		p.top = max(p.top, min(pg.KeyRows.From, pg.KeyRows.To+1-p.Height))
	}
	p.top = max(0, min(p.top, p.total-p.Height))
	return Margin(append(pg.window(p.top, p.Height), foot...))
}

// Panel draws a page in a box. Once a diff's file name has scrolled off, it replaces the title.
func (p *Pager) Panel(pg *Page, b Box) []styled.Line {
	rows := p.draw(pg, b.innerHeight())
	more := overflow(p.top, p.Height, p.total)
	if len(more) > 0 && b.width >= 60 { // The arrows move the list, so name the key that scrolls the page.
		key := " · pgup"
		if p.top+p.Height < p.total {
			key = " · pgdn"
		}
		more = styled.Cat(more, styled.Muted(key))
	}
	if file := pg.headingAt(p.top); file != "" {
		pg.Title = styled.Bold(themes.Text, file).CutLeft(pg.TitleRoom)
		if pg.Title.Width()+pg.Note.Width() > pg.TitleRoom {
			pg.Note = nil
		}
	}
	return b.draw(pg.Title, pg.Note, more, rows)
}
