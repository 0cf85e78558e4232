package tui

import (
	"fmt"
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
	for want, sample := range map[string]task.Task{
		`▸ extra ")" needs you`: slip,
		"✓ api by hand":         applied(task.ByHand),
		"✓ api unverified":      applied(task.ByHand, task.Unverified),
		"✕ api reverted":        standing,
	} {
		var board taskview.Board
		board.Apply(boardOf(sample))
		row := taskview.Tree(&board, func(...string) bool { return true }, false)[1].Draw(60)
		if got := strings.Join(strings.Fields(row.String())[1:], " "); got != want {
			t.Errorf("the row is %q, want %q", got, want)
		}
	}
}

func TestATaskLeavesTheListOnceItsFindingHasGone(t *testing.T) {
	for _, state := range []task.State{task.Reverted, task.Failed, task.Rejected, task.Stale, task.Undone} {
		old := ended(waiting(1, "api", personsDiff), state)
		withConsole(t, boardOf(old), func(c *console) {
			c.sees(string(state))
			old.Standing = false
			c.change(old)
			c.sees("No fix is waiting", "✓ passing")
		})
	}
}

func TestAFailureThatWasAskedForStaysToBeRead(t *testing.T) {
	whole := node(1, "the whole cascade", task.Failed)
	whole.Asked, whole.Reason = true, "there is no sandbox"
	withConsole(t, boardOf(whole), func(c *console) { c.sees("there is no sandbox") })
}

func TestANodeHasOneRow(t *testing.T) {
	routes, page := ended(waiting(1, "api", personsDiff), task.Reverted), node(2, "table", task.Queued)
	routes.Key, routes.Then = "node:api", []task.Follower{{Node: "table"}, {Node: "sdk"}}
	page.Group, page.Blocked = "api/swagger.json  +age", "it waits for api"
	withConsole(t, boardOf(routes, page), func(c *console) {
		c.resize(160, 30)
		c.sees("⊘ table", "· sdk")
		c.lacks("· table")

		c.press("j")
		c.isOn(1)
		again := node(3, "api", task.Queued)
		again.Key, again.Group, again.Blocked, routes.Standing = routes.Key, "db/schema.json  +born", "it owns nothing", false
		c.change(routes, again)
		c.lacks("reverted")
		c.isOn(3)
	})
}

func TestIssuesOnOfferComeAfterTheWorkInHand(t *testing.T) {
	u := boardOf(waiting(1, "api", personsDiff))
	for id := int64(2); id < 40; id++ {
		u.Tasks = append(u.Tasks, task.Task{ID: id, State: task.Queued, Finding: task.Finding{
			Kind: task.Issue, Group: "sample/people", Title: fmt.Sprint("#", id), Start: task.OnRequest}})
	}
	withConsole(t, u, func(c *console) {
		c.resize(80, 24)
		c.press("g")
		c.isOn(1)
		started := u.Tasks[30]
		started.State = task.Running
		c.change(started)
		c.press("g")
		c.isOn(started.ID)
	})
}

func TestAFixedIssueStaysSelectedToShowItsPullRequest(t *testing.T) {
	u := issue()
	other := task.Task{ID: 2, State: task.Queued, Finding: task.Finding{Kind: task.Issue, Group: u.Tasks[0].Group, Start: task.OnRequest}}
	u.Tasks = append(u.Tasks, other)
	withConsole(t, u, func(c *console) {
		c.press("y")
		c.change(ended(u.Tasks[0], task.Applied))
		c.isOn(1)
	})
}
