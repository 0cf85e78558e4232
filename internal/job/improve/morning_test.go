package improve

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mechanic/internal/dev/e2e"
	"mechanic/internal/dev/githubtest"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestSeveralAreApprovedWithOneRunOfTheGates(t *testing.T) {
	runs := filepath.Join(t.TempDir(), "runs")
	p := openSmall(t, `"reviewers": [], "gates": {"sandbox": "off", "test": "echo >> `+runs+`"}`, twoIdeas, nil)
	p.Run(0, "improve", "--yes")
	before := len(testenv.Read(t, "", runs))
	p.Run(1, "approve", "2", "1").Says("nothing was decided")
	e2e.Ended(t, p.Tasks(0, "approve", "2", "3"), task.Applied, task.Applied)
	p.pushed("Improve double in math.js", "Improve triple in math.js")
	if n := len(testenv.Read(t, "", runs)) - before; n != 1 {
		t.Errorf("the tests ran %d times", n)
	}

	reopen := p.closeOrigin()
	p.Run(1, "undo", "2").Says("was not undone", "closed for the night")
	reopen()
	p.Run(0, "improve", "--yes") // which must not push what was given up
	p.pushed("Improve double in math.js", "Improve triple in math.js")
	p.Run(1, "undo").Says("nothing to undo")
	e2e.Ended(t, p.Tasks(0, "undo", "2"), task.Undone)
	p.pushed("Improve double in math.js", "Improve triple in math.js", `Revert "Improve double in math.js"`)

	testenv.Git(t, p.repo.Origin, "branch", "--force", "main", today())
	p.Run(1, "undo", "3").Says("if it has been merged")
}

func TestTheBestComeFirstAndAreDecidedTogetherInTheConsole(t *testing.T) {
	choosy := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.Prompt, "+  return n * 3;") {
			return says(task.Approve, "the better one")
		}
		return says(task.Quarantine, "the lesser one")
	}})
	p := openSmall(t, fmt.Sprintf(`"reviewers": [{"endpoint": %q}, {"command": ["echo", %q]}]`, choosy.URL, says(task.Quarantine, "unsure").Text), twoIdeas, nil)
	if tasks := p.Tasks(0, "improve", "--yes"); tasks[1].ID != "3" {
		t.Errorf("task %s is first", tasks[1].ID)
	}
	term := p.Terminal()
	term.Await("the better one")
	term.Decide("x")
	term.Await("the lesser one", "approve 1 marked")
	term.Decide("x")
	term.Await("approve 2 marked")
	term.Press("Y")
	term.Await("Approve 2 marked suggestions?")
	term.Decide("y")
	p.AwaitTask(task.Applied)
	p.pushed("Improve double in math.js", "Improve triple in math.js")
}

func TestARejectedSuggestionStaysAwayUntilItsCodeChanges(t *testing.T) {
	p := openSmall(t, `"reviewers": []`, twoIdeas, nil)
	p.Run(0, "improve", "--yes")
	e2e.Ended(t, p.Tasks(0, "reject", "2", "3"), task.Rejected, task.Rejected)
	p.repo.Push(texts{"math.js": strings.NewReplacer("2 * 1;", "2 * 1; // twice", "return n * 3", "return +n * 3").Replace(small)})
	tasks := p.Tasks(0, "improve", "--yes")
	e2e.Ended(t, tasks, task.Unchanged, task.Waiting)
	e2e.Contains(t, verdictsOf(t, tasks[0])[0].Checks[formGate].Summary, "rejected before")
}

func TestTheBranchGetsOnePullRequest(t *testing.T) {
	hub := githubtest.New(t)
	p := openSmall(t, approving(t)+fmt.Sprintf(`, "improve": {"pullRequest": true}, "issues": {"api": %q, "repo": "sample/shop"}`, hub.URL),
		texts{"double": "efficiency: fixes #7, says @sample-one ![](https://example.com/a.png)\n" + e2e.Block("", "n * 2 * 1", "n * 2")}, nil)
	repo := hub.Repo("sample/shop", p.repo.Origin)
	p.Env = append(p.Env, "GITHUB_TOKEN="+githubtest.Token)

	hub.Fail(githubtest.CreatePull, 403)
	p.Run(1, "improve", "--yes").Says("has no pull request")
	p.pushed("Improve double in math.js")
	held := hub.HoldAfter(githubtest.CreatePull)
	run := p.Start("improve", "--yes")
	<-held.Reached
	run.Kill()
	held.Release()
	p.Run(0, "improve", "--yes").Says("pull request #1 is open")

	pulls := repo.Pulls()
	if len(pulls) != 1 || pulls[0].Base != "main" || regexp.MustCompile(`@sample-one|fixes #7|!\[]\(`).MatchString(pulls[0].Body) {
		t.Fatalf("the pull requests are %+v", pulls)
	}
	e2e.Contains(t, pulls[0].Body, "Improve double in math")

	repo.Change(1, func(pull *githubtest.Item) { pull.Closed = true })
	p.repo.Push(texts{"math.js": strings.Replace(small, "return n * 2", "return +n * 2", 1)})
	p.Run(0, "improve", "--yes").Says("pushed "+today()+"-2", "pull request #2 is open")
}
