package repair

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/job/repair/logs"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
)

func logJob(t *testing.T, root, state string, patterns ...string) *Logs {
	t.Setenv("PM2_HOME", state)
	p := projectAt(t, root)
	p.Config.Repair.Logs = patterns
	var err error
	p.Store, err = store.Open(state)
	must(t, err)
	t.Cleanup(func() { p.Store.Close() })
	return &Logs{Project: p, Masker: secret.New(root, nil), PM2: &pm2.Cache{}}
}

func TestFailuresThatAreLeftOutAreCounted(t *testing.T) {
	root, state, log := t.TempDir(), t.TempDir(), ""
	for i := range 300 {
		testenv.Write(t, root, map[string]string{fmt.Sprintf("%d.js", i): "g();\n"})
		log += fmt.Sprintf("TypeError: g is not a function\n    at f (%d.js:1:1)\n", i)
	}
	testenv.Write(t, root, map[string]string{"app.log": log})
	for range 2 { // The second job is a restart.
		j := logJob(t, root, state, "app.log")
		findings, err := j.Find(t.Context())
		if skipped := j.Skipped(); err != nil || len(findings) != 100 || len(skipped) != 1 || !strings.HasPrefix(skipped[0].Reason, "200 more") {
			t.Fatalf("%d findings, %v, %v", len(findings), skipped, err)
		}
	}
}

func TestALogInAFolderThatCannotBeReadIsNamed(t *testing.T) {
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{"log/app.log": ""})
	j := logJob(t, root, t.TempDir(), "log/*.log", "log/app.log", "later/*.log")
	withoutRights(t, root, "log")
	if denied := j.denied(); len(denied) != 2 || denied["log/app.log"] != "its folder cannot be read: permission denied" {
		t.Error(denied)
	}
}

func TestFixInOneCallerIsNotDisprovedByAnother(t *testing.T) {
	through := func(function string, line int) logs.Failure {
		return logs.Failure{File: "count.js", Frames: []logs.Frame{{File: "count.js", Function: "count", Line: 2}, {File: "job.js", Function: function, Line: line}}}
	}
	for _, c := range []struct {
		edited       string
		fixed, again logs.Failure
		want         bool
	}{
		{"job.js", through("run", 2), through("run", 3), true},
		{"job.js", through("run", 2), through("other", 3), false},
		{"job.js", through("", 2), through("", 9), false},
		{"count.js", through("run", 2), through("other", 3), true},
	} {
		fix := task.Task{Steps: []task.Step{{Kept: []task.Change{{Path: c.edited}}}}}
		if fix.Data = task.Encode(logTask{Failure: c.fixed}); isRecurrence(c.again, fix) != c.want {
			t.Errorf("a fix in %s for %v, then %v: want %t", c.edited, c.fixed.Frames, c.again.Frames, c.want)
		}
	}
}

func TestAFloodLeavesItsFirstFailuresInPlace(t *testing.T) {
	root, log := t.TempDir(), ""
	testenv.Write(t, root, map[string]string{"a.js": strings.Repeat("g();\n", 600)})
	j := logJob(t, root, t.TempDir(), "app.log")
	for round := range 3 {
		for i := range 200 {
			log += fmt.Sprintf("TypeError: g is not a function\n    at f%d (a.js:%[1]d:1)\n", round*200+i+1)
		}
		testenv.Write(t, root, map[string]string{"app.log": log})
		findings, err := j.Find(t.Context())
		if !slices.ContainsFunc(findings, func(f task.Finding) bool { return f.Line == 1 }) || len(findings) != mostFailures {
			t.Fatalf("round %d: %d findings, which should include the first: %v", round, len(findings), err)
		}
	}
}

func TestFailuresOutsideTheProjectDoNotCrowdOutItsOwn(t *testing.T) {
	root, log := t.TempDir(), ""
	testenv.Write(t, root, map[string]string{"a.js": strings.Repeat("g();\n", 50)})
	for i := range 250 {
		file := "a.js"
		if i >= 50 {
			file = "node_modules/m/a.js"
		}
		log += fmt.Sprintf("TypeError: g%d is not a function\n    at f (%s:%[1]d:1)\n", i+1, file)
	}
	testenv.Write(t, root, map[string]string{"app.log": log})
	findings, err := logJob(t, root, t.TempDir(), "app.log").Find(t.Context())
	blocked := slices.DeleteFunc(slices.Clone(findings), func(f task.Finding) bool { return !strings.Contains(f.Blocked, "inside m") })
	if err != nil || len(findings) != 100 || len(blocked) != 50 {
		t.Errorf("%d findings, %d of them in m: %v", len(findings), len(blocked), err)
	}
}
