package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"mechanic/tui/styled"
)

// draw makes the next frame, and returns the work that the frame left for later.
func (m *model) draw() tea.Cmd {
	if m.width < 1 || m.height < 1 {
		return nil
	}
	m.canvas.begin()
	rows := slices.Concat([]styled.Line{m.header()}, strip(m.board.status.Probes, m.width, stripRows(m.height)), m.noticeRow())
	height := max(0, m.height-len(rows)-1)
	if m.sheet != nil {
		rows = append(rows, m.sheet.draw(m, m.width, height)...)
	} else {
		rows = append(rows, m.pane().draw(m, m.width, height)...)
	}
	m.gate.show(m.canvas.asked, m.canvas.inSight, m.canvas.now)
	rows = append(fill(rows, m.height-1), nil)

	// What is said at the bottom covers the panes, so that they do not jump.
	bottom := m.bottom()
	bottom = bottom[max(0, len(bottom)-m.height):]
	copy(rows[m.height-len(bottom):], bottom)
	for i := range rows {
		rows[i] = rows[i].Fit(m.width) // A theme may have a background of its own.
	}
	m.view.Content, m.view.WindowTitle = m.painter.Paint(rows), m.title()
	return m.canvas.end()
}

func (m *model) bottom() []styled.Line {
	m.view.Cursor = nil
	said := m.flash.draw(&m.canvas, m.width)
	if m.prompt == nil {
		return append(said, m.footer())
	}
	rows, column := m.prompt.draw(m.width)
	if column >= 0 {
		m.view.Cursor = tea.NewCursor(column, m.height-1)
	}
	return append(said, rows...)
}

// fill cuts or pads rows to a height.
func fill(rows []styled.Line, height int) []styled.Line {
	height = max(height, 0)
	return append(rows, make([]styled.Line, max(0, height-len(rows)))...)[:height]
}
