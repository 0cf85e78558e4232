package tui

import (
	"errors"
	"testing"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

func TestTheConsoleReconnects(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		c.hangUp(errors.New("no socket"))
		c.press("y")
		c.wait(3 * time.Second)
		c.sees("Not connected, trying again: no socket")
		c.sent()
		c.hangUp(nil)
		c.wait(reconnectEvery)
		c.update(api.Update{Snapshot: true, Tasks: []task.Task{waiting(9, "sdk", personsDiff)}})
		c.lacks("connected")
		c.lacks("sample-data")
		c.isOn(9)
	})
}

func TestProjectKeys(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		c.press("R", "p", "2", "j", "r", "I", "y")
		c.update(api.Update{Status: &api.Status{Paused: true, ConfigChanged: true}})
		c.sees("paused", "R takes it up")
		c.press("p", "R")
		c.sent(api.Command{Op: api.Pause}, api.Command{Op: api.Probe, Name: "neon"}, api.Command{Op: api.Request, Kind: task.Improve},
			api.Command{Op: api.Resume}, api.Command{Op: api.Reload})
	})
}

func TestARequestedIssueIsSelected(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		c.write("iseven")
		c.tap("enter")
		c.sees("not an issue number")
		requested := node(9, "#7", task.Running)
		c.replies[api.Request] = api.Reply{Task: &requested}
		c.write("i#7")
		c.tap("enter")
		c.sent(api.Command{Op: api.Request, Kind: task.Issue, Name: "7"})
		c.change(requested)
		c.isOn(9)
	})
}

func TestHistoryShowsPromptAndReply(t *testing.T) {
	past := ended(waiting(1, "api", personsDiff), task.Applied)
	withConsole(t, boardOf(), func(c *console) {
		c.replies[api.History] = api.Reply{Tasks: []task.Task{past.Brief()}}
		past.Last().Prompt, past.Last().Reply = "Add the field.", "Here it is."
		c.replies[api.Show] = api.Reply{Task: &past}
		c.press("3", "v")
		c.sees("Add the field.", "Here it is.", "email, age")
		c.press("v")
		c.lacks("Here it is.")
	})
}

func TestRepositories(t *testing.T) {
	withConsole(t, cascade(), func(c *console) {
		repos := api.Reply{Repos: []api.Repo{{Root: "/srv/shop", Name: "shop"}}}
		for _, op := range []api.Op{api.ListRepos, api.AddRepo, api.PauseRepo, api.RemoveRepo} {
			c.replies[op] = repos
		}
		c.press("4", "space", "d", "y")
		c.write("a/srv/new")
		c.tap("enter")
		c.sent(api.Command{Op: api.ListRepos}, api.Command{Op: api.PauseRepo, Name: "/srv/shop"},
			api.Command{Op: api.RemoveRepo, Name: "/srv/shop"}, api.Command{Op: api.AddRepo, Name: "/srv/new"})

		shop := newFakeClient()
		c.m.opts.Open = func(string) (api.Client, error) { return shop, nil }
		c.press("s")
		c.fakeClient = shop
		c.update(api.Update{Snapshot: true, Tasks: []task.Task{waiting(4, "cart", personsDiff)}, Status: &api.Status{Project: "shop"}})
		c.lacks("sample-data")
		c.lacks("connected")
		c.press("y")
		c.sent(approval(4, 1))
	})
}

func TestHistoryFollowsTheTimesThatItShows(t *testing.T) {
	undone := ended(waiting(1, "api", personsDiff), task.Undone)
	undone.Updated, undone.Labels = epoch.Add(time.Hour), []string{task.ByHand}
	withConsole(t, boardOf(), func(c *console) {
		c.replies[api.History] = api.Reply{Tasks: []task.Task{node(2, "ui", task.Failed), undone}}
		c.press("3")
		c.isOn(1)
		c.lacks("undone, by hand")
	})
}
