package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/githubtest"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
)

// agency is many repositories on one GitHub, of which one machine has checkouts.
type agency struct {
	t     testing.TB
	hub   *githubtest.Server
	repos []*githubtest.Repo
	dirs  []string
}

func newAgency(t testing.TB, repos int, settings string) *agency {
	a := &agency{t: t, hub: githubtest.New(t)}
	for i := range repos {
		name := fmt.Sprint("sample/shop-", i)
		project := testenv.Repository(t, files{"greet.js": "exports.greet = () => 'helo';\n"})
		// It is not committed, so the other machines must be sent it.
		testenv.Write(t, project.Dir, files{configFile: fmt.Sprintf(`{"gates": {"test": "true"}, "issues": {"repo": %q, "api": %q, %s}}`, name, a.hub.URL, settings)})
		a.repos, a.dirs = append(a.repos, a.hub.Repo(name, project.Origin)), append(a.dirs, project.Dir)
	}
	return a
}

func (a *agency) openIssues(each int) {
	for _, repo := range a.repos {
		for range each {
			repo.Open("greet says helo", "`greet` in greet.js should say hello.", "enhancement")
		}
	}
}

// machine is a worker with its own state and model. think is called before each fix.
func (a *agency) machine(think func()) *Project {
	p := New(a.t, nil)
	p.Env = append(p.Env, "GITHUB_TOKEN="+githubtest.Token)
	p.UseModel(llmtest.Options{Answer: issueAnswers(think)})
	return p
}

func issueAnswers(think func()) func(llmtest.Request) llmtest.Reply {
	return func(r llmtest.Request) llmtest.Reply {
		if !strings.Contains(r.Prompt, "SEARCH") {
			return llmtest.Reply{Text: `{"cause": "A letter is missing.", "kind": "feature", "complexity": "trivial", "files": ["greet.js"]}`}
		}
		think()
		return llmtest.Reply{Text: Block("greet.js", "exports.greet = () => 'helo';", "exports.greet = () => 'hello';")}
	}
}

func (a *agency) pulls() (n int) {
	for _, repo := range a.repos {
		n += len(repo.Pulls())
	}
	return n
}

func TestQueueSurvivesAKilledWorkerAndARestartedDatabase(t *testing.T) {
	t.Parallel()
	const repos, issues, perDay = 12, 2, 1
	db := testenv.Postgres(t)
	a := newAgency(t, repos, fmt.Sprintf(`"triage": true, "every": "1s", "maxPerDay": %d`, perDay))
	a.openIssues(issues)

	midTask, dead := make(chan struct{}), make(chan struct{})
	first, second := a.machine(func() {}), a.machine(func() {})
	doomed := a.machine(func() { close(midTask); <-dead })
	first.Run(0, append([]string{"repo", "add"}, a.dirs...)...)
	var workers []*Process
	for _, p := range []*Project{doomed, second, first} {
		workers = append(workers, p.Serve("--queue", db.URL, "--lease", "5s"))
	}
	defer func() {
		if t.Failed() {
			t.Log(db.SQL("SELECT state, attempt, args->>'name', errors FROM river_job WHERE state != 'completed'"), workers[1].Stderr(), workers[2].Stderr())
		}
	}()
	<-midTask
	workers[0].Kill()
	close(dead)
	testenv.Eventually(t, "the first pull requests", func() bool { return a.pulls() >= 5 })
	db.Stop()
	db.Start()

	// What is left is each repository's other issue, put off until the limit allows it.
	want := fmt.Sprintf("%d|%d", repos*perDay, repos*(issues-perDay))
	testenv.Within(t, 4*time.Minute, "every job to finish", func() bool {
		time.Sleep(time.Second)
		return db.SQL(`SELECT count(*) FILTER (WHERE state = 'completed'), count(*) FILTER (WHERE scheduled_at > now() + '30 minutes') FROM river_job`) == want
	})
	for i, repo := range a.repos {
		if pulls, replies := len(repo.Pulls()), len(repo.Replies(1))+len(repo.Replies(2)); pulls != perDay || replies != perDay {
			t.Errorf("repository %d has %d pull requests and %d comments", i, pulls, replies)
		}
	}
	if len(second.Model.Requests()) == 0 {
		t.Error("the machine with no checkout did nothing")
	}
	for _, worker := range workers[1:] {
		worker.Signal(syscall.SIGTERM)
		worker.Wait(0)
	}
}

func TestWorkerFollowsUpWorkInItsClonesAndThenEmptiesThem(t *testing.T) {
	t.Parallel()
	db, a := testenv.Postgres(t), newAgency(t, 1, `"triage": true`)
	a.openIssues(1)
	finder, worker := a.machine(func() {}), a.machine(func() {})
	// The finder has no model, so it can only hand the work over.
	finder.Env = append(finder.Env, "LLM_ENDPOINT=http://"+testenv.FreeAddress(t))
	finding := finder.Serve("--queue", db.URL, "-C", a.dirs[0])
	finding.Await(`"state":"running"`)
	finding.Signal(syscall.SIGTERM)
	finding.Wait(0)
	db.SQL("UPDATE river_job SET scheduled_at = now(), state = 'available'")
	working := worker.Serve("--queue", db.URL)
	working.Await(`"state":"applied"`)
	testenv.Eventually(t, "the order to be completed", func() bool { return db.SQL("SELECT state FROM river_job") == "completed" })
	working.Signal(syscall.SIGTERM)
	working.Wait(0)

	marks, _ := filepath.Glob(filepath.Join(worker.State, "clones", "*.json"))
	clone, longAgo := strings.TrimSuffix(marks[0], ".json"), time.Now().AddDate(0, -2, 0)
	must(t, os.Chtimes(marks[0], longAgo, longAgo))
	a.repos[0].Merge(2)
	worker.Serve("--queue", db.URL).Await("emptied a clone")
	worker.Run(0, "-C", clone, "show", "1").Says("#2 was merged")
	copies, _ := filepath.Glob(filepath.Join(worker.State, "*", "copy*"))
	if left := sizeOf(t, filepath.Dir(clone)); left > 0 || len(copies) > 0 {
		t.Errorf("%d bytes of clones are left, and %q", left, copies)
	}
}

func TestQueueThatCannotBeReachedIsAClearErrorWithNoPassword(t *testing.T) {
	t.Parallel()
	run := New(t, nil).Run(1, "serve", "--queue", "postgres://app:its-password@127.0.0.1:"+closedPort(t)+"/jobs").Says("open the queue")
	if strings.Contains(run.Stderr(), "its-password") {
		t.Fatal(run.Stderr())
	}
}
