package tui

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

func TestSkippedHunksAndAlternativesAreSent(t *testing.T) {
	slip := waiting(1, "slip", twoHunks)
	slip.Last().By = task.Rule
	slip.Last().Others = []task.Option{{Summary: "close it on line 40", Diff: twoHunks}}
	withConsole(t, boardOf(slip), func(c *console) {
		c.press("space", "]", "space", "y")
		c.sees("every hunk is skipped")
		c.press("a")
		c.sees("close it on line 40", "unsure", "alternative 2 of 2")
		c.wait(100 * time.Millisecond)
		c.tap("y")
		c.sent()
		c.press("]", "space", "y")
		c.sent(api.Command{Op: api.Approve, Task: 1, Attempt: 1, Option: 1, Drop: []int{1}})
	})
}

func TestWhatElseCanBeApproved(t *testing.T) {
	for text, s := range map[string]struct {
		board api.Update
		want  api.Command
	}{
		"No edit is needed":   {boardOf(waiting(1, "ui", "")), approval(1, 1)},
		"push mechanic/fix-7": {issue(), approval(1, 0)},
		"is never used":       {improvement(), approval(2, 1)},
	} {
		withConsole(t, s.board, func(c *console) {
			c.sees(text)
			c.press("y")
			c.sent(s.want)
		})
	}
}

func TestAfterAFailedCheck(t *testing.T) {
	reverted := ended(waiting(1, "api", personsDiff), task.Reverted)
	reverted.Then = []task.Follower{{Node: "ui"}}
	withConsole(t, boardOf(reverted), func(c *console) {
		c.sees("stopped", "reverted  The files are as they were.")
		c.press("c", "K", "enter", "K", "y", "s", "r")
		c.write("use_age")
		c.tap("enter")
		c.sent(api.Command{Op: api.Recheck, Task: 1, Attempt: 1}, api.Command{Op: api.Keep, Task: 1, Attempt: 1},
			api.Command{Op: api.Start, Task: 1}, api.Command{Op: api.Retry, Task: 1, Hint: "use_age"})
	})
}

func TestUndoNamesWhatFollowed(t *testing.T) {
	routes, page := ended(waiting(1, "api", personsDiff), task.Applied), ended(waiting(2, "ui", personsDiff), task.Applied)
	page.Parent = 1
	withConsole(t, boardOf(routes), func(c *console) {
		c.replies[api.History] = api.Reply{Tasks: []task.Task{page, routes}}
		c.press("u")
		c.sees("Undo api, and what followed from it: ui?")
		c.press("y")
		c.sent(api.Command{Op: api.History, Limit: historyLength}, api.Command{Op: api.Undo, Task: 1})
	})
}

func TestTheSelectionMovesOnlyAfterADecision(t *testing.T) {
	routes, page := waiting(1, "api", personsDiff), node(3, "ui", task.Running)
	routes.Then, page.Parent = []task.Follower{{Node: "ui"}}, 1
	other := waiting(2, "slip", personsDiff)
	other.Group = "jobs/enrich.js:5"
	withConsole(t, boardOf(routes), func(c *console) {
		c.press("y")
		c.change(ended(routes, task.Applied))
		c.change(other)
		c.isOn(1)
		c.change(page)
		c.isOn(3)
		c.lacks("· ui")
		c.change(ended(waiting(3, "ui", personsDiff), task.Applied)) // decided elsewhere
		c.isOn(3)
		c.press("tab")
		c.isOn(2)
	})
}

func TestTheSelectionStaysOnAFailure(t *testing.T) {
	routes := waiting(1, "api", personsDiff)
	withConsole(t, boardOf(routes, waiting(2, "ui", personsDiff)), func(c *console) {
		c.press("y")
		c.change(ended(routes, task.Reverted))
		c.isOn(1)
	})
}

func TestOnlyAPersonSelectsAQueuedTask(t *testing.T) {
	blocked, eligible := node(4, "d", task.Queued), node(5, "e", task.Queued)
	blocked.Blocked, eligible.Start = "d is protected", task.OnRequest
	withConsole(t, boardOf(node(1, "a", task.Queued), node(2, "b", task.Queued), node(3, "c", task.Queued), blocked, eligible), func(c *console) {
		c.wait(time.Minute)
		c.sent()
		c.press("enter")
		c.tap("j", "j")
		c.press("j", "e", "s")
		c.sees("⊘", "d is protected")
		c.press("j", "s")
		c.sent(api.Command{Op: api.Select, Task: 1}, api.Command{Op: api.Select, Task: 3}, api.Command{Op: api.Start, Task: 5})
	})
}

func TestTheBellRingsOnceTheFileHasSettled(t *testing.T) {
	slip := waiting(1, "slip", personsDiff)
	slip.Settles = epoch.Add(2 * time.Minute)
	withConsole(t, boardOf(slip), func(c *console) {
		if c.wait(119 * time.Second); c.bells != 0 {
			c.Fatal("the bell rang while the file was being typed")
		}
		c.wait(2 * time.Second)
		if c.change(slip); c.bells != 1 || !strings.Contains(c.m.View().WindowTitle, "1 waiting") {
			c.Fatalf("%d bells, and the title %q", c.bells, c.m.View().WindowTitle)
		}
	})
}

func TestALogFailureShowsTheProbeThatExplainsIt(t *testing.T) {
	outage := node(1, "ECONNREFUSED", task.Queued)
	outage.Kind, outage.Address, outage.Blocked = task.Log, "127.0.0.1:5432", "this is an outage"
	u := boardOf(outage)
	u.Status.Probes = []task.Probe{{Name: "neon", State: task.Down, Address: outage.Address}, {Name: "disk", State: task.Degraded}}
	withConsole(t, u, func(c *console) {
		c.sees("probe neon is down")
		c.lacks("probe disk")
		outage.Address = ""
		c.change(outage)
		c.sees("probe neon is down", "probe disk is degraded")
		outage.Blocked = "" // a fault in the code
		c.change(outage)
		c.lacks("probe neon")
	})
}

func TestAnApprovedLogFixLeadsToItsRestart(t *testing.T) {
	fix, restart := waiting(1, "TypeError", personsDiff), node(2, "restart shop", task.Queued)
	fix.Kind, restart.Kind, restart.Parent = task.Log, task.Log, 1
	withConsole(t, boardOf(fix), func(c *console) {
		c.press("y")
		c.change(ended(fix, task.Applied))
		c.change(restart)
		c.isOn(2)
	})
}

func TestFilterKeepsAncestors(t *testing.T) {
	page := node(2, "table", task.Running)
	page.Parent = 1
	withConsole(t, boardOf(node(1, "routes", task.Applied), page, node(3, "sample-data", task.Running)), func(c *console) {
		c.write("/TAB")
		c.sees("routes", "table")
		c.lacks("sample-data")
		c.tap("enter", "esc")
		c.sees("sample-data")
	})
}

func TestADraftThatIsNotTakenIsKept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("VISUAL", "true")
	withConsole(t, boardOf(node(1, "api", task.Queued)), func(c *console) {
		c.replies[api.Draft] = api.Reply{Files: []api.File{{Path: "api/a.js", Base: "abc", Content: []byte("old")}}}
		c.errors[api.Edit] = errors.New("a.js was saved meanwhile")
		c.press("e")
		path := c.m.drafts.open.Editor.Args[1]
		if err := os.WriteFile(path, []byte("typed"), 0o600); err != nil {
			c.Fatal(err)
		}
		c.run(c.m.sendDraft(1, nil))
		c.settle()
		c.sent(api.Command{Op: api.Draft, Task: 1},
			api.Command{Op: api.Edit, Task: 1, Files: []api.File{{Path: "api/a.js", Base: "abc", Content: []byte("typed")}}})
		c.press("j")
		c.sees("a.js was saved meanwhile; your text is in")
		if text, _ := os.ReadFile(path); string(text) != "typed" || !strings.HasSuffix(c.m.drafts.unsent()[0], filepath.Join("api", "a.js")) {
			c.Fatalf("the draft holds %q, and on leaving the console says %q", text, c.m.drafts.unsent())
		}
	})
}

func TestSkippedGatesLeaveRoomForTheDiff(t *testing.T) {
	doubtful := waiting(1, "create", personsDiff)
	doubtful.State, doubtful.Reason = task.Quarantined, "first: it is **odd**"
	doubtful.Last().Reviews = []task.Review{{Reviewer: "first", Verdict: task.Quarantine, Reason: "it is **odd**"}}
	for _, name := range []string{"types", "lint", "tests"} {
		doubtful.Last().Checks = append(doubtful.Last().Checks, task.Check{Name: name, Status: task.Skip, Summary: "the project has none; set one under gates to add it"})
	}
	withConsole(t, boardOf(doubtful), func(c *console) {
		c.resize(80, 24)
		c.sees("email, age }", "lint skipped", "it is odd")
		c.lacks("the project has none")
		c.lacks("**odd**")
	})
}

func TestATraceIsWholeOnlyInTheFullRecord(t *testing.T) {
	crash := node(1, "TypeError", task.Queued)
	crash.Kind, crash.Detail = task.Log, "```\nTypeError: no age\n    at enrich (/srv/people/jobs/a.js:6:3)\n"+
		"    at Module.load (node:internal/modules:1:2)\n    at node:internal/main:3:4\n```"
	withConsole(t, boardOf(crash), func(c *console) {
		c.sees("TypeError: no age", "at enrich (jobs/a.js:6:3)", "… inside Node")
		c.lacks("node:internal")
		c.replies[api.Show] = api.Reply{Task: &crash}
		c.press("v")
		c.sees("/srv/people/jobs/a.js:6:3", "node:internal/main")
	})
}

func TestStreamingOutputLosesItsColoursAndNoText(t *testing.T) {
	u := boardOf(node(1, "api", task.Running))
	u.Live = []task.Live{{Task: 1, Phase: "verify", Text: "10%\r\x1b[32m✓\x1b[0m one\r\n\x1b[8mtwo\x1b[2K"}}
	withConsole(t, u, func(c *console) { c.sees("│ 10% ", "│ ✓ one ", "│ two^[[2K") })
}

func TestAttemptsGoOnCountingAfterAskingAgain(t *testing.T) {
	u := cascade()
	u.Tasks[3].Last().Try = 1
	withConsole(t, u, func(c *console) { c.sees("attempt 2 of 3") })
}

func TestOwnsIsOfferedForTheDiffThatChangesAnUnownedFile(t *testing.T) {
	routes := waiting(1, "api", personsDiff)
	routes.Last().Flag = `it changes the test outside "owns".js`
	routes.Last().Others = []task.Option{{Diff: twoHunks, Unowned: []string{"api/store.js"}}}
	withConsole(t, boardOf(routes), func(c *console) {
		c.resize(160, 30)
		c.lacks("add to owns")
		c.press("o", "a")
		c.sees("add to owns")
		c.press("o")
		c.sent(api.Command{Op: api.Own, Task: 1, Attempt: 1, Option: 1})
	})
}
