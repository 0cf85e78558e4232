package improve

import (
	"database/sql"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/tree"
)

const shop = `// Ask one@example.com, or see https://wiki.example.com/shop.
export function broken(n: number): number {
  return n + 1;
}

export function mistyped(n: number): number {
  return n + 2;
}

export function loose(n: number): boolean {
  return n === 3;
}

export function shipping(total: number): number {
  return total >= 500 ? 0 : 5;
}

export function cheapest(prices: number[]): number {
  return prices.filter((price) => price > 0).length > 0 ? 1 : 0;
}
`

func TestARunFromScanToPush(t *testing.T) {
	t.Parallel()
	slack := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		slack <- string(body)
	}))
	defer hook.Close()
	repo := testenv.Workspaces(t)
	repo.Push(texts{"packages/core/src/shop.ts": shop, "theme/cart.liquid": "{{ cart }}"})
	haiku := reviewerThat(t, llmtest.Anthropic, says(task.Approve, "it stops at the first"))
	p := open(t, repo, fmt.Sprintf(`"gates": {"setup": %q}, "notify": {"desktop": false, "slack": %q}, "reviewers": [
		{"api": "anthropic", "endpoint": %q, "name": %q, "key": "sample-key-1"}, {"name": "second", "command": ["echo", %q]}]`,
		testenv.WorkspacesSetup, hook.URL, haiku.URL, llmtest.Model, says(task.Approve, "agreed").Text), texts{
		"broken":   idea("dry", "return n + 1;", "return (n + 1;"),
		"mistyped": idea("dry", "return n + 2;", "return `${n + 2}`;"),
		"loose":    idea("dry", "n === 3", "n == 3"),
		"sum":      idea("efficiency", "total += value;", "total = value;"), // only the other workspace tests it
		"shipping": idea("efficiency", "total >= 500", "total > 500"),
		"cheapest": idea("efficiency", "prices.filter((price) => price > 0).length > 0", "prices.some((price) => price > 0)"),
	})
	checkout := testenv.Fingerprint(t, p.Dir)

	e2e.Ended(t, p.Tasks(0, "improve", "--yes"), task.Applied, task.Applied)
	p.wasAsked("average sum broken mistyped loose shipping cheapest")
	p.pushed("Improve cheapest in packages/core/src/shop.ts")
	e2e.Contains(t, testenv.Git(t, repo.Origin, "show", today()), "+  return prices.some(", "second: APPROVE, agreed", "tests: passed")
	if testenv.Fingerprint(t, p.Dir) != checkout {
		t.Error("the checkout changed")
	}

	history := p.Tasks(0, "history")
	fates := texts{}
	for _, v := range verdictsOf(t, history[1]) {
		fates[v.Function] = v.fate()
		for _, check := range v.Checks {
			if check.Status == task.Fail {
				break
			} else if check.Status != task.Pass {
				t.Errorf("%s: the %s gate is %s", v.Function, check.Name, check.Status)
			}
		}
	}
	if want := (texts{"broken": "form", "mistyped": "types", "loose": "lint", "sum": "tests", "shipping": "equivalence", "cheapest": "passed"}); !maps.Equal(fates, want) {
		t.Errorf("got %v, want %v", fates, want)
	}
	e2e.Contains(t, string(task.Encode(history)), "shipping(500)", "it stops at the first", ".liquid files (1)")
	e2e.Contains(t, <-slack, `"`+filepath.Base(p.Dir)+": 1 improvement", "cheapest: it is plainer", today())
	if seen := haiku.Requests(); len(seen) != 1 || strings.Contains(seen[0].Prompt, "packages/") {
		t.Errorf("the reviewer saw %+v", seen)
	}

	e2e.Ended(t, p.Tasks(0, "improve", "--yes"), task.Unchanged)
	p.wasAsked("")
	if len(slack) > 0 {
		t.Errorf("a second message: %s", <-slack)
	}
}

func TestOnlyWhatChangedIsAskedAbout(t *testing.T) {
	p := openSmall(t, `"protected": ["core.js"]`, nil, texts{
		"core.js": "const f = () => 1", "math.test.js": "const g = () => 2", "built.js": "// @generated\nconst h = () => 3", "half.js": "function k( {",
		"app.bundle.js": "const m = () => 4",
	})
	p.Run(0, "improve", "--yes").Says("protected files (1)", "files that do not parse (1)", "generated files (2)")
	p.wasAsked("double triple")
	p.repo.Push(texts{"math.js": "// moved down\r\n" + strings.ReplaceAll(strings.Replace(small, "n * 3", "3 * n", 1), "\n", "\r\n")})
	p.Run(0, "improve", "--yes")
	p.wasAsked("triple")
}

func TestTheScanSaysWhyItLeftAFileOut(t *testing.T) {
	t.Parallel()
	j := jobIn(t, t.TempDir(), func(*config.Config) {})
	testenv.Write(t, j.Gates.Tree.Root(), texts{"large.js": "", "huge.js": "", "folder.js/a": ""})
	must(t, os.Truncate(filepath.Join(j.Gates.Tree.Root(), "large.js"), syntax.MaxSize+1))
	must(t, os.Truncate(filepath.Join(j.Gates.Tree.Root(), "huge.js"), tree.MaxFile+1))
	const large, unreadable = "files over 5 MB", "files that cannot be read"
	for name, want := range map[string]string{"large.js": large, "huge.js": large, "folder.js": unreadable, "missing.js": unreadable} {
		if got := j.surveyFile(name, themeParts{}).skipped; got != want {
			t.Errorf("%s is among the %q, want %q", name, got, want)
		}
	}
}

func TestAKilledRunResumes(t *testing.T) {
	p := openSmall(t, approving(t), twoIdeas, nil)
	held := llmtest.HoldAfter("")
	p.Model.Queue(llmtest.Reply{Text: twoIdeas["double"]}, llmtest.Reply{Hold: held})
	first := p.Start("improve", "--yes")
	<-held.Reached
	first.Kill()

	tasks := p.Tasks(0, "improve", "--yes")
	e2e.Ended(t, tasks, task.Applied, task.Applied, task.Applied)
	if tasks[0].ID != "1" {
		t.Errorf("task %s is a new run", tasks[0].ID)
	}
	p.wasAsked("triple")
	p.pushed("Improve double in math.js", "Improve triple in math.js")
}

func TestADryRunUsesNothingUp(t *testing.T) {
	p := openSmall(t, approving(t), oneIdea, nil)
	e2e.Ended(t, p.Tasks(0, "improve", "--dry-run"), task.Proposed, task.Proposed)
	p.pushed()
	e2e.Ended(t, p.Tasks(0, "improve", "--yes"), task.Applied, task.Applied)
	p.wasAsked("double triple")
	p.pushed("Improve double in math.js")
}

func TestWithNoModelARunFailsAndForgetsNothing(t *testing.T) {
	p := openSmall(t, `"reviewers": []`, nil, nil)
	working := p.Env
	p.Env = append(p.Env, "LLM_ENDPOINT=http://"+testenv.FreeAddress(t))
	e2e.Ended(t, p.Tasks(1, "improve", "--yes"), task.Failed)
	p.Env = working
	p.Run(0, "improve", "--yes")
	p.wasAsked("double triple")
}

func TestARunInTheConsole(t *testing.T) {
	p := openSmall(t, pair(t, says(task.Quarantine, "a person should look")), nil, nil)
	held := llmtest.HoldAfter("dry: ")
	p.Model.Queue(llmtest.Reply{Text: oneIdea["double"]}, llmtest.Reply{Text: idea("dry", "n * 3 * 1", "n * 4"), Hold: held})
	term := p.Terminal()
	term.Await("Tasks")
	term.Press("I")
	term.Await("Start an improvement run?")
	term.Decide("y")
	term.Await("1/2", "scanned", "suggested", "equivalence", "committed")
	held.Release()
	p.AwaitTask(task.Unchanged)
	p.pushed()
	term.Await("quarantined", "it differs on triple(", "types (skipped)")

	term.Press("G")
	term.Await("it is safe", "a person should look")
	term.Decide("y")
	p.AwaitTask(task.Applied)
	p.pushed("Improve double in math.js")
	e2e.Contains(t, testenv.Git(t, p.repo.Origin, "show", today()), "Approved by a person")
}

func TestWithoutTwoReviewersAPersonReviews(t *testing.T) {
	lone := reviewerThat(t, llmtest.Llama, says(task.Approve, "fine"))
	p := openSmall(t, fmt.Sprintf(`"reviewers": [{"endpoint": %q}]`, lone.URL), twoIdeas, nil)
	e2e.Ended(t, p.Tasks(0, "improve", "--yes"), task.Unchanged, task.Waiting, task.Waiting)
	p.pushed()

	p.repo.Push(texts{"math.js": strings.Replace(small, "function (n) {\n  return n * 3", "function (n = 0) {\n  return n * 3", 1)})
	p.Run(1, "approve", "3").Says("stale", "the original is gone")
	p.Run(0, "approve", "2").Says("pushed " + today())
	p.pushed("Improve double in math.js")
}

func TestWhatCannotBeRunIsQuarantinedUnreviewed(t *testing.T) {
	p := openSmall(t, pair(t, says(task.Reject, "never asked")), oneIdea, texts{"math.js": small + `throw new Error("no config");`})
	tasks := p.Tasks(0, "improve", "--yes")
	e2e.Ended(t, tasks, task.Unchanged, task.Quarantined)
	e2e.Contains(t, tasks[1].Reason, "cannot run: no config")
}

// closeOrigin has it refuse every push.
func (p *project) closeOrigin() (reopen func()) {
	hook := filepath.Join(p.repo.Origin, "hooks", "pre-receive")
	must(p.T, os.MkdirAll(filepath.Dir(hook), 0o755))
	must(p.T, os.WriteFile(hook, []byte("#!/bin/sh\necho closed for the night\nexit 1\n"), 0o755))
	return func() { must(p.T, os.Remove(hook)) }
}

func TestAnApprovalOutlastsTroubleWithOrigin(t *testing.T) {
	p := openSmall(t, pair(t, says(task.Quarantine, "a person should look")), oneIdea, nil)
	e2e.Ended(t, p.Tasks(0, "improve", "--yes"), task.Unchanged, task.Quarantined)
	p.Git("remote", "set-url", "origin", filepath.Join(p.Home, "nowhere"))
	p.Run(1, "approve", "2").Says("waiting", "git ls-remote", "Approving tries again")
	p.Git("remote", "set-url", "origin", p.repo.Origin)
	reopen := p.closeOrigin()
	p.Run(1, "approve", "2").Says("waiting", "closed for the night", "git fetch")
	reopen()
	p.Run(0, "approve", "2").Says("pushed " + today())
	p.pushed("Improve double in math.js")
}

// withARejectedCommit has two commits that origin refused, of which the first has since been rejected.
func withARejectedCommit(t *testing.T) *project {
	p := openSmall(t, `"reviewers": []`, twoIdeas, nil)
	p.Run(0, "improve", "--yes")
	reopen := p.closeOrigin()
	p.Run(1, "approve", "2")
	p.Run(1, "approve", "3")
	p.Run(0, "reject", "2")
	reopen()
	return p
}

func TestTheNextRunPushesWhatWaitsAndNotWhatWasRejected(t *testing.T) {
	p := withARejectedCommit(t)
	p.Run(0, "improve", "--yes")
	p.pushed("Improve triple in math.js")
	e2e.Ended(t, p.Tasks(0, "history"), task.Applied, task.Applied, task.Rejected, task.Unchanged)
}

func TestARejectionThatCannotBeReadKeepsItsCommitOff(t *testing.T) {
	p := withARejectedCommit(t)
	found, _ := filepath.Glob(filepath.Join(p.State, "*", "state.db"))
	db, err := sql.Open("sqlite", found[0])
	must(t, err)
	defer db.Close()

	_, err = db.Exec(`UPDATE tasks SET body = json_set(body, '$.created', 'damaged'), parent = 0 WHERE id = 2`)
	must(t, err)
	p.Run(1, "approve", "3").Says("was rejected")
	p.pushed()
	_, err = db.Exec(`DELETE FROM tasks WHERE id = 2`) // as when it is pruned
	must(t, err)
	p.Run(0, "approve", "3")
	p.pushed("Improve triple in math.js")
}

func TestAChangeToACrashGoesToReviewersAndThenAPerson(t *testing.T) {
	judge := reviewerThat(t, llmtest.Llama, says(task.Approve, "fine"))
	p := openSmall(t, fmt.Sprintf(`"reviewers": [{"endpoint": %q}, {"command": ["echo", %q]}]`, judge.URL, says(task.Approve, "agreed").Text),
		texts{"pay": idea("resilience", "  api.charge(", "  if (form.card) api.charge(")},
		texts{"pay.js": "exports.pay = function (form, api) {\n  api.charge(form.card.token);\n  return 'paid';\n};\n"})
	evidence := []string{"input   pay({", "it crashes with a TypeError", `it returns "paid"`}
	p.Run(0, "improve", "--yes").Says("waiting pay").Says(evidence...)
	p.pushed()
	e2e.Contains(t, judge.Requests()[0].Prompt, evidence...)
	p.Run(0, "show", "2").Says(evidence...)
	p.Run(0, "approve", "2")
	e2e.Contains(t, testenv.Git(t, p.repo.Origin, "show", today()), "APPROVE", "Approved by a person")
}

func TestARejectionWhileTheBranchIsGatedKeepsItsCommitOff(t *testing.T) {
	hold := filepath.Join(t.TempDir(), "hold")
	p := openSmall(t, `"reviewers": [], "gates": {"sandbox": "off", "test": "while [ -e `+hold+` ]; do touch `+hold+`.met; sleep 0.05; done"}`, twoIdeas, nil)
	p.Run(0, "improve", "--yes")
	reopen := p.closeOrigin()
	p.Run(1, "approve", "2")
	reopen()
	p.Serve()
	must(t, os.WriteFile(hold, nil, 0o600))
	approval := p.Start("approve", "3")
	testenv.Eventually(t, "the gate", func() bool {
		_, err := os.Stat(hold + ".met")
		return err == nil
	})
	p.Run(0, "reject", "2")
	must(t, os.Remove(hold))
	approval.Wait(0)
	p.pushed("Improve triple in math.js")
}

func TestWhatWasHeldBackIsPushedOncePushIsOn(t *testing.T) {
	p := openSmall(t, `"improve": {"push": false}`, twoIdeas, nil)
	p.Run(0, "improve", "--yes")
	p.Run(0, "approve", "2").Says("is not pushed")
	p.Run(0, "config", "set", "improve.push", "true")
	p.Run(0, "approve", "3")
	p.pushed("Improve double in math.js", "Improve triple in math.js")
}

func TestARejectedPushLosesNoCommit(t *testing.T) {
	p := openSmall(t, approving(t), oneIdea, nil)
	reopen := p.closeOrigin()
	p.Run(1, "improve", "--yes").Says("was not pushed", "git fetch")
	p.pushed()

	// Meanwhile someone else takes the branch's name.
	reopen()
	p.Git("commit", "--quiet", "--allow-empty", "--message=Someone's own work")
	p.Git("push", "--quiet", "origin", "HEAD:refs/heads/"+today())
	e2e.Ended(t, p.Tasks(0, "improve", "--yes"), task.Applied)
	p.wasAsked("double triple")
	p.pushed("Someone's own work", "Improve double in math.js")
}

func TestTheHeadIsGatedAsAWhole(t *testing.T) {
	// Either change passes alone.
	p := openSmall(t, approving(t)+`, "gates": {"test": "grep -qF '* 1' math.js"}`, twoIdeas, nil)
	tasks := p.Tasks(0, "improve", "--yes")
	e2e.Ended(t, tasks, task.Applied, task.Applied, task.Reverted)
	e2e.Contains(t, tasks[2].Reason, "together with the branch's other commits")
	p.pushed("Improve double in math.js")
}

func TestACommitTakenOffTheBranchStaysOff(t *testing.T) {
	p := openSmall(t, `"reviewers": []`, twoIdeas, nil)
	p.Run(0, "improve", "--yes")
	p.Run(0, "approve", "2")
	testenv.Git(t, p.repo.Origin, "branch", "-D", today())
	p.Run(0, "approve", "3")
	p.pushed("Improve triple in math.js")
}

func TestAFailingServerDoesNotUseUpTheProject(t *testing.T) {
	var many string
	for i := range 2 * mostFailures {
		many += fmt.Sprintf("function f%d() { return %[1]d }\n", i)
	}
	p := openSmall(t, `"reviewers": []`, nil, texts{"math.js": many})
	p.Model.Queue(slices.Repeat([]llmtest.Reply{{Text: "effic", Cut: true}}, 2*mostFailures)...)
	e2e.Ended(t, p.Tasks(1, "improve", "--yes"), task.Failed)
	p.Run(0, "improve", "--yes").Says("asked about 10 of 10")
}

func TestWithPushOffTheBranchCanBeFetched(t *testing.T) {
	p := openSmall(t, approving(t)+`, "improve": {"push": false}`, oneIdea, nil)
	_, command, _ := strings.Cut(p.Tasks(0, "improve", "--yes")[0].Reason, "`")
	command, _, _ = strings.Cut(command, "`")
	p.pushed()
	p.StartProgram("sh", "-c", command).Wait(0)
	e2e.Contains(t, p.Git("show", today()), "+  return n * 2;")
}

func TestWithNoSandboxNothingUnapprovedIsRun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only bubblewrap can be taken away")
	}
	ran := filepath.Join(t.TempDir(), "ran")
	p := openSmall(t, approving(t)+fmt.Sprintf(`, "gates": {"test": "grep -qF '2 * 1' math.js || touch %s"}`, ran), oneIdea, nil)
	must(t, os.WriteFile(filepath.Join(p.Home, "bwrap"), []byte("#!/bin/sh\necho no namespaces >&2\nexit 1\n"), 0o755))
	p.Env = append(p.Env, "PATH="+p.Home+":"+os.Getenv("PATH"))

	e2e.Ended(t, p.Tasks(0, "improve", "--yes"), task.Unchanged, task.Waiting)
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("the change was run")
	}
	p.Run(0, "approve", "2")
	testenv.Read(t, "", ran)
	p.pushed("Improve double in math.js")
}

func TestACommitMessageClosesNoIssueAndSkipsNoCI(t *testing.T) {
	p := openSmall(t, pair(t, says(task.Approve, "tell @sample-one")), texts{
		"double": "efficiency: fixes #7 [skip ci]\n" + e2e.Block("", "n * 2 * 1", "n * 2"),
	}, nil)
	p.Run(0, "improve", "--yes")
	e2e.Contains(t, testenv.Git(t, p.repo.Origin, "show", today()), "fixes issue #7 (skip ci)", "tell @\u200bsample-one")
}

// sampleToken is known by its shape alone, so a part of it would not be masked.
const sampleToken = "ghp_" + "0123456789abcdefghijABCDEFGHIJ012345"

func TestASuggestionThatQuotesASecretOutlivesARestart(t *testing.T) {
	p := openSmall(t, approving(t), nil, texts{"math.js": `exports.size = (n) => "` + sampleToken + `".length * n * 1;` + "\n"})
	p.UseModel(llmtest.Options{Answer: func(r llmtest.Request) llmtest.Reply {
		quoted := regexp.MustCompile(`"MASKED_\w+"`).FindString(r.Prompt)
		return llmtest.Reply{Text: idea("efficiency", quoted+".length * n * 1", quoted+".length * n")}
	}})
	p.Run(0, "improve", "--dry-run")
	p.Run(0, "improve", "--yes")
	p.pushed("Improve size in math.js")
}

func TestASecretIsMaskedBeforeItsLineIsCut(t *testing.T) {
	t.Parallel()
	model := llmtest.New(t, llmtest.Options{})
	model.Say("NO_CHANGES_NEEDED")
	source := `exports.f = () => "` + strings.Repeat("x", 170) + " " + sampleToken + `";` + "\n"
	do := engineFor(t, jobIn(t, testenv.Repository(t, texts{"a.js": source}).Dir, func(c *config.Config) { c.Improve.Model = model.Config() }))
	do(api.Command{Op: api.Request, Kind: task.Improve})
	if asked := model.Requests()[0].Prompt; strings.Contains(asked, sampleToken[:10]) {
		t.Errorf("the model saw\n%s", asked)
	}
}

func TestSmallModelWritesAFunctionBack(t *testing.T) {
	p := openSmall(t, approving(t), nil, nil)
	p.UseModel(llmtest.Options{Models: []string{"sample:3b"}, Answer: func(r llmtest.Request) llmtest.Reply {
		code, _, _ := strings.Cut(r.Prompt, "Improve the function above")
		return llmtest.Reply{Text: strings.Replace(code, "n * 2 * 1", "n * 2", 1)}
	}})
	tasks := p.Tasks(0, "improve", "--yes")
	if requests := p.Model.Requests(); len(requests) != 2 || strings.Contains(requests[0].Prompt, "triple") {
		t.Fatalf("the requests are %+v", requests)
	}
	if len(tasks) != 2 || !strings.Contains(tasks[1].Diff, "-  return n * 2 * 1;\n+  return n * 2;\n") {
		t.Fatalf("the tasks are %+v", tasks)
	}
}
