package tui

import (
	tea "charm.land/bubbletea/v2"
)

// far is more rows than any list or page has.
const far = 1 << 30

// scrolling returns the page that the scroll keys move, and whether the arrows move it too.
func (m *model) scrolling() (p *pager, open bool) {
	if m.sheet != nil {
		return &m.sheet.pager, true
	}
	b := m.pane().browsing()
	return &b.pager, b.zoomed
}

func move(rows int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if p, open := m.scrolling(); open {
			p.scroll(rows)
		} else if m.pane().browsing().rows.move(rows) && m.tab == tasksTab {
			return m.tasks.chosen(m)
		}
		return nil
	}
}

func turn(direction int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		p, _ := m.scrolling()
		p.scroll(direction * max(1, p.height-2))
		return nil
	}
}

func (m *model) enter() tea.Cmd {
	if t := m.selected(); m.sheet == nil && m.tab == tasksTab && t != nil && startsWhenSelected(t) {
		return m.takeUp(t)
	}
	return m.zoom()
}

func (m *model) zoom() tea.Cmd {
	if m.sheet == nil && m.noSelection() == "" {
		m.pane().browsing().zoomed = true
	}
	return nil
}

func (m *model) noSelection() string {
	if m.pane().browsing().rows.selected() == "" {
		return "nothing is selected"
	}
	return ""
}

func (m *model) back() tea.Cmd {
	switch b := m.pane().browsing(); {
	case m.sheet != nil:
		m.closeSheet()
	case b.zoomed:
		b.zoomed = false
	default:
		m.setFilter("")
	}
	return nil
}

func (m *model) noWayBack() string {
	if b := m.pane().browsing(); m.sheet == nil && !b.zoomed && b.filter == "" {
		return "there is nothing to go back from; q quits"
	}
	return ""
}

func (m *model) filter() tea.Cmd {
	b := m.pane().browsing()
	m.sheet, b.zoomed = nil, false
	m.ask("filter", nil)
	m.prompt.input.SetValue(b.filter)
	m.prompt.typed = m.setFilter
	return nil
}

func (m *model) setFilter(text string) {
	m.pane().browsing().filter = text
	m.pane().list(m)
}

// quit closes a sheet first, as q does in a pager.
func (m *model) quit() tea.Cmd {
	if m.sheet != nil {
		m.closeSheet()
		return nil
	}
	return tea.Quit
}
