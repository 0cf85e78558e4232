package tui

import (
	"fmt"
	"slices"

	"mechanic/themes"
	"mechanic/tui/styled"
)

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

func writeNotices(pg *page, notices []string) {
	if len(notices) == 0 {
		pg.say(styled.Muted("There are none."))
	}
	for _, notice := range notices {
		pg.item(mark{symbol: "⚑", role: themes.Warn}, styled.Text(oneLine(notice)))
		pg.space()
	}
}
