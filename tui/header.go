package tui

import (
	"fmt"
	"slices"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// header names the project, the tabs and the model. It gives up its least useful words first.
func (m *model) header() styled.Line {
	name, project := styled.Bold(themes.Accent, "mechanic"), styled.Bold(themes.Text, m.board.status.Project).Cut(max(12, m.width/5))
	var paused, speed styled.Line
	if m.board.status.Paused {
		paused = styled.Bold(themes.Warn, "‖ paused")
	}
	for _, l := range m.board.live {
		if l.TokensPerSecond > 0 {
			speed = styled.Muted(fmt.Sprintf("%.0f tok/s", l.TokensPerSecond))
		}
	}
	both, model := styled.Join("  ", name, project), styled.Muted(m.board.status.Model)
	var left, right styled.Line
	for _, form := range [][3]styled.Line{
		{both, m.tabs(true), styled.Join(" · ", paused, model, speed)},
		{project, m.tabs(true), styled.Join(" · ", paused, model, speed)},
		{both, m.tabs(true), styled.Join(" · ", paused, speed)},
		{project, m.tabs(true), styled.Join(" · ", paused, speed)},
		{project, m.tabs(false), styled.Join(" · ", paused, speed)},
		{nil, m.tabs(false), paused},
	} {
		left, right = styled.Cat(styled.Space(1), styled.Join(gap, form[0], form[1])), form[2]
		if left.Width()+right.Width()+2 <= m.width {
			break
		}
	}
	return styled.Spread(left, right, m.width-1)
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
		if t == tasksTab && m.board.waiting > 0 {
			label = styled.Cat(label, styled.Bold(themes.Warn, fmt.Sprint(" ▸", m.board.waiting)))
		}
		tabs = append(tabs, label)
	}
	return styled.Join("  ", tabs...)
}

// notices lists the standing troubles, the most pressing first.
func (m *model) notices() []string {
	var own []string
	if m.link.lost != "" {
		own = append(own, "Not connected, trying again: "+m.link.lost)
	}
	if m.board.status.ConfigChanged {
		own = append(own, "The config has changed. R takes it up.")
	}
	return slices.Concat(own, m.drafts.kept[m.drafts.read:], m.board.status.Notices)
}

func (m *model) noticeRow() []styled.Line {
	notices := m.notices()
	if len(notices) == 0 {
		return nil
	}
	first := styled.As(themes.Warn, " ⚑ "+oneLine(notices[0]))
	var more styled.Line
	if len(notices) > 1 {
		more = hint("!", fmt.Sprint(len(notices)-1, " more"))
	} else if first.Width() >= m.width {
		more = hint("!", "more")
	}
	return []styled.Line{styled.Spread(first, more, m.width-1)}
}
