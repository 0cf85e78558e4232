package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// slip has one bracket too many, which a rule is sure about.
const (
	slip   = "function total(items) {\n  return sum(items));\n}\n\nmodule.exports = { total };\n"
	mended = "function total(items) {\n  return sum(items);\n}\n\nmodule.exports = { total };\n"
)

func TestSlipIsRepairedByRuleWithNoModel(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip, "b.js": brokenSum})
	p.Run(1, "fix", "--yes", "--no-model").Says("applied a.js (by rule)", "skipped b.js", "--no-model")
	p.Unchanged(files{"a.js": mended, "b.js": brokenSum})
}

func TestCapAndCooldownHoldAcrossRunsUntilForced(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip, "b.js": slip, "c.js": slip, configFile: `{"repair": {"maxFixesPerRun": 2}}`})
	tasks := p.Tasks(1, "fix", "--yes")
	Ended(t, tasks, task.Applied, task.Applied, task.Skipped)
	Contains(t, tasks[2].Reason, "maxFixesPerRun")

	p.Save("a.js", slip)
	p.Run(1, "fix", "--yes").Says("skipped a.js: cooldown", "applied c.js")
	Ended(t, p.Tasks(0, "fix", "--yes", "--force"), task.Applied)
}

func TestFilesPastTheCapAreSummedUp(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip, "b.js": slip, "c.js": slip, "d.js": slip, "e.js": slip, configFile: `{"repair": {"maxFixesPerRun": 1}}`})
	p.Run(1, "fix", "--yes").Says("applied a.js", "skipped b.js: this run has reached", "skipped 3 more for the same reason")
	Ended(t, p.Tasks(1, "fix", "--yes"), task.Applied, task.Skipped, task.Skipped, task.Skipped)
	p.Tasks(0, "fix", "--yes", "--force")
	p.Run(0, "check")
}

func TestVerifyIsShownAsSkippedWhileAnotherFileIsBroken(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip, "b.js": slip, configFile: `{"repair": {"verify": "node a.js && node b.js"}}`})
	tasks := p.Tasks(0, "fix", "--yes")
	first, second := tasks[0].Log[0].Checks[1], tasks[1].Log[0].Checks[1]
	if first.Status != task.Skip || second.Status != task.Pass {
		t.Fatalf("verify was %+v and then %+v", first, second)
	}
}

func TestAutoRepairKeepsItsLimitsAcrossAKill(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip, configFile: `{"probes": [], "repair": {"auto": true, "settle": "100ms", "maxFixesPerRun": 1}}`})
	server := p.Serve()
	p.AwaitTask(task.Applied)
	server.Kill()

	p.Write(files{"a.js": slip, "b.js": slip})
	server = p.Serve()
	server.Await("cooldown: a.js rests")
	server.Await("maxFixesPerRun")
	p.Holds("a.js", slip)
	p.Holds("b.js", slip)
}

func TestFileBeingTypedGetsNoModelCallAndNoUnattendedWrite(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip, "b.js": brokenSum, configFile: `{"probes": [], "repair": {"auto": true}}`})
	server := p.Serve()
	server.Await(`"state":"waiting"`)
	server.Await("has been still")
	p.Holds("a.js", slip)

	p.Write(files{"a.js": mended, "b.js": fixedSum})
	p.Run(0, "fix", "--yes").Says("nothing to fix")
	Ended(t, p.Tasks(0, "history"))
}

func TestSaveCancelsAProposalInFlight(t *testing.T) {
	t.Parallel()
	p := New(t, files{"sum.js": brokenSum, configFile: `{"probes": [], "repair": {"auto": true, "settle": "0s"}}`})
	hold := llmtest.HoldAfter("\n")
	p.Model.Queue(llmtest.Reply{Text: sumFix, Hold: hold})
	p.Serve()
	<-hold.Reached
	p.Save("sum.js", "const mine = 1;\n")
	p.AwaitTask(task.Stale)
	p.Holds("sum.js", "const mine = 1;\n")
}

func TestEachSaveByRenameIsSeenEvenWithFewDescriptors(t *testing.T) {
	t.Parallel()
	many := files{}
	for i := range 2000 {
		many[fmt.Sprintf("src/%d/%d.txt", i%500, i)] = ""
	}
	p := stack(t, checkAPI, nil)
	p.Write(many)
	p.UseModel(llmtest.Options{Answer: func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: addAge} }})
	server := p.StartProgram("sh", "-c", `ulimit -n 256; exec "$0" serve`, Binary(t))
	server.Await("+age")
	for _, field := range []string{"one", "two", "three"} {
		testenv.Write(t, p.Dir, files{"schema.new": `{"fields": {"name": "string", "` + field + `": "string"}}`})
		must(t, os.Rename(filepath.Join(p.Dir, "schema.new"), filepath.Join(p.Dir, "schema.json")))
		server.Await("+" + field)
	}
	p.Save("src/499/late.js", slip)
	server.Await(`"kind":"syntax"`)
}
