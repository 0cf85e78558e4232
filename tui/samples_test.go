package tui

import (
	"fmt"
	"strings"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// epoch is when a test's clock starts.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

const personsDiff = `--- a/api/routes/persons.js
+++ b/api/routes/persons.js
@@ -11,3 +11,3 @@
 function create(body) {
-  const { name, email } = body;
+  const { name, email, age } = body;
   validate(body); // throws on a missing field
`

const twoHunks = personsDiff + `--- a/api/store.js
+++ b/api/store.js
@@ -40,1 +40,2 @@
 const columns = ["name", "email"];
+columns.push("age");
`

// filesDiff changes one line in each of some files.
func filesDiff(files int) (diff string) {
	for i := range files {
		diff += strings.ReplaceAll(personsDiff, "persons.js", fmt.Sprintf("route%d.js", i))
	}
	return diff
}

func longDiff(lines int) string {
	var diff strings.Builder
	fmt.Fprintf(&diff, "--- a/big.js\n+++ b/big.js\n@@ -1,%d +1,%d @@\n", lines/2, lines/2)
	for i := range lines / 2 {
		fmt.Fprintf(&diff, "-const value%d = compute(%d, \"before\"); // one\n+const value%d = compute(%d, \"after\"); // one\n", i, i, i, i)
	}
	return diff.String()
}

func node(id int64, name string, state task.State) task.Task {
	return task.Task{ID: id, State: state, Updated: epoch, Finding: task.Finding{
		Kind: task.Contract, Node: name, Title: name, Group: "db/schema.json  +age", Message: "db/schema.json changed",
	}}
}

func waiting(id int64, name, diff string) task.Task {
	t := node(id, name, task.Waiting)
	t.Attempts = []task.Attempt{{Number: 1, By: task.Model, Outcome: task.Undecided, Option: task.Option{Diff: diff}}}
	return t
}

func ended(t task.Task, state task.State) task.Task {
	t = t.Clone()
	t.State, t.Standing = state, !state.Succeeded()
	t.Last().Outcome = map[task.State]task.Outcome{task.Applied: task.Kept, task.Reverted: task.CheckFailed, task.Rejected: task.Dropped}[state]
	return t
}

func boardOf(tasks ...task.Task) api.Update {
	return api.Update{Tasks: tasks, Status: &api.Status{Project: "people-stack", Root: "/srv/people", CheckedFiles: 412}}
}

func sampleChecks() []task.Probe {
	return []task.Probe{
		{Name: "types", State: task.OK, Detail: "tsc"},
		{Name: "lint", State: task.Off, Short: "off", Detail: "repair.watch leaves it out"},
		{Name: "tests", State: task.OK, Short: "212 pass", Detail: "vitest"},
	}
}

func sampleProbes() []task.Probe {
	var probes []task.Probe
	for i, text := range []string{"ollama 3 models", "neon 6,204 rows", "enricher 4m", "content stalled 40m", "github 4,870",
		"pm2 6/6", "trend-scanner 1h", "similarity 3d", "disk 61%", "memory 48%", "api 12ms"} {
		name, short, _ := strings.Cut(text, " ")
		p := task.Probe{Name: name, Kind: "command", State: task.OK, Short: short, Detail: "saw " + short,
			Latency: time.Duration(3+7*i) * time.Millisecond, At: epoch, Every: 30 * time.Second}
		for n := range 20 {
			p.History = append(p.History, task.Sample{State: task.OK, Latency: p.Latency * time.Duration(1+n*n%7) / 4})
		}
		probes = append(probes, p)
	}
	probes[3].State, probes[7].State = task.Degraded, task.Down
	probes[3].History[19].State, probes[7].History[19].State = task.Degraded, task.Down
	return probes
}

// cascade is a board in the middle of a contract change, with two repairs beside it.
func cascade() api.Update {
	protected := task.Task{ID: 1, State: task.Queued, Finding: task.Finding{Kind: task.Syntax, Group: "core.js:88", Title: "expected }",
		Message: "expected }", File: "core.js", Line: 88, Blocked: "core.js is protected: fix it by hand"}}
	slip := ended(waiting(2, `extra ")"`, personsDiff), task.Applied)
	slip.Kind, slip.Group, slip.Labels = task.Syntax, "jobs/enrich.js:5", []string{task.ByRule}
	routes := waiting(4, "api", personsDiff)
	routes.Detail = "```diff\n+ fields.age  {\"type\": \"number\"}\n```\n**Goal** The routes accept and return every field of the Person contract."
	routes.Then = []task.Follower{{Node: "ui"}, {Node: "sdk"}}
	routes.Attempts = []task.Attempt{
		{Number: 1, Try: 1, Tries: 2, By: task.Model, Outcome: task.CheckFailed, Option: task.Option{Diff: twoHunks, Checks: []task.Check{
			{Name: "verify", Status: task.Fail, Took: 400 * time.Millisecond, Summary: "POST /persons keeps age: expected 41, got undefined", Output: "not ok 1"}}}},
		{Number: 2, Try: 2, Tries: 2, By: task.Model, Outcome: task.Undecided, Option: task.Option{Diff: personsDiff, Checks: []task.Check{
			{Name: "parses", Status: task.Pass}, {Name: "verify", Command: "node --test api", Status: task.NotRun}}}},
	}
	u := boardOf(protected, slip, ended(waiting(3, "sample-data", personsDiff), task.Applied), routes)
	u.Status.Model, u.Status.Probes = "sample-coder:35b", sampleProbes()
	u.Status.Checks = sampleChecks()
	return u
}

// improvement is a run that is under way, with a suggestion in quarantine.
func improvement() api.Update {
	run := task.Task{ID: 1, State: task.Running, Finding: task.Finding{Kind: task.Improve, Group: "optimized/2000-01-01", Title: "run", Message: "improvement run"},
		Steps: []task.Step{{Name: "scan", Status: task.StepDone, Note: "412 functions in 96 files"}, {Name: "gates", Status: task.StepRunning, Note: "cheapest first"}}}
	doubtful := waiting(2, "create", personsDiff)
	doubtful.Kind, doubtful.Parent, doubtful.State, doubtful.Reason = task.Improve, 1, task.Quarantined, "the reviewers disagree"
	doubtful.Message = "create: read age once"
	doubtful.Last().Reviews = []task.Review{
		{Reviewer: "first", Verdict: task.Approve, Reason: "Same result for **every** input.", Confidence: 0.9},
		{Reviewer: "second", Verdict: task.Quarantine, Reason: "`age` is never used.", Confidence: 0.55}}
	u := boardOf(run, doubtful)
	u.Live = []task.Live{{Task: 1, Phase: "tests", Since: epoch, Progress: task.Progress{Done: 12, Total: 30, Left: 4 * time.Minute,
		Funnel: []task.Count{{Name: "scanned", N: 412}, {Name: "suggested", N: 30}, {Name: "types", N: 18}, {Name: "committed"}}}}}
	return u
}

func issue() api.Update {
	t := ended(waiting(1, "#7 Age is dropped", personsDiff), task.Applied)
	t.Kind, t.Group, t.State, t.Message = task.Issue, "sample/people issues", task.Waiting, "#7 Age is dropped"
	t.Detail = "## To reproduce\n\n1. POST a person with an `age`\n2. GET it, as in [the guide](https://example.com/guide)\n\n> It comes back without one.\n"
	t.Last().Step = "generation"
	t.Steps = []task.Step{
		{Name: "analysis", Status: task.StepDone, Note: "simple, 1 file"},
		{Name: "generation", Status: task.StepDone},
		{Name: "validation", Status: task.StepDone, Note: "risk low, confidence high", Detail: "| gate | result |\n|---|---|\n| types | passed |\n| lint | skipped |"},
		{Name: "submit", Status: task.StepWaiting, Note: "push mechanic/fix-7 and open a pull request"}}
	return boardOf(t)
}
