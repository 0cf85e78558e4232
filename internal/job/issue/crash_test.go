package issue_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/githubtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// killAt starts on issue 1, and kills mechanic once it has got so far.
func (s *shop) killAt(reach func()) {
	s.configure(settings{"maxPerDay": 1}, anyGate)
	s.open("enhancement")
	s.Model.Say(aFeature, goodFix)
	run := s.Start("issue", "1", "--yes")
	reach()
	run.Kill()
}

func (s *shop) killHeld(hold githubtest.Hold) { s.killAt(func() { reached(s.T, hold) }) }

func (s *shop) killInPush() { s.holdPush(s.killAt) }

// holdPush gives kill a function that waits until origin has taken a push, and git has yet to say so.
func (s *shop) holdPush(kill func(reach func())) {
	hook, pushed := filepath.Join(s.origin, "hooks", "post-receive"), filepath.Join(s.origin, "pushed")
	testenv.Write(s.T, s.origin, files{"hooks/post-receive": "#!/bin/sh\ntouch pushed\nwhile [ -e pushed ]; do sleep 0.05; done\n"})
	if err := os.Chmod(hook, 0o755); err != nil {
		s.T.Fatal(err)
	}
	kill(func() {
		testenv.Eventually(s.T, "the push", func() bool {
			_, err := os.Stat(pushed)
			return err == nil
		})
	})
	os.Remove(hook)
	os.Remove(pushed)
}

func TestKilledAndRunAgainEndsWithOneOfEach(t *testing.T) {
	for name, kill := range map[string]func(*shop){
		"in the push":            (*shop).killInPush,
		"after the push":         func(s *shop) { s.killHeld(s.hub.HoldBefore(githubtest.CreatePull)) },
		"after the pull request": func(s *shop) { s.killHeld(s.hub.HoldAfter(githubtest.CreatePull)) },
		"after the comment":      func(s *shop) { s.killHeld(s.hub.HoldAfter(githubtest.CreateComment)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, nil, nil)
			kill(s)
			s.issue(task.Applied, "pull request #2", "--yes")
			Contains(t, s.oneOfEach(1).Body, "## Cause")
		})
		if name == "in the push" {
			continue
		}
		t.Run(name+", on another machine", func(t *testing.T) {
			s := newShop(t, nil, nil)
			kill(s)
			s.Env = append(s.Env, "MECHANIC_STATE_DIR="+t.TempDir())
			if name == "after the comment" {
				s.issue(task.Skipped, "#2 is open already", "--yes")
			} else {
				s.issue(task.Applied, "pull request #2", "--yes")
			}
			s.oneOfEach(1)
		})
	}
}

func TestMergedWhileMechanicWasDownIsStillItsPullRequest(t *testing.T) {
	s := newShop(t, nil, nil)
	s.killHeld(s.hub.HoldAfter(githubtest.CreatePull))
	s.repo.Merge(2)
	s.issue(task.Applied, "pull request #2", "--yes")
	if writes := s.hub.Writes(); len(writes) != 1 {
		t.Errorf("GitHub was sent %v", writes)
	}
}

func TestPersonsCommitIsGatedAndNeverOverwritten(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*shop) (commit string)
		commits int
	}{
		"before mechanic starts": {func(s *shop) string {
			s.open("bug")
			return s.pushAsPerson(files{"src/cart.js": strings.Replace(cart, buggyLine, fixedLine, 1)})
		}, 1},
		"on a push that was cut short": {func(s *shop) string {
			s.killInPush()
			return s.pushAsPerson(files{"NOTES.md": "Mine\n"})
		}, 2},
		"before the pull request": {func(s *shop) string {
			s.killHeld(s.hub.HoldBefore(githubtest.CreatePull))
			return s.pushAsPerson(files{"NOTES.md": "Mine\n"})
		}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, nil, nil)
			commit := c.arrange(s)
			s.issue(task.Applied, "", "--yes")
			Contains(t, s.oneOfEach(c.commits).Body, "A person's change", "Gates on "+commit[:7], "| tests | passed")
			if tip := s.inOrigin("rev-parse", branch); tip != commit {
				t.Errorf("the branch is at %s, want %s", tip, commit)
			}
		})
	}
}

func TestBranchThatAppearsMeanwhileAndFailsIsLeftAlone(t *testing.T) {
	s := testedShop(t, nil)
	s.open("enhancement")
	s.Model.Say(aFeature, goodFix)
	s.hub.Before(githubtest.ListPulls, func() {})
	hold := s.hub.HoldBefore(githubtest.ListPulls) // the last look before the push
	run := s.Start("issue", "1", "--yes")
	reached(t, hold)
	commit := s.pushAsPerson(files{"src/cart.js": "exports.average = () => -1;\n"})
	hold.Release()
	run.Wait(1).Says("fails the tests gate")
	if tip := s.inOrigin("rev-parse", branch); tip != commit || len(s.hub.Writes()) > 0 {
		t.Errorf("the branch is at %s, want %s; GitHub was sent %v", tip, commit, s.hub.Writes())
	}
}

func TestKilledRevisionEndsWithOneCommitAndOneReply(t *testing.T) {
	type killer = func(reach func())
	held := func(hold func(*githubtest.Server, githubtest.Route) githubtest.Hold) func(*shop, killer) {
		return func(s *shop, kill killer) {
			h := hold(s.hub, githubtest.CreateComment)
			kill(func() { reached(s.T, h) })
		}
	}
	for name, stop := range map[string]func(*shop, killer){
		"in the push":     (*shop).holdPush,
		"after the push":  held((*githubtest.Server).HoldBefore),
		"after the reply": held((*githubtest.Server).HoldAfter),
	} {
		for _, elsewhere := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", on another machine: ", elsewhere), func(t *testing.T) {
				s := newShop(t, nil, nil).withPull()
				s.repo.Comment(2, githubtest.Maintainer, fixIt+" return null")
				s.Model.Say(nullFix)
				stop(s, func(reach func()) {
					serve := s.Serve()
					reach()
					serve.Kill()
				})
				if elsewhere {
					s.Env = append(s.Env, "MECHANIC_STATE_DIR="+t.TempDir())
				}
				s.Serve()
				s.awaitReplies(2, 1)
				s.settle()
				Contains(t, s.revised(2, 1), "has pushed "+s.inOrigin("rev-parse", "--short=7", branch))
			})
		}
	}
}

func TestKilledAfterRefusingARevisionRepliesOnce(t *testing.T) {
	s := newShop(t, nil, nil).withPull()
	s.review("Use a helper.")
	s.Model.Say("NO_CHANGES_NEEDED")
	hold, serve := s.hub.HoldAfter(githubtest.CreateComment), s.Serve()
	reached(t, hold)
	serve.Kill()
	s.Serve()
	s.settle()
	Contains(t, s.revised(1, 1), "has pushed nothing after a review: the model finds nothing to change")
}

func TestAnotherWorkerFinishesAKilledWorkersRound(t *testing.T) {
	s, db := newShop(t, nil, nil), testenv.Postgres(t)
	s.open("enhancement")
	s.repo.Comment(1, githubtest.Maintainer, fixIt)
	s.Model.Say(aFeature, goodFix, nullFix)
	first := s.Serve("--queue", db.URL, "--lease", "1s")
	s.AwaitTask(task.Applied)
	hold := s.hub.HoldBefore(githubtest.CreateComment)
	s.review("Return null.")
	reached(t, hold)
	first.Kill()

	// It has no checkout and polls nothing, so it knows only what the queue and GitHub tell it.
	other := New(t, nil)
	other.Env = append(other.Env, "GITHUB_TOKEN="+githubtest.Token)
	other.Serve("--queue", db.URL, "--lease", "1s")
	s.awaitReplies(2, 1)
	s.Serve("--queue", db.URL, "--lease", "1s")
	s.settle()
	s.revised(2, 1)
}
