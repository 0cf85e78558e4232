package tui

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/consent"
)

func approval(id int64, attempt int) api.Command {
	return api.Command{Op: api.Approve, Task: id, Attempt: attempt}
}

func TestApprovalWaitsForAMoment(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		c.sees("· approve")
		c.tap("y")
		c.sent()
		c.sees("too soon")
		c.wait(consent.SettleTime)
		c.sees("y approve")
		c.tap("y")
		c.sent(approval(4, 2))
	})
}

func TestEnterAndPasteNeverApprove(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		c.press("enter", "enter")
		c.wait(time.Second)
		c.send(tea.PasteMsg{Content: "y"})
		c.wait(time.Second)
		c.write("jy") // a paste from a terminal that does not mark them
		c.wait(time.Second)
		for _, key := range strings.Split("my way", "") { // typing meant for another pane
			c.tap(key)
			c.wait(150 * time.Millisecond)
		}
		c.sent()
	})
}

func TestAHeldKeyDecidesOnce(t *testing.T) {
	for key, want := range map[string]api.Command{"y": approval(1, 1), "n": {Op: api.Reject, Task: 1, Attempt: 1}} {
		first := waiting(1, "ui", personsDiff)
		withConsole(t, boardOf(first, waiting(2, "sdk", personsDiff)), func(c *console) {
			c.press(key)
			c.change(ended(first, task.Applied))
			c.isOn(2)
			for c.wait(660 * time.Millisecond); time.Since(epoch) < 5*time.Second; c.wait(80 * time.Millisecond) {
				c.tap(key)
			}
			c.sent(want)
		})
	}
}

func TestADiffJustReplacedIsNotApproved(t *testing.T) {
	withConsole(t, boardOf(waiting(1, "api", personsDiff)), func(c *console) {
		c.wait(time.Minute)
		c.change(waiting(1, "api", twoHunks))
		c.wait(200 * time.Millisecond)
		c.tap("y")
		c.sent()
		c.press("y")
		c.sent(approval(1, 1))
	})
}

func TestADiffOutOfSightIsNotApproved(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		for _, away := range [][2]string{{"?", "esc"}, {"2", "1"}} {
			c.press(away[0], "y", away[1])
			c.wait(100 * time.Millisecond)
			c.tap("y")
		}
		c.resize(40, 4) // no room for the detail
		c.press("k", "j", "y")
		c.sees("scroll")
		c.sent()
	})
}

func TestASmallTerminalOpensAtTheChange(t *testing.T) {
	diff := "--- a/a.js\n+++ b/a.js\n@@ -1,9 +1,13 @@\n" + strings.Repeat(" context();\n", 9) + strings.Repeat("+added();\n", 3) + "+last();\n"
	withConsole(t, boardOf(waiting(1, "api", diff)), func(c *console) {
		c.resize(50, 12)
		c.sees("10 + added();", "+ last();", "─ a.js ─")
		c.change(ended(waiting(1, "api", diff), task.Applied))
		c.sees("10 + added();")
	})
}

func TestAnUnfinishedDiffIsNotApproved(t *testing.T) {
	u := boardOf(node(1, "api", task.Running))
	u.Live = []task.Live{{Task: 1, Phase: "proposing", Diff: personsDiff}}
	withConsole(t, u, func(c *console) {
		c.press("y")
		c.sees("email, age", "still running")
		c.sent()
	})
}

func TestScrollingDoesNotDelayApproval(t *testing.T) {
	withConsole(t, boardOf(waiting(1, "api", longDiff(400))), func(c *console) {
		c.sees("value0 ")
		for range 30 {
			c.tap("pgdown")
			c.wait(100 * time.Millisecond)
		}
		c.sees("value199")
		c.tap("y")
		c.sent(approval(1, 1))
	})
}

func TestStrayTypingDoesNotAgreeToAQuestion(t *testing.T) {
	withConsole(t, boardOf(ended(waiting(1, "api", personsDiff), task.Applied)), func(c *console) {
		for _, key := range strings.Split("buy Iy ", "") {
			c.tap(key)
			c.wait(150 * time.Millisecond)
		}
		c.sent(api.Command{Op: api.History, Limit: historyLength})
	})
}
