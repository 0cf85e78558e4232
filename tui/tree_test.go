package tui

import (
	"strings"
	"testing"

	"mechanic/internal/task"
	"mechanic/tui/taskview"
)

func TestATaskRowSaysWhatCameOfIt(t *testing.T) {
	slip := waiting(1, `Expected ";" but found ")"`, personsDiff)
	slip.Kind, slip.Last().By, slip.Last().Summary = task.Syntax, task.Rule, `extra ")" on line 5`
	applied := func(labels ...string) task.Task {
		t := ended(waiting(1, "api", personsDiff), task.Applied)
		t.Labels = labels
		return t
	}
	standing := ended(waiting(1, "api", personsDiff), task.Reverted)
	gone := standing
	gone.Standing = false
	for want, sample := range map[string]task.Task{
		`▸ extra ")" needs you`: slip,
		"✓ api by hand":         applied(task.ByHand),
		"✓ api unverified":      applied(task.ByHand, task.Unverified),
		"✕ api reverted":        standing,
		"– api reverted":        gone,
	} {
		var board taskview.Board
		board.Apply(boardOf(sample))
		row := taskview.Tree(&board, func(...string) bool { return true })[1].Draw(60)
		if got := strings.Join(strings.Fields(row.String())[1:], " "); got != want {
			t.Errorf("the row is %q, want %q", got, want)
		}
	}
}
