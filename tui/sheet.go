package tui

import (
	tea "charm.land/bubbletea/v2"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// sheet is a page of text that covers the tab until it is closed.
type sheet struct {
	name  string
	pager pager
}

const (
	helpSheet    = "Keys"
	noticesSheet = "Notices"
)

func toggle(name string) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if m.sheet != nil && m.sheet.name == name {
			m.closeSheet()
		} else {
			m.sheet = &sheet{name: name}
		}
		return nil
	}
}

func (m *model) closeSheet() {
	if m.sheet.name == noticesSheet {
		m.drafts.read = len(m.drafts.kept)
	}
	m.sheet = nil
}

func (s *sheet) draw(m *model, width, height int) []styled.Line {
	in := wholeBox(width, height)
	pg := in.page(styled.Bold(themes.Text, s.name))
	if s.name == helpSheet {
		writeKeys(pg)
		pg.space()
		pg.add(m.canvas.markdown(aboutApproval, min(pg.width, 2*helpColumn))...)
	} else {
		writeNotices(pg, m.notices())
	}
	return s.pager.panel(pg, in)
}
