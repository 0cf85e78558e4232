package tui

import (
	"testing"

	"mechanic/internal/task"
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
		br, _ := branchOf(&board{}, &sample, func(...string) bool { return true })
		if got := br.mark.symbol + " " + br.title + " " + br.mark.word; got != want {
			t.Errorf("the row is %q, want %q", got, want)
		}
	}
}
