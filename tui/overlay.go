package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// overlay is a page of text that covers the tab until it is closed.
type overlay struct {
	name  string
	pager layout.Pager
}

const (
	helpOverlay    = "Keys"
	noticesOverlay = "Checks and notices"
)

func toggle(name string) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if m.overlay != nil && m.overlay.name == name {
			m.closeOverlay()
		} else {
			m.overlay = &overlay{name: name}
		}
		return nil
	}
}

func (m *model) closeOverlay() {
	if m.overlay.name == noticesOverlay {
		m.drafts.read = len(m.drafts.kept)
	}
	m.overlay = nil
}

func (o *overlay) draw(m *model, width, height int) []styled.Line {
	in := layout.WholeBox(width, height)
	pg := in.Page(styled.Bold(themes.Text, o.name))
	if o.name == helpOverlay {
		writeKeys(pg)
		pg.BlankLine()
		pg.Add(m.frame.Markdown(aboutApproval, min(pg.Width, 2*helpColumn))...)
	} else {
		writeChecks(pg, &m.board)
		writeNotices(pg, m.notices())
	}
	return o.pager.Panel(pg, in)
}

// aboutApproval is Markdown, for the help and the docs.
const aboutApproval = "A decision counts only once its diff has been on screen for a moment; until then the footer shows `·` for its key. " +
	"Enter, a paste and a held key never approve. A new task never takes the selection: it moves on only after a decision of yours."

const helpColumn = 57

// writeKeys sets the key table in two columns where they fit.
func writeKeys(pg *layout.Page) {
	var groups [][]styled.Line
	for _, group := range keyTable() {
		rows := []styled.Line{styled.Bold(themes.Text, group.name)}
		for _, b := range group.bindings {
			keys := styled.Bold(themes.Accent, strings.Join(b.keyNames(), " ")).Fit(12)
			rows = append(rows, styled.Hang(keys, styled.Text(b.help), min(pg.Width, helpColumn))...)
		}
		groups = append(groups, append(rows, nil))
	}
	left, right := slices.Concat(groups[:len(groups)/2]...), slices.Concat(groups[len(groups)/2:]...)
	if pg.Width < 2*helpColumn {
		left, right = append(left, right...), nil
	}
	left = layout.Fill(left, max(len(left), len(right))-1)
	for i := range min(len(left), len(right)) {
		left[i] = styled.Cat(left[i].Fit(helpColumn), right[i])
	}
	pg.Add(left...)
}

func (b binding) keyNames() []string {
	printed := map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→", "pgdown": "pgdn"}
	names := slices.Clone(b.keys)
	for i, key := range names {
		if name, ok := printed[key]; ok {
			names[i] = name
		}
	}
	return names
}

// notices lists the current problems, the most pressing first.
func (m *model) notices() []string {
	var own []string
	if m.conn.lost != "" {
		own = append(own, "Not connected, trying again: "+m.conn.lost)
	}
	if m.board.Status.ConfigChanged {
		own = append(own, "The config has changed. R takes it up.")
	}
	return slices.Concat(own, m.drafts.kept[m.drafts.read:], m.board.Status.Notices)
}

func (m *model) noticeRow() []styled.Line {
	notices := m.notices()
	if len(notices) == 0 {
		return nil
	}
	first := styled.As(themes.Warn, " ⚑ "+layout.OneLine(notices[0]))
	var more styled.Line
	if len(notices) > 1 {
		more = layout.Hint("!", fmt.Sprint(len(notices)-1, " more"))
	} else if first.Width() >= m.width {
		more = layout.Hint("!", "more")
	}
	return []styled.Line{styled.Spread(first, more, m.width-1)}
}

func writeNotices(pg *layout.Page, notices []string) {
	if len(notices) == 0 {
		pg.Paragraph(styled.Muted("There are no notices."))
	}
	for _, notice := range notices {
		pg.Item(layout.NewBadge("⚑", "", themes.Warn), styled.Text(layout.OneLine(notice)))
		pg.BlankLine()
	}
}
