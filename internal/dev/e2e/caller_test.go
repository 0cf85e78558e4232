package e2e_test

import (
	"slices"
	"strings"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// The error is thrown in count.js, and its cause is what job.js passes.
const (
	counter     = "exports.count = (items) => {\n  return items.length;\n};\n"
	wrongCaller = "const { count } = require(\"./count.js\");\nexports.run = (items) => count(items.all);\n"
	rightCaller = "const { count } = require(\"./count.js\");\nexports.run = (items) => count(items);\n"
)

var callerFix = Block("job.js", "exports.run = (items) => count(items.all);", "exports.run = (items) => count(items);")

func failureInACallee(t *testing.T, config string) *Project {
	p := New(t, files{
		"count.js": counter, "job.js": wrongCaller, "logs/app.log": "",
		configFile: `{"repair": {"logs": ["logs/*.log"], ` + verifying(jobCheck) + `}` + config + `}`,
	})
	p.StartProgram("sh", "-c", jobCheck+" 2>> logs/app.log").Wait(1)
	return p
}

func TestFaultInACallerIsFixedThere(t *testing.T) {
	t.Parallel()
	p := unrehearsed(failureInACallee(t, ""))
	// The first block names no file, so it is for the one that threw.
	p.Model.Say(Block("", "  return items.length;", "  return items.size;"), callerFix)
	p.Run(0, "fix", "--yes").Says("applied job.js after 2 attempts")
	p.Holds("count.js", counter)
	p.Holds("job.js", rightCaller)
	p.Run(0, "check")

	p.Save("job.js", rightCaller+"exports.other = 1 +* 2;\n")
	p.Run(1, "fix", "--yes").Says("cooldown: job.js")
}

func TestProtectedCallerIsNotEdited(t *testing.T) {
	t.Parallel()
	p := failureInACallee(t, `, "protected": ["job.js"]`)
	p.Model.Say(callerFix, callerFix)
	p.Run(1, "fix", "--yes").Says("job.js is protected")
	p.Holds("job.js", wrongCaller)
}

func TestFailureOutlastsOtherWorkInItsCallerAndGoesWithTheCall(t *testing.T) {
	t.Parallel()
	p := failureInACallee(t, "")
	p.Run(1, "fix", "--yes", "--no-model").Says("skipped count.js")
	p.Save("job.js", "// other work\n"+wrongCaller)
	p.Run(1, "check").Says("count.js:2")
	p.Save("job.js", rightCaller)
	p.Run(0, "fix", "--yes").Says("nothing to fix")
}

func TestUndoneFixStaysUndoneWhenACallerIsSaved(t *testing.T) {
	t.Parallel()
	p := failureInACallee(t, "")
	p.Run(0, "config", "set", "repair.fileCooldown", "0s")
	p.Model.Say(Block("", "  return items.length;", "  return items?.length;"))
	p.Run(0, "fix", "--yes")
	p.Run(0, "undo")
	p.Save("job.js", wrongCaller+"// other work\n")
	p.StartProgram("sh", "-c", jobCheck+" 2>> logs/app.log").Wait(1)
	p.Run(1, "fix", "--yes").Says("it was undone")
	p.Holds("count.js", counter)
}

func TestUndoBeforeTheRestartShowsTheFailureAgain(t *testing.T) {
	t.Parallel()
	p, _ := underPM2(t, verifying(jobCheck), files{"count.js": counter, "job.js": wrongCaller, "main.js": loop})
	p.Model.Say(callerFix)
	p.Serve()
	p.Run(0, "approve", p.AwaitTask(task.Waiting).ID.String())
	Contains(t, p.AwaitTask(task.Waiting).Message, "needs a restart")
	p.Run(0, "undo")
	if found := findings(p); len(found) != 1 || found[0].File != "count.js" {
		t.Fatalf("found %+v", found)
	}
}

func TestFixInACallerRestartsItsAppAndSoDoesItsUndo(t *testing.T) {
	t.Parallel()
	p, daemon := underPM2(t, `"auto": true, "restart": true, `+verifying(jobCheck), files{"count.js": counter, "job.js": wrongCaller, "main.js": loop})
	p.Model.Say(callerFix)
	p.Serve()
	testenv.Eventually(t, "the app to work", func() bool { return strings.Contains(daemon.Run(p.Dir, "logs", "--nostream", "--out"), "ran 0") })
	var tasks []Task
	testenv.Eventually(t, "the restart to end", func() bool {
		tasks = p.Tasks(0, "history")
		return !slices.ContainsFunc(tasks, func(each Task) bool { return each.State.Open() })
	})
	if len(tasks) != 2 || tasks[0].Parent != tasks[1].ID && tasks[1].Parent != tasks[0].ID {
		t.Fatalf("want a fix and its restart, got %+v", tasks)
	}
	p.Run(0, "undo")
	Contains(t, p.AwaitTask(task.Waiting).Message, "worker runs older code than job.js")
}
