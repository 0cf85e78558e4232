package repair

import (
	"context"
	"fmt"
	"testing"

	"mechanic/internal/check/suite"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
)

// testsJob returns a job that is handed its failures, and so needs no sandbox.
func testsJob(t *testing.T, root string) *Tests {
	p := logJob(t, root, t.TempDir()).Project
	deps := MonitoredDeps{TaskKind: task.Test, Repairs: true, Syntax: syntaxJob(t, root, "."), Masker: secret.New(root, nil), OnChange: func() {}}
	deps.Steady = func(context.Context) error { return nil }
	deps.Types = NewDiagnostics(p, deps)
	j := NewTests(p, deps, nil, nil)
	t.Cleanup(deps.Types.Close)
	t.Cleanup(j.Close)
	return j
}

func TestUncommittedWorkIsSuspectUntilEveryTestHasRun(t *testing.T) {
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{"a.js": "exports.n = 1;\n"})
	testenv.Git(t, root, "init")
	testenv.Git(t, root, "add", ".")
	testenv.Git(t, root, "commit", "-m", "first")
	testenv.Write(t, root, map[string]string{"a.js": "exports.n = 2;\n"})
	j := testsJob(t, root)
	for _, whole := range []bool{false, true} {
		j.examine(t.Context(), suite.State{Whole: whole})
		if changes := j.lastPass.changes(t.Context()); (changes == nil) != whole {
			t.Errorf("after a pass with Whole %t, %d files are suspect", whole, len(changes))
		}
	}
}

func TestProblemsPastTheLimitAreCounted(t *testing.T) {
	j, state := testsJob(t, t.TempDir()), suite.State{}
	for i := range mostProblems + 2 {
		file := fmt.Sprintf("%d.test.js", i)
		state.Failures = append(state.Failures, suite.Failure{Diagnostic: diagnostic.Diagnostic{ID: file, File: file, Test: "works"}, Standing: suite.Confirmed})
	}
	j.examine(t.Context(), state)
	findings, err := j.Find(t.Context())
	if leftOut := j.Status().LeftOut; err != nil || len(findings) != mostProblems || leftOut != 2 {
		t.Errorf("%d findings and %d left out: %v", len(findings), leftOut, err)
	}
}
