package tui

import (
	"fmt"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// header names the project, the tabs and the model. Its left side depends on the
// width alone, so that the tabs stay where they are while the work goes on.
func (m *model) header() styled.Line {
	name := styled.Bold(themes.Text, m.board.status.Project).Cut(max(12, m.width/5))
	if m.width >= 100 {
		name = styled.Join("  ", styled.Bold(themes.Accent, "mechanic"), name)
	}
	left := styled.Cat(styled.Space(1), styled.Join(gap, name, m.tabs(m.width >= 72)))
	if m.width < 48 {
		left = styled.Cat(styled.Space(1), m.tabs(false))
	}
	return styled.Spread(left, m.activity(m.width-left.Width()-3), m.width-1)
}

// activity says what is going on, in as many of its words as fit, the most pressing first.
func (m *model) activity(width int) styled.Line {
	var waiting, paused, speed styled.Line
	if m.board.waiting > 0 {
		waiting = styled.Bold(themes.Warn, fmt.Sprintf("▸ %d waiting", m.board.waiting))
	}
	if m.board.status.Paused {
		paused = styled.Bold(themes.Warn, "‖ paused")
	}
	for _, l := range m.board.live {
		if l.TokensPerSecond > 0 {
			speed = styled.Muted(fmt.Sprintf("%.0f tok/s", l.TokensPerSecond))
		}
	}
	for _, words := range [][]styled.Line{{waiting, paused, styled.Muted(m.board.status.Model), speed}, {waiting, paused, speed}} {
		if row := styled.Join(" · ", words...); row.Width() <= width {
			return row
		}
	}
	return styled.Join(" · ", waiting, paused)
}

func (m *model) tabs(named bool) styled.Line {
	var tabs []styled.Line
	for t := tasksTab; t <= reposTab; t++ {
		number := fmt.Sprint(int(t) + 1)
		label := styled.Muted(number)
		switch {
		case t == m.tab:
			label = styled.Style{Bold: true, Underline: true}.Text(number + " " + t.String())
		case named:
			label = styled.Muted(number + " " + t.String())
		}
		tabs = append(tabs, label)
	}
	return styled.Join("  ", tabs...)
}
