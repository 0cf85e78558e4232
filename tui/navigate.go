package tui

import (
	tea "charm.land/bubbletea/v2"

	"mechanic/tui/layout"
)

// scrolling returns the page that the scroll keys move, and whether the arrows move it too.
func (m *model) scrolling() (p *layout.Pager, open bool) {
	if m.overlay != nil {
		return &m.overlay.pager, true
	}
	b := m.browser()
	return &b.Pager, b.Zoomed
}

func move(rows int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if p, open := m.scrolling(); open {
			p.Scroll(rows)
			return nil
		}
		moved := m.browser().List.Move(rows)
		if moved && m.tab == tasksTab {
			return m.tasks.selectionMoved(m)
		}
		return nil
	}
}

func scrollPage(direction int) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		p, _ := m.scrolling()
		p.Scroll(direction * max(1, p.Height-2))
		return nil
	}
}

func (m *model) enter() tea.Cmd {
	if t := m.selected(); m.overlay == nil && m.tab == tasksTab && t != nil && startsWhenSelected(t) {
		return m.startSelected(t)
	}
	return m.zoom()
}

func (m *model) zoom() tea.Cmd {
	if m.overlay == nil && m.noSelection() == "" {
		m.browser().Zoomed = true
	}
	return nil
}

func (m *model) noSelection() string {
	if m.browser().List.Selected() == nil {
		return "nothing is selected"
	}
	return ""
}

func (m *model) back() tea.Cmd {
	switch b := m.browser(); {
	case m.overlay != nil:
		m.closeOverlay()
	case b.Zoomed:
		b.Zoomed = false
	default:
		m.setFilter("")
	}
	return nil
}

func (m *model) noWayBack() string {
	if b := m.browser(); m.overlay == nil && !b.Zoomed && b.Filter == "" {
		return "there is nothing to go back from; q quits"
	}
	return ""
}

func (m *model) filter() tea.Cmd {
	b := m.browser()
	m.overlay, b.Zoomed = nil, false
	m.ask("filter", nil)
	m.prompt.input.SetValue(b.Filter)
	m.prompt.typed = m.setFilter
	return nil
}

func (m *model) setFilter(text string) {
	m.browser().Filter = text
	m.pane().rebuild(m)
}

// quit closes an overlay first, as q does in a pager.
func (m *model) quit() tea.Cmd {
	if m.overlay != nil {
		m.closeOverlay()
		return nil
	}
	return tea.Quit
}
