package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/task"
)

func TestSaveToAContractThatANodeWritesByHandSurvivesARevert(t *testing.T) {
	t.Parallel()
	node := `{"nodes": [{"id": "api", "consumes": "schema.json", "owns": ["api.js", "spec.json"], "produces": "spec.json",
		"maxReconcileAttempts": 1, ` + verifying(heldWithEdit+"; false") + `}]}`
	p := stack(t, "", files{configFile: node})
	p.Model.Say("api.js" + addAge)
	run := p.Start("fix", "--yes")
	awaitHeld(p)
	p.Save("spec.json", `["mine"]`)
	release(p)
	run.Wait(1)
	p.Holds("spec.json", `["mine"]`)
}

func TestRecoveryWaitsForAMergeAndSetsAGeneratedFileAside(t *testing.T) {
	t.Parallel()
	p := stack(t, "", files{configFile: producing(held)})
	p.Model.Say(addAge)
	run := p.Start("fix", "--yes")
	awaitHeld(p)
	run.Kill()
	p.Write(files{"spec.json": `["mine"]`, ".git/MERGE_HEAD": p.Git("rev-parse", "HEAD")})
	p.Run(1, "fix", "--yes", "--no-model").Says("merge is in progress")
	p.Holds("api.js", codeAfter)

	must(t, os.Remove(filepath.Join(p.Dir, ".git/MERGE_HEAD")))
	_, aside, _ := strings.Cut(p.Run(1, "approve", "99").Says("rolled back").Stderr(), "held is in ")
	aside, _, _ = strings.Cut(aside, "\n")
	p.Holds("api.js", codeBefore)
	if kept, err := os.ReadFile(filepath.Join(aside, "spec.json")); string(kept) != `["mine"]` {
		t.Fatal(err)
	}
}

func TestAConflictInViewDoesNotHoldUpTheNextFix(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip})
	p.Run(0, "fix", "--yes")
	p.Save("a.js", strings.Replace(slip, "sum(", "add(", 1))
	p.Run(1, "undo").Says("mechanic reject 1")
	p.Run(0, "fix", "--yes", "--force").Says("applied a.js")
	p.Run(0, "check")
}

func TestUndoOutOfOrderLeavesTheDriftShowing(t *testing.T) {
	t.Parallel()
	p := New(t, files{"c.json": "[1]", "a.js": "one();\n\ntwo();\n", configFile: `{"nodes": [{"id": "a", "consumes": "c.json", "owns": ["a.js"]}]}`})
	p.Run(0, "check")
	p.Model.Say(Block("", "one();", "One();"), Block("", "two();", "Two();"))
	for _, version := range []string{"[2]", "[3]"} {
		p.Save("c.json", version)
		p.Run(0, "fix", "--yes")
	}
	p.Run(0, "undo", "1")
	p.Run(0, "undo", "2")
	p.Save("c.json", "[2]")
	p.Run(1, "check")
	p.Save("c.json", "[1]")
	p.Run(0, "check")
}

func TestFormatterInVerifyNeitherKeepsABadEditNorLosesAGoodOne(t *testing.T) {
	t.Parallel()
	p := stack(t, `tr "'" '"' < api.js > "$HOME/out"; cp "$HOME/out" api.js; `+checkAPI, nil)
	p.Model.Say(addWrong, Block("", `  "name",`, "  \"name\",\n  'age',"), addAge)
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied, task.Applied)
	p.Holds("api.js", strings.ReplaceAll(codeAfter, "'", `"`))
}

func TestDriftMendedByHandEndsEvenInAProtectedFile(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Run(0, "config", "set", "protected", `["api.js"]`)
	p.Run(1, "fix", "--yes").Says("api.js is protected")
	p.Write(files{"api.js": codeAfter})
	Ended(t, p.Tasks(1, "fix", "--yes", "--no-model"), task.Unchanged, task.Skipped)
	p.Write(files{"ui.js": codeAfter})
	Ended(t, p.Tasks(0, "fix", "--yes", "--no-model"), task.Unchanged)
}

func TestAttachedFixHeedsNewProtectionsAndItsOwnPaths(t *testing.T) {
	t.Parallel()
	const settings = `{"probes": [], "repair": {"roots": ["src"]}`
	p := New(t, files{"src/a.js": slip, "tools/b.js": slip, configFile: settings + "}"})
	server := p.Serve()
	server.Await(`"state":"waiting"`)
	p.Save(configFile, settings+`, "protected": ["a.js"]}`)
	server.Await("config has changed")
	p.Run(1, "fix", "--yes", "src", "tools").Says("config reload", "src/a.js is protected", "applied tools/b.js")
	p.Run(0, "config", "reload")
	if run := p.Run(1, "fix", "--yes"); strings.Contains(run.Stderr(), "reload") {
		t.Fatal(run.Stderr())
	}
}

func TestReaderThatGoesAwayDoesNotInterruptAStep(t *testing.T) {
	t.Parallel()
	p := unrehearsed(stack(t, "sleep 1; false", nil))
	before := p.Snapshot()
	p.Model.Say(addAge, addAge)
	p.StartProgram("sh", "-c", `"$0" fix --yes 2>&1 | head -1`, Binary(t)).Wait(0)
	p.Unchanged(before)
}

func TestNameThatIsNotUTF8IsReportedOnce(t *testing.T) {
	t.Parallel()
	p := New(t, nil)
	if err := os.WriteFile(filepath.Join(p.Dir, "caf\xe9.js"), []byte(slip), 0o644); err != nil {
		t.Skip("this file system allows no such name")
	}
	p.Run(1, "fix", "--yes").Says("not UTF-8")
	Ended(t, p.Tasks(0, "history"), task.Skipped)
}
