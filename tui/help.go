package tui

import (
	"slices"
	"strings"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// aboutApproval is Markdown, for the help and the docs.
const aboutApproval = "A decision counts only once its diff has been on screen for a moment; until then the footer shows `·` for its key. " +
	"Enter, a paste and a held key never approve. A new task never takes the selection: it moves on only after a decision of yours."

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
