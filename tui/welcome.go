package tui

import (
	"slices"
	"strings"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// welcome says what is being watched and what to try.
func welcome(pg *page, b *board) {
	if !b.ready {
		pg.say(styled.Muted("Starting…"))
		return
	}
	pg.item(good(""), styled.Bold(themes.Text, "No fix is waiting."))
	writeTrouble(pg, badProbes(b.status.Probes))
	pg.space()
	if len(b.status.Watching) > 0 {
		pg.say(styled.Cat(styled.Muted("Watching "), styled.Text(strings.Join(b.status.Watching, ", ")), styled.Muted(" in "+b.status.Root)))
		pg.space()
	}
	pg.say(styled.Text("Change a contract, or save a file with a bracket missing: the fix appears here for you to approve."))
	pg.space()
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			if slices.Contains([]string{"L", "i", "I", "?"}, b.keys[0]) {
				pg.say(hint(b.keys[0], " "+b.help))
			}
		}
	}
}
