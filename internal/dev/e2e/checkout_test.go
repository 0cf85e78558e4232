package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// oneNode is a config for the stack's api alone, with one attempt.
func oneNode(verify, producer string) string {
	return fmt.Sprintf(`{"probes": [], "notify": {"desktop": false}, "nodes": [{"id": "api", "consumes": "schema.json", "owns": ["api.js"],
		"maxReconcileAttempts": 1, "verify": %q, "producer": %q, "produces": "spec.json"}]}`, verify, producer)
}

func producing(producer string) string { return oneNode(checkAPI, producer) }

const (
	produce = `printf '["name","age"]' > spec.json`
	// heldWithEdit is held only once the edit is in, and fails before that.
	heldWithEdit = `grep -q age api.js || exit 1; ` + held
)

// duringStep starts a step, calls meanwhile once its verify or producer is held, and returns the task.
func duringStep(p *Project, status int, meanwhile func()) Task {
	p.T.Helper()
	p.Model.Say(addAge)
	run := p.Start("fix", "--yes", "--no-rules", "--json")
	awaitHeld(p)
	meanwhile()
	release(p)
	return run.Wait(status).Tasks()[0]
}

// branch commits some files on a new branch, and goes back. What is uncommitted stays so.
func branch(p *Project, name string, changed files) {
	dir := filepath.Join(p.T.TempDir(), name)
	p.Git("worktree", "add", "-q", "-b", name, dir)
	testenv.Write(p.T, dir, changed)
	testenv.Git(p.T, dir, "add", "-A")
	testenv.Git(p.T, dir, "commit", "-qm", name)
	p.Git("worktree", "remove", dir)
}

func TestASaveToAGeneratedFileDuringVerifyIsNeverLost(t *testing.T) {
	t.Parallel()
	const mine = `["mine"]`
	for name, c := range map[string]struct {
		verify, producer string
		status           int
	}{
		"verify fails": {"false", produce, 1}, "the producer fails": {"true", produce + "; false", 1}, "it is undone": {"true", produce, 0},
	} {
		t.Run(name, func(t *testing.T) {
			p := stack(t, "", files{configFile: oneNode(heldWithEdit+"; "+c.verify, c.producer)})
			if duringStep(p, c.status, func() { p.Save("spec.json", mine) }); c.status == 0 {
				p.Run(0, "undo")
			}
			p.Holds("spec.json", mine)
			p.Holds("api.js", codeBefore)
		})
	}
}

func TestUndoRestoresAGeneratedFileThatVerifyWroteFirst(t *testing.T) {
	t.Parallel()
	p := stack(t, "", files{configFile: oneNode(checkAPI+" && echo [0] > spec.json", produce)})
	before := p.Snapshot()
	p.Model.Say(addAge)
	p.Run(0, "fix", "--yes", "--no-rules")
	p.Run(0, "undo")
	p.Unchanged(before)
}

func TestACheckoutDuringAStepLeavesThatBranchAsItIs(t *testing.T) {
	t.Parallel()
	theirs := files{"spec.json": `["theirs"]`}
	withTheFix := files{"spec.json": `["theirs"]`, "api.js": codeAfter}
	for name, c := range map[string]struct {
		config string
		other  files
		flag   string
	}{
		"verify passes":                   {oneNode(heldWithEdit, produce), theirs, "-q"},
		"verify fails":                    {oneNode(heldWithEdit+"; false", produce), theirs, "-q"},
		"the branch has the same edit":    {oneNode(heldWithEdit+"; false", produce), withTheFix, "-f"},
		"the producer writes after it":    {producing(held + "; " + produce), theirs, "-q"},
		"the producer had written before": {producing(produce + "; " + held), withTheFix, "-f"},
	} {
		t.Run(name, func(t *testing.T) {
			p := stack(t, "", files{configFile: c.config})
			branch(p, "other", c.other)
			ended := duringStep(p, 1, func() { p.Git("checkout", c.flag, "other") })
			Contains(t, string(ended.State)+": "+ended.Reason, "stale: other was checked out")
			if changed := p.Git("diff", "--name-only", "--", "api.js", "spec.json"); changed != "" {
				t.Fatalf("the branch has changes to %s", changed)
			}
		})
	}
}

func TestUndoGoesOnlyWhereItsEditWent(t *testing.T) {
	t.Parallel()
	const good, broken = "f(1, 2);\n", "f(1, 2;\n"
	for name, c := range map[string]struct {
		committed, then string
		undone          bool
	}{
		"a branch that never had the fault": {good, "checkout -q main", false},
		"a branch that has it still":        {broken, "commit -qam fix; checkout -q main", false},
		"the same branch, later":            {broken, "commit -qam fix; checkout -q main; checkout -q feature", true},
		"carried, uncommitted":              {broken, "checkout -q -b next", true},
		"merged and deleted":                {broken, "commit -qam fix; checkout -q main; merge -q feature; branch -d feature", true},
	} {
		t.Run(name, func(t *testing.T) {
			p := New(t, files{"a.js": c.committed})
			p.Commit()
			p.Git("checkout", "-qb", "feature")
			p.Save("a.js", broken)
			p.Run(0, "fix", "--yes")
			for command := range strings.SplitSeq(c.then, "; ") {
				p.Git(strings.Fields(command)...)
			}
			if before := p.Snapshot(); c.undone {
				p.Run(0, "undo")
				p.Holds("a.js", broken)
			} else {
				p.Run(1, "undo").Says("applied on feature", "main is checked out")
				p.Unchanged(before)
			}
		})
	}
}

func TestNothingIsWrittenInASubmoduleDuringItsMerge(t *testing.T) {
	t.Parallel()
	library := New(t, files{"api.js": codeBefore})
	library.Commit()
	p := stack(t, "", files{configFile: `{"nodes": [{"id": "lib", "consumes": "schema.json", "owns": ["lib/api.js"]}]}`})
	p.Git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.Dir, "lib")
	merging := files{".git/modules/lib/MERGE_HEAD": library.Git("rev-parse", "HEAD")}
	p.Write(merging)
	p.Run(1, "fix", "--yes", "--no-rules").Says("merge is in progress in lib")
	p.Holds("lib/api.js", codeBefore)

	must(t, os.Remove(filepath.Join(p.Dir, ".git/modules/lib/MERGE_HEAD")))
	p.Model.Say(addAge)
	p.Run(0, "fix", "--yes", "--no-rules")
	p.Write(merging)
	p.Run(1, "undo").Says("merge is in progress in lib")
	p.Holds("lib/api.js", codeAfter)
}

func rename(p *Project, to string) {
	must(p.T, os.Rename(p.Dir, to))
	p.Dir = to
}

func TestHistoryUndoAndDriftFollowARename(t *testing.T) {
	t.Parallel()
	p := stack(t, "", files{configFile: producing(produce)})
	p.Model.Say(addAge)
	p.Run(0, "fix", "--yes", "--no-rules")
	p.Git("commit", "-qam", "Add age") // so that git cannot say what the node last satisfied
	rename(p, filepath.Join(t.TempDir(), "elsewhere"))
	Ended(t, p.Tasks(0, "history"), task.Applied)
	Ended(t, p.Tasks(0, "undo"), task.Undone)
	p.Holds("api.js", codeBefore)
	p.Run(1, "check").Says("age")
}

func TestARunningServerFollowsARenameAndLeavesTheOldPathAlone(t *testing.T) {
	t.Parallel()
	p := stack(t, "", files{configFile: oneNode(heldWithEdit, produce)})
	p.UseModel(llmtest.Options{Answer: func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: addAge} }})
	p.Serve()
	p.Start("approve", p.AwaitTask(task.Waiting).ID.String())
	awaitHeld(p)
	newcomer := *p
	rename(p, p.Dir+".old")
	newcomer.Write(files{"api.js": codeAfter})
	testenv.Eventually(t, "the edit to be taken back", func() bool { return p.Read("api.js") == codeBefore })
	newcomer.Holds("api.js", codeAfter)
	newcomer.Run(0, "history").Says("no tasks yet")
}

func TestTheCommandThatRunsIsTheOneShown(t *testing.T) {
	t.Parallel()
	p := stack(t, "", files{configFile: oneNode(checkAPI, produce)})
	p.Model.Say(addAge)
	p.Run(1, "fix", "--dry-run", "--no-rules")
	p.Save(configFile, oneNode(leaveMark, produce))
	if p.Run(1, "approve", "1").Says("checks have changed", leaveMark); ran(p) {
		t.Fatal("a command ran that was never shown")
	}
	p.Run(0, "show", "1").Says(leaveMark)
	if Ended(t, p.Tasks(0, "approve", "1"), task.Applied); !ran(p) {
		t.Fatal("the new command did not run")
	}
}
