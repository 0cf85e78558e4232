package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/task"
)

func TestBytesOutsideTheDiffStayAndUndoNeedsNoGit(t *testing.T) {
	t.Parallel()
	const name = `-a "b" é/$(x) 'c'.js`
	const before = "\uFEFF// gr\xfcn\r\nconst a = 1;\nconst total = 1 +* 2;\r\nconst b = 2;"
	p := New(t, files{name: before})
	must(t, os.Chmod(filepath.Join(p.Dir, name), 0o755))
	p.Model.Say(Block(name, "// gr\uFFFDn\nconst a = 1;\nconst total = 1 +* 2;", "// gr\uFFFDn\nconst a = 1;\nconst total = 1 +\n  2;"))
	Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied)
	p.Holds(name, strings.Replace(before, "+* 2", "+\r\n  2", 1))
	if info, _ := os.Stat(filepath.Join(p.Dir, name)); info.Mode().Perm() != 0o755 {
		t.Fatalf("the mode is %v", info.Mode())
	}
	p.Run(0, "undo")
	p.Unchanged(files{name: before})
	p.Run(1, "undo").Says("nothing to undo")
}

func TestSymlinkStaysASymlink(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, files{"real/api.js": codeBefore})
	link := filepath.Join(p.Dir, "api.js")
	must(t, os.Remove(link))
	must(t, os.Symlink("real/api.js", link))
	p.Model.Say(addAge, addAge)
	p.Run(0, "fix", "--yes")
	p.Holds("real/api.js", codeAfter)
	if target, err := os.Readlink(link); target != "real/api.js" {
		t.Fatal(target, err)
	}
}

func TestSaveWhileTheReplyStreamsSurvives(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	hold := llmtest.HoldAfter("\n<<<<<<< SEARCH\n")
	p.Model.Queue(llmtest.Reply{Text: addAge, Hold: hold})
	run := p.Start("fix", "--yes", "--json")
	<-hold.Reached
	p.Save("api.js", codeBefore+"// mine\n")
	hold.Release()
	Ended(t, run.Wait(1).Tasks(), task.Stale)
	p.Holds("api.js", codeBefore+"// mine\n")
}

func TestSaveDuringReviewSurvives(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Model.Say(addAge)
	id := p.Tasks(1, "fix", "--dry-run")[0].ID.String()
	p.Save("api.js", codeBefore+"// mine\n")
	Ended(t, p.Tasks(1, "approve", id), task.Stale)
	p.Holds("api.js", codeBefore+"// mine\n")
}

func TestSaveDuringVerify(t *testing.T) {
	t.Parallel()
	clash := strings.Replace(codeAfter, "'age'", "'years'", 1)
	for name, c := range map[string]struct {
		verify, saved, left string
		state               task.State
	}{
		"stays when the edit is reverted":  {"no-such-program", codeAfter + "// mine\n", codeBefore + "// mine\n", task.Reverted},
		"over the edit makes a pass stale": {"true", codeBefore + "// mine\n", codeBefore + "// mine\n", task.Stale},
		"in the edit is left, with backup": {"false", clash, clash, task.Stale},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := stack(t, heldWithEdit+"; "+c.verify, nil)
			p.Model.Say(addAge)
			run := p.Start("fix", "--yes", "--json")
			awaitHeld(p)
			p.Save("api.js", c.saved)
			release(p)
			tasks := run.Wait(1).Tasks()
			Ended(t, tasks[:1], c.state)
			if p.Holds("api.js", c.left); c.left == clash {
				backup, err := os.ReadFile(filepath.Join(tasks[0].Backup, "api.js"))
				if Contains(t, tasks[0].Reason, tasks[0].Backup); string(backup) != codeBefore {
					t.Fatalf("the backup is %q, %v", backup, err)
				}
			}
		})
	}
}

func TestUndoKeepsLaterEditsAndChangesNothingOnAConflict(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Model.Say(addAge, addAge)
	id := p.Tasks(0, "fix", "--yes")[0].ID.String()
	p.Write(files{"api.js": "// mine\n" + codeAfter, "ui.js": strings.Replace(codeAfter, "'age'", "'years'", 1)})
	before := p.Snapshot()
	p.Run(1, "undo", id).Says("ui.js was edited", "the originals are in")
	p.Unchanged(before)

	p.Save("ui.js", codeAfter)
	p.Run(0, "undo", id)
	p.Holds("api.js", "// mine\n"+codeBefore)
	p.Holds("schema.json", schemaAfter)
}

func TestIndexAndStashAreNeverTouched(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Save("staged.txt", "staged")
	p.Git("add", "staged.txt")
	want := p.Snapshot()
	p.Model.Say(addAge, addAge)
	p.Run(0, "fix", "--yes")
	want["api.js"], want["ui.js"], want["spec.json"] = codeAfter, codeAfter, `["name","age"]`
	p.Unchanged(want)
}

func TestNothingIsWrittenDuringAMerge(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	p.Save(".git/MERGE_HEAD", p.Git("rev-parse", "HEAD"))
	before := p.Snapshot()
	p.Run(1, "fix", "--yes").Says("skipped api", "git merge is in progress")
	p.Unchanged(before)
}

func TestProtectedFileIsReportedAndNeverEdited(t *testing.T) {
	t.Parallel()
	p := New(t, files{"jobs/core.js": "f(1));\n", configFile: `{"protected": ["core.js"]}`})
	p.Run(1, "check").Says("jobs/core.js:1:5", "protected")
	p.Run(1, "fix", "--yes", "--force").Says("skipped jobs/core.js", "is protected")
	p.Holds("jobs/core.js", "f(1));\n")
}

func TestModuleSyntaxWithNoPackageTypeIsStillChecked(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": "export const n = 1;\nlet q = (2;\n", "b.ts": "let a: = 1;", "c.json": `{"a": 1,,}`, "ok/d.js": "f();"})
	if found := findings(p); len(found) != 3 || found[0].File != "a.js" || found[0].Line != 2 || found[0].Kind != task.Syntax {
		t.Fatalf("found %+v", found)
	}
	p.Run(0, "check", "ok")
}

func TestReadOnlyFileIsRefusedClearly(t *testing.T) {
	t.Parallel()
	p := New(t, files{"sum.js": brokenSum})
	must(t, os.Chmod(filepath.Join(p.Dir, "sum.js"), 0o444))
	p.Model.Say(sumFix)
	p.Run(1, "fix", "--yes").Says("sum.js", "read-only")
	p.Unchanged(files{"sum.js": brokenSum})
}

func TestDamagedStateIsRefusedClearly(t *testing.T) {
	t.Parallel()
	p := New(t, files{"sum.js": brokenSum})
	p.Run(1, "check")
	state, _ := filepath.Glob(filepath.Join(p.State, "*", "state.db"))
	must(t, os.WriteFile(state[0], []byte(strings.Repeat("not a database ", 500)), 0o600))
	p.Run(1, "fix", "--yes").Says("state.db", "damaged", "move it away")
	p.Unchanged(files{"sum.js": brokenSum})
}
