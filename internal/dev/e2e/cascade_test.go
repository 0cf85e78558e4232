package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestCascadeRunsToItsEndAndUndoTakesItAllBack(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	before := p.Snapshot()
	if found := findings(p); len(found) != 1 || found[0].Node != "api" || found[0].File != "schema.json" {
		t.Fatalf("found %+v", found)
	}
	p.Unchanged(before)

	p.Model.Say(addAge, addAge)
	tasks := p.Tasks(0, "fix", "--yes")
	Ended(t, tasks, task.Applied, task.Applied)
	p.Holds("ui.js", codeAfter)
	p.Holds("spec.json", `["name","age"]`)
	Contains(t, p.Model.Requests()[0].Prompt, "List every field.", `+ fields.age  "number"`, codeBefore)
	if tasks[1].Parent != tasks[0].ID || tasks[0].Attempts != 1 {
		t.Fatalf("%+v", tasks)
	}
	p.Run(0, "check")
	p.Run(0, "show", tasks[0].ID.String()).Says("prompt", "<<<<<<< SEARCH", "+  'age',", "passed   verify")

	Ended(t, p.Tasks(0, "undo", tasks[0].ID.String()), task.Undone, task.Undone)
	p.Unchanged(before)
	p.Run(1, "check").Says("+age")
	p.Run(1, "fix", "--yes").Says("skipped api", "undone", "--force")
	p.Model.Say(addAge, addAge)
	p.Run(0, "fix", "--yes", "--force")
}

func TestFailedVerifyIsRetriedWithItsOutputAndThenReverted(t *testing.T) {
	t.Parallel()
	p := unrehearsed(stack(t, `echo '["half"]' > spec.json; `+checkAPI, nil))
	before := p.Snapshot()
	p.Model.Say(addWrong, addWrong)
	p.Run(1, "fix", "--yes").Says("reverted api after 2 attempts", "has name,wrong, want name,age")
	Contains(t, p.Model.Requests()[1].Prompt, "has name,wrong, want name,age")
	p.Unchanged(before)

	p.Model.Say(addAge, addAge)
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied, task.Applied)
}

func TestFailedProducerRevertsTheStep(t *testing.T) {
	t.Parallel()
	for name, module := range map[string]string{
		"throws":        `exports.make = () => { require("fs").writeFileSync("spec.json", "[1]"); throw new Error("no") };`,
		"writes junk":   `exports.make = () => require("fs").writeFileSync("spec.json", "[");`,
		"never settles": `exports.make = () => new Promise(() => {});`,
		"only returns":  `exports.make = () => ["name", "age"];`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := stack(t, checkAPI, files{"make.js": module})
			before := p.Snapshot()
			p.Model.Say(addAge, addAge)
			p.Run(1, "fix", "--yes").Says("reverted api", "producer failed")
			p.Unchanged(before)
		})
	}
}

func TestVerifyThatRewritesContractsInPassingStartsNoSecondCascade(t *testing.T) {
	t.Parallel()
	rewrite := `cp schema.json "$HOME/kept"; echo '{"fields": {"temp": 1}}' > schema.json; echo '["temp"]' > spec.json; sleep 0.5; cp "$HOME/kept" schema.json; `
	p := stack(t, rewrite+checkAPI, nil)
	p.Model.Say(addAge, addAge)
	p.Serve()
	for range 2 {
		Ended(t, p.Tasks(0, "approve", p.AwaitTask(task.Waiting).ID.String()), task.Applied)
	}
	p.Run(0, "fix", "--yes").Says("nothing to fix")
	Ended(t, p.Tasks(0, "history"), task.Applied, task.Applied)
}

func TestWhatIsNoChangeStartsNothing(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Save("schema.json", "\uFEFF{\r\n\t\"fields\": {\"name\": \"string\"},\r\n\t\"title\": \"Person\"\r\n}")
	p.Run(0, "fix", "--yes").Says("nothing to fix")
}

func TestChangeOutsideThePathNeedsNoModelIfVerifyPasses(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Save("schema.json", strings.Replace(schemaBefore, "Person", "Human", 1))
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Unchanged)
	p.Run(0, "check")
}

func TestContractPulledWithItsFilesNeedsNoModel(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Run(1, "check")
	p.Write(files{"api.js": codeAfter, "ui.js": codeAfter, "spec.json": `["name","age"]`})
	p.Commit()
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Unchanged, task.Unchanged)
	p.Run(1, "check", "--since", "HEAD~1").Says("contract api")
	p.Run(0, "check", "--since", "HEAD")
	p.Run(2, "check", "--since", "nowhere").Says("not a commit")
}

func TestNoChangesNeededIsVerifiedLikeAnyReply(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Model.Say("NO_CHANGES_NEEDED", "NO_CHANGES_NEEDED")
	Ended(t, p.Tasks(1, "fix", "--yes"), task.Reverted)
	p.Write(files{"api.js": codeAfter})
	p.Model.Say("NO_CHANGES_NEEDED", addAge)
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Unchanged, task.Applied)
}

func TestNodesWithOneVerifyMakeOneStep(t *testing.T) {
	t.Parallel()
	both := `"consumes": "schema.json", "verify": "node check.js api.js && node check.js ui.js"`
	p := stack(t, "", files{configFile: `{"nodes": [{"id": "a", "owns": ["api.js"], ` + both + `}, {"id": "b", "owns": ["ui.js"], ` + both + `}]}`})
	p.Model.Say("api.js" + addAge + "ui.js" + addAge)
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
	p.Holds("ui.js", codeAfter)
}

func TestDryRunWritesNothingAndCanBeApproved(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	before := p.Snapshot()
	p.Model.Say(addAge)
	tasks := p.Tasks(1, "fix", "--dry-run")
	Ended(t, tasks, task.Proposed)
	Contains(t, tasks[0].Diff, "--- a/api.js", "+  'age',")
	p.Unchanged(before)
	Ended(t, p.Tasks(0, "approve", tasks[0].ID.String()), task.Applied)
}

func TestRejectionWritesNothingAndHoldsUntilTheContractChanges(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	before := p.Snapshot()
	p.Model.Say(addAge)
	server := p.Serve()
	Ended(t, p.Tasks(0, "reject", p.AwaitTask(task.Waiting).ID.String()), task.Rejected)
	Ended(t, p.Tasks(1, "fix", "--yes"), task.Skipped)
	p.Unchanged(before)

	p.Model.Say(addAge)
	p.Save("schema.json", strings.Replace(schemaAfter, "number", "string", 1))
	p.AwaitTask(task.Waiting)
	p.Save("schema.json", schemaBefore)
	Contains(t, p.AwaitTask(task.Stale).Reason, "withdrawn")
	server.Kill()
}

func TestBadInputGivesOneMessageAndLosesNothing(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		verify  string
		change  files
		env     string
		replies []string
		status  int
		says    []string
	}{
		"unknown key":      {change: files{configFile: "{\n  \"protect\": []}"}, status: 2, says: []string{configFile + ":2:3", `did you mean "protected"?`}},
		"invalid contract": {change: files{"schema.json": "{\n  \"fields\": {,}"}, status: 1, says: []string{"the contract is invalid", "no cascade starts"}},
		"half saved":       {change: files{"schema.json": ""}, status: 1, says: []string{"the file is empty"}},
		"no model server":  {env: "LLM_ENDPOINT=127.0.0.1:" + closedPort(t), status: 1, says: []string{"failed api", "127.0.0.1:"}},
		"missing verify":   {verify: "no-such-program", replies: []string{addAge}, status: 1, says: []string{"verify cannot run", "no-such-program"}},
		"hanging verify": {
			change:  files{configFile: `{"nodes": [{"id": "api", "consumes": "schema.json", "owns": ["api.js"], "verify": "sleep 600", "verifyTimeout": "200ms"}]}`},
			replies: []string{addAge, addAge}, status: 1, says: []string{"reverted api", "timed out after 200ms"},
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := unrehearsed(stack(t, c.verify, nil))
			p.Write(c.change)
			if c.env != "" {
				p.Env = append(p.Env, c.env)
			}
			before := p.Snapshot()
			p.Model.Say(c.replies...)
			run := p.Run(c.status, "fix", "--yes").Says(c.says...)
			if lines := strings.Count(run.Stdout(), "\n"); lines > 1 {
				t.Fatalf("%d results:\n%s", lines, run.Stdout())
			}
			p.Unchanged(before)
		})
	}
}

func TestBadUsageIsStatusTwo(t *testing.T) {
	t.Parallel()
	p := New(t, files{"sum.js": brokenSum})
	for _, args := range [][]string{{}, {"fix"}, {"fixx"}, {"check", "--nope"}, {"show"}, {"show", "x"}, {"check", "missing.js"}, {"-C", "missing", "check"}, {"repo"}} {
		if run := p.Run(2, args...); run.Stdout() != "" || run.Stderr() == "" {
			t.Errorf("%v printed %q and %q", args, run.Stdout(), run.Stderr())
		}
	}
}

func TestChangeCommittedBeforeTheFirstRunIsFoundByItsVerify(t *testing.T) {
	t.Parallel()
	p := stack(t, `echo >> "$HOME/runs"; `+checkAPI, nil)
	p.Commit()
	p.Run(0, "check")
	p.Run(0, "fix", "--dry-run")
	if _, err := os.Stat(filepath.Join(p.Home, "runs")); err == nil {
		t.Fatal("verify ran for check or for a dry run")
	}
	p.Model.Say(addAge, addAge)
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied, task.Applied)
	Contains(t, p.Model.Requests()[0].Prompt, `+ fields.age  "number"`)
}

func TestFirstVerifyRunsOnceAndItsFailureIsAFinding(t *testing.T) {
	t.Parallel()
	for code, status := range map[string]int{codeAfter: 0, codeBefore: 1} {
		p := New(t, files{
			configFile:    `{"nodes": [{"id": "api", "consumes": "schema.json", "owns": ["api.js"], "verify": "echo >> \"$HOME/runs\"; grep -q age api.js"}]}`,
			"schema.json": schemaAfter, "api.js": code,
		})
		p.Run(status, "fix", "--yes", "--no-model")
		if p.Run(status, "check"); status == 0 {
			p.Run(0, "fix", "--yes").Says("nothing to fix")
			if runs := testenv.Read(t, p.Home, "runs"); runs != "\n" {
				t.Fatalf("verify ran %d times", len(runs))
			}
			continue
		}
		p.Run(1, "check").Says("verify fails against schema.json")
		p.Save("api.js", codeAfter)
		Ended(t, p.Tasks(0, "fix", "--yes", "--no-model"), task.Unchanged)
		p.Run(0, "check")
	}
}

func TestDriftReturnsWhenItsFixIsDiscarded(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	for range 2 {
		p.Model.Say(addAge, addAge)
		Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied, task.Applied)
		p.Run(0, "check")
		p.Git("stash")
		p.Run(0, "check")
		p.Git("stash", "pop")
		p.Run(0, "check")
		p.Git("checkout", "--", "api.js", "ui.js")
		p.Run(1, "check").Says("contract api", "+age")
	}
}
