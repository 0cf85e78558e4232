package tui

import (
	"slices"
	"strings"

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

// aboutApproval is Markdown, for the help and the docs.
const aboutApproval = "A decision counts only once its diff has been on screen for a moment; until then the footer shows `·` for its key. " +
	"Enter, a paste and a held key never approve. A new task never takes the selection: it moves on only after a decision of yours."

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

func writeNotices(pg *page, notices []string) {
	if len(notices) == 0 {
		pg.say(styled.Muted("There are none."))
	}
	for _, notice := range notices {
		pg.item(mark{symbol: "⚑", role: themes.Warn}, styled.Text(oneLine(notice)))
		pg.space()
	}
}

const helpColumn = 57

// writeKeys sets the key table in two columns where they fit.
func writeKeys(pg *page) {
	var groups [][]styled.Line
	for _, group := range keyTable() {
		rows := []styled.Line{styled.Bold(themes.Text, group.name)}
		for _, b := range group.bindings {
			keys := styled.Bold(themes.Accent, strings.Join(b.keyNames(), " ")).Fit(12)
			rows = append(rows, styled.Hang(keys, styled.Text(b.help), min(pg.width, helpColumn))...)
		}
		groups = append(groups, append(rows, nil))
	}
	left, right := slices.Concat(groups[:len(groups)/2]...), slices.Concat(groups[len(groups)/2:]...)
	if pg.width < 2*helpColumn {
		left, right = append(left, right...), nil
	}
	left = fill(left, max(len(left), len(right))-1)
	for i := range min(len(left), len(right)) {
		left[i] = styled.Cat(left[i].Fit(helpColumn), right[i])
	}
	pg.add(left...)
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
