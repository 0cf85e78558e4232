package issue_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/githubtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestMain(m *testing.M) { Main(m) }

type (
	files    = map[string]string
	settings = map[string]any
)

const (
	branch    = "mechanic/fix-1"
	cartTest  = "test/cart.test.js"
	newTest   = "test/issue-1.test.js"
	buggyLine = "  return sum / prices.length;"
	fixedLine = "  return prices.length ? sum / prices.length : 0;"
	cart      = "exports.average = (prices) => {\n  const sum = prices.reduce((a, b) => a + b, 0);\n" + buggyLine + "\n};\n"
)

func testOf(assertion string) string {
	return "const assert = require('node:assert');\nconst { average } = require('../src/cart.js');\n" +
		"require('node:test')('average', () => {\n  " + assertion + "\n});"
}

func create(name, content string) string {
	return fmt.Sprintf("%s\n<<<<<<< SEARCH\n=======\n%s\n>>>>>>> REPLACE\n", name, content)
}

func analysis(complexity, kind string, names ...string) string {
	reply, _ := json.Marshal(settings{"cause": "An empty list is divided by zero.", "kind": kind, "complexity": complexity, "files": names})
	return string(reply)
}

// What the model says about a bug, and about a feature, which needs no failing test.
var (
	aBug        = analysis("simple", "bug", "src/cart.js")
	aFeature    = analysis("simple", "feature", "src/cart.js")
	failingTest = create(newTest, testOf("assert.equal(average([]), 0);"))
	goodFix     = Block("src/cart.js", buggyLine, fixedLine)
)

// shop is a project with an origin, and a GitHub that has its issues.
type shop struct {
	*Project
	origin string
	hub    *githubtest.Server
	repo   *githubtest.Repo
}

// Most tests are about what happens around the gates, and start no Node to find out.
var anyGate, realTests = settings{"test": "true"}, settings{"test": "node --test"}

// newShop has one gate, which always passes. It has no issue yet.
func newShop(t *testing.T, issues settings, more files) *shop {
	t.Helper()
	t.Parallel()
	all := files{"src/cart.js": cart, cartTest: testOf("assert.equal(average([2, 4]), 3);") + "\n", ".gitignore": ".env\n"}
	maps.Copy(all, more)
	return shopOf(t, testenv.Repository(t, all), issues, anyGate)
}

// testedShop is a shop whose tests are run.
func testedShop(t *testing.T, issues settings) *shop {
	t.Helper()
	s := newShop(t, issues, nil)
	s.configure(issues, realTests)
	return s
}

func shopOf(t *testing.T, project *testenv.Project, issues, gates settings) *shop {
	s := &shop{Project: In(t, project.Dir), origin: project.Origin, hub: githubtest.New(t)}
	s.repo = s.hub.Repo("sample/shop", project.Origin)
	s.Env = append(s.Env, "GITHUB_TOKEN="+githubtest.Token)
	s.configure(issues, gates)
	return s
}

func (s *shop) configure(issues, gates settings) {
	all := settings{"repo": "sample/shop", "api": s.hub.URL, "every": "100ms"}
	maps.Copy(all, issues)
	config, _ := json.Marshal(settings{"probes": []string{}, "notify": settings{"desktop": false}, "issues": all, "gates": gates})
	s.Save("contracts.config.json", string(config))
}

func (s *shop) open(labels ...string) {
	s.repo.Open("The average of an empty cart is NaN", "`average([])` should be 0.", labels...)
}

// issue runs `mechanic issue` on issue 1, and checks how its task ends.
func (s *shop) issue(state task.State, reason string, flags ...string) Task {
	s.T.Helper()
	status := 1
	if state == task.Applied || state == task.Proposed {
		status = 0
	}
	tasks := s.Tasks(status, append([]string{"issue", "1"}, flags...)...)
	Ended(s.T, tasks, state)
	Contains(s.T, tasks[0].Reason, reason)
	return tasks[0]
}

func (s *shop) inOrigin(args ...string) string {
	s.T.Helper()
	return testenv.Git(s.T, s.origin, args...)
}

// oneOfEach checks that issue 1 has a branch of so many commits, one pull request and one comment.
func (s *shop) oneOfEach(commits int) githubtest.Item {
	s.T.Helper()
	pulls, replies := s.repo.Pulls(), s.repo.Replies(1)
	if n := s.inOrigin("rev-list", "--count", "main.."+branch); len(pulls) != 1 || len(replies) != 1 || n != fmt.Sprint(commits) {
		s.T.Fatalf("%s commits, %d pull requests, and the comments %q", n, len(pulls), replies)
	}
	Contains(s.T, replies[0], fmt.Sprint("#", pulls[0].Number))
	return pulls[0]
}

// nothingLeft checks that nothing has been written to GitHub or to origin.
func (s *shop) nothingLeft() {
	s.T.Helper()
	if branches := s.inOrigin("branch", "--list", "mechanic/*"); branches != "" || len(s.hub.Writes()) > 0 {
		s.T.Fatalf("origin has %q, and GitHub was sent %v", branches, s.hub.Writes())
	}
}

// pushAsPerson adds a commit to the issue's branch, making that if need be, and returns it.
func (s *shop) pushAsPerson(changes files) string {
	s.T.Helper()
	return s.pushTo(branch, changes)
}

func (s *shop) pushTo(branch string, changes files) string {
	s.T.Helper()
	dir, from := s.T.TempDir(), "main"
	if s.inOrigin("branch", "--list", branch) != "" {
		from = branch
	}
	testenv.Git(s.T, dir, "clone", "-q", "-b", from, s.origin, ".")
	testenv.Write(s.T, dir, changes)
	testenv.Git(s.T, dir, "add", "-A")
	testenv.Git(s.T, dir, "commit", "-q", "-m", "A person's change")
	testenv.Git(s.T, dir, "push", "-q", "origin", "HEAD:refs/heads/"+branch)
	return testenv.Git(s.T, dir, "rev-parse", "HEAD")
}

func (s *shop) record(id json.Number) string {
	s.T.Helper()
	return s.Run(0, "show", id.String()).Stdout()
}

func lacks(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(got, text) {
			t.Fatalf("%q is in:\n%s", text, got)
		}
	}
}

func reached(t testing.TB, hold githubtest.Hold) {
	t.Helper()
	testenv.Eventually(t, "the request to be held", func() bool {
		select {
		case <-hold.Reached:
			return true
		default:
			return false
		}
	})
}
