package issue_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/githubtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

const fixIt = "/mechanic fix"

// idle waits until three polls in a row have had nothing but 304s.
func (s *shop) idle() {
	s.T.Helper()
	from := len(s.hub.Requests())
	testenv.Eventually(s.T, "idle polls", func() bool {
		quiet := 0
		for _, r := range s.hub.Requests()[from:] {
			if r.Status != http.StatusNotModified {
				quiet = 0
			} else if r.Route == githubtest.ListIssues {
				quiet++
			}
		}
		return quiet >= 3
	})
}

func (s *shop) awaitReplies(number, n int) []string {
	s.T.Helper()
	testenv.Eventually(s.T, "a comment", func() bool { return len(s.repo.Replies(number)) >= n })
	return s.repo.Replies(number)
}

func TestOnlyAWritersOwnCommandCountsAndOnlyOnce(t *testing.T) {
	s := newShop(t, nil, nil)
	s.repo.Backdate(48 * time.Hour)
	s.open("enhancement")
	s.repo.Comment(1, githubtest.Maintainer, fixIt)
	s.repo.Backdate(0)
	serve := s.Serve()
	s.idle()
	s.repo.EditComment(1, 0, fixIt+" please")
	s.repo.Comment(1, githubtest.Reader, fixIt)
	s.repo.Comment(1, githubtest.Bot, fixIt)
	s.repo.Comment(1, githubtest.Maintainer, "> "+fixIt+"\n\nNot yet.")
	s.repo.Comment(1, githubtest.Maintainer, "Type this:\n```\n"+fixIt+"\n```")
	s.idle()
	Ended(t, s.Tasks(0, "history"))
	s.nothingLeft()

	s.Model.Say(aFeature, goodFix)
	s.repo.Comment(1, githubtest.Reader, "Return null instead.")
	s.repo.Comment(1, githubtest.Maintainer, "> Return null instead.\n\n"+fixIt+" with a ternary <!-- unseen -->")
	done := s.AwaitTask(task.Applied)
	for _, request := range s.Model.Requests() {
		Contains(t, request.Prompt, "Not yet.", githubtest.Maintainer+": with a ternary")
		lacks(t, request.Prompt, "Return null", "unseen")
	}
	pull := s.oneOfEach(1)
	s.idle()
	serve.Kill()
	if !slices.ContainsFunc(s.hub.Requests(), func(r githubtest.Request) bool { return r.Route == githubtest.ListCheckRuns }) {
		t.Error("the open pull request is not watched")
	}

	remaining := s.hub.Remaining()
	s.Serve()
	if s.idle(); s.hub.Remaining() != remaining {
		t.Errorf("a restart used %d requests of the limit", remaining-s.hub.Remaining())
	}
	for _, c := range []struct {
		closed, merged bool
		note           string
	}{{true, false, "closed without being merged"}, {false, false, "reopened"}, {true, true, "merged"}} {
		s.repo.Change(pull.Number, func(i *githubtest.Item) { i.Closed, i.Merged = c.closed, c.merged })
		testenv.Eventually(t, c.note, func() bool { return strings.Contains(s.record(done.ID), "#2 was "+c.note) })
	}
	Ended(t, s.Tasks(0, "history"), task.Applied)
	s.oneOfEach(1)
}

func TestDeclinedCommandGetsOneComment(t *testing.T) {
	s := testedShop(t, settings{"maxAttempts": 1, "maxPerDay": 1})
	s.open()
	s.open("enhancement")
	hold := s.hub.HoldAfter(githubtest.CreateComment)
	serve := s.Serve()
	s.repo.Comment(1, githubtest.Maintainer, fixIt)
	reached(t, hold)
	serve.Kill()
	s.Serve()
	s.AwaitTask(task.Skipped)

	s.Model.Say(aFeature, Block("src/cart.js", buggyLine, "  return 0;"))
	s.hub.Fail(githubtest.CreateComment, http.StatusBadGateway)
	s.repo.Comment(2, githubtest.Maintainer, fixIt)
	Contains(t, s.awaitReplies(2, 1)[0], "tests failed")
	s.idle()
	s.repo.Comment(1, githubtest.Maintainer, fixIt)
	s.awaitReplies(1, 2)
	s.idle()
	replies := s.repo.Replies(1)
	Contains(t, replies[0], "none of the labels")
	if Contains(t, replies[1], "daily limit"); len(s.hub.Writes()) != 4 || len(s.repo.Replies(2)) != 1 {
		t.Errorf("GitHub was sent %v", s.hub.Writes())
	}
}

func TestTriageRemembersAFailureUntilTheIssueChanges(t *testing.T) {
	s := newShop(t, settings{"triage": true}, nil)
	s.open("enhancement")
	s.repo.Add(githubtest.Item{Title: "Labelled by a template", Author: "sample-stranger", Labels: []githubtest.Label{{Name: "bug", By: "sample-stranger"}}})
	s.Model.Say(analysis("complex", "feature"))
	serve := s.Serve()
	testenv.Eventually(t, "both to be declined", func() bool {
		history := s.Run(0, "history", "--json").Stdout()
		return strings.Contains(history, "judges it complex") && strings.Contains(history, "nobody with write permission")
	})
	serve.Kill()
	s.Serve()
	s.repo.Comment(1, githubtest.Reader, "Any news?")
	s.idle()
	Ended(t, s.Tasks(0, "history"), task.Skipped, task.Skipped)
	s.nothingLeft()

	s.Model.Say(aFeature, goodFix)
	s.repo.Change(1, func(i *githubtest.Item) { i.Body += " It is in average." })
	s.AwaitTask(task.Applied)
	s.oneOfEach(1)
}

func TestOutagePutsServedWorkOffAndLosesNone(t *testing.T) {
	gitFails := func(key string) func(*shop) func() {
		return func(s *shop) func() {
			down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
			s.T.Cleanup(down.Close)
			s.Git("config", key, down.URL+"/shop.git")
			return func() { s.Git("config", key, s.origin) }
		}
	}
	apiFails := func(status int) func(*shop) func() {
		return func(s *shop) func() {
			s.hub.Fail(githubtest.CreatePull, status)
			return func() {}
		}
	}
	for name, c := range map[string]struct {
		begin  func(*shop) (end func())
		reason string
	}{
		"the API":   {apiFails(http.StatusBadGateway), "502"},
		"the token": {apiFails(http.StatusUnauthorized), "401"},
		"git fetch": {gitFails("remote.origin.url"), "503"},
		"git push":  {gitFails("remote.origin.pushurl"), "the fix is kept: git fetch"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, nil, nil)
			s.open("enhancement")
			s.repo.Comment(1, githubtest.Maintainer, fixIt)
			s.Model.Say(aFeature, goodFix)
			end := c.begin(s)
			s.Serve().Await(c.reason)
			// A search may tell of the outage while the task is still finding it out.
			testenv.Eventually(t, "the task to be put off", func() bool {
				put := s.Tasks(0, "show", "1")[0]
				return put.State == task.Queued && strings.Contains(put.Reason, c.reason)
			})
			end()
			s.issue(task.Applied, "", "--yes")
			Contains(t, s.oneOfEach(1).Body, "## Cause")
		})
	}
}

func TestRefusedCommentDoesNotDisownThePullRequest(t *testing.T) {
	s := newShop(t, nil, nil)
	s.open("enhancement")
	s.repo.Comment(1, githubtest.Maintainer, fixIt)
	s.Model.Say(aFeature, goodFix)
	s.hub.Fail(githubtest.CreateComment, http.StatusForbidden)
	s.Serve().Await(`"state":"failed"`)
	s.repo.Merge(2)
	testenv.Eventually(t, "the note", func() bool { return strings.Contains(s.record("1"), "#2 was merged") })
	if replies := s.repo.Replies(1); len(replies) > 0 {
		t.Errorf("the issue was told %q", replies)
	}
}

func TestServedDryRunHappensOnce(t *testing.T) {
	s := newShop(t, settings{"triage": true, "dryRun": true}, nil)
	s.open("enhancement")
	s.repo.Comment(1, githubtest.Maintainer, fixIt)
	s.Model.Say(aFeature, goodFix)
	s.Serve()
	s.AwaitTask(task.Proposed)
	s.idle()
	Ended(t, s.Tasks(0, "history"), task.Proposed)
	s.nothingLeft()
}
