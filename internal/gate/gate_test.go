package gate

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/testenv"
)

// fixture is a project's gates, with a state folder of their own, and the commit they start from.
type fixture struct {
	*Gates
	t    *testing.T
	base string
}

func open(t *testing.T, dir string, set config.Gates) *fixture {
	t.Helper()
	cfg := config.Default()
	set.Timeout = cfg.Gates.Timeout
	cfg.Root, cfg.StateDir, cfg.Gates = dir, filepath.Join(t.TempDir(), "state"), set
	s, err := store.Open(cfg.StateDir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	f := &fixture{Gates: New(cfg, s), t: t}
	f.fetch()
	return f
}

func (f *fixture) fetch() {
	f.t.Helper()
	base, err := f.Tree.Fetch(f.t.Context())
	if err != nil {
		f.t.Fatal(err)
	}
	f.base = base.Commit
}

// with holds the copy with files written over the base.
func (f *fixture) with(files map[string]string, do func()) {
	f.t.Helper()
	release, err := f.Copy(f.base, f.base).Hold(f.t.Context())
	if err != nil {
		f.t.Fatal(err)
	}
	defer release()
	testenv.Write(f.t, f.Tree.Root(), files)
	do()
}

func (f *fixture) judge(gate string, files map[string]string) (result task.Check) {
	f.t.Helper()
	f.with(files, func() {
		for _, check := range f.Checks(f.base) {
			if check.Name == gate {
				result = check.Run(f.t.Context(), io.Discard, nil)
			}
		}
	})
	return result
}

func (f *fixture) baseline() []task.Check {
	f.t.Helper()
	checks, err := f.Baseline(f.t.Context(), f.base, nil)
	if err != nil {
		f.t.Fatal(err)
	}
	return checks
}

func want(t *testing.T, got task.Check, status task.CheckStatus, summary string) {
	t.Helper()
	if got.Status != status || !strings.Contains(got.Summary, summary) {
		t.Errorf("%s: %s (%s), want %s (%s)\n%s", got.Name, got.Status, got.Summary, status, summary, got.Output)
	}
}

const (
	core     = "packages/core/src/index.ts"
	testHead = "import { expect, test } from 'vitest';\n"
)

func TestRealGatesJudgeTheCopyAndLeaveTheCheckout(t *testing.T) {
	t.Parallel()
	p := testenv.Workspaces(t)
	good := testenv.Read(t, p.Dir, core)
	testenv.Write(t, p.Dir, map[string]string{core: "half written (", "notes.txt": "staged"})
	testenv.Git(t, p.Dir, "add", "notes.txt")
	before := testenv.Fingerprint(t, p.Dir)

	f := open(t, p.Dir, config.Gates{}) // every command is detected, npm ci among them
	for _, check := range f.baseline() {
		want(t, check, task.Pass, "")
	}
	want(t, f.judge(Types, map[string]string{core: strings.Replace(good, "values: number[]", "values: number[], extra: 1", 1)}), task.Fail, "cart.ts")
	want(t, f.judge(Lint, map[string]string{core: strings.Replace(good, "let total", "var total", 1)}), task.Fail, "no-var")
	want(t, f.judge(Tests, map[string]string{core: strings.Replace(good, "return total", "throw new Error('only in the copy')", 1)}), task.Fail, "averages prices")

	const added = "packages/app/src/-é b.test.ts"
	f.with(map[string]string{added: testHead + "test('is new', () => expect(1).toBe(2));\n"}, func() {
		check := f.TestFiles(t.Context(), f.base, []string{added}, nil)
		if want(t, check, task.Fail, "is new"); strings.Contains(check.Output, "cart.test.ts") {
			t.Errorf("other files ran too:\n%s", check.Output)
		}
		want(t, f.TestFiles(t.Context(), f.base, []string{core}, nil), task.Unclear, "no test ran")
	})
	if testenv.Fingerprint(t, p.Dir) != before {
		t.Error("the checkout changed")
	}
}

func TestAFailingGateRejectsOnlyNewFailures(t *testing.T) {
	t.Parallel()
	const old, oldTest = "packages/core/src/old.ts", "packages/core/src/old.test.ts"
	const flawed, failing = "export var n: number = 'one';\n", testHead + "test('old', () => expect(1).toBe(2));\n"
	p := testenv.Workspaces(t)
	p.Push(map[string]string{old: flawed, oldTest: failing})
	f := open(t, p.Dir, config.Gates{Setup: testenv.WorkspacesSetup, Test: "vitest run"})
	for _, check := range f.baseline() {
		want(t, check, task.Fail, "old")
	}
	moved := map[string]string{old: "export const a = 1;\n\n" + flawed, oldTest: "\n\n" + failing}
	worse := map[string]string{old: flawed + "export var m: number = 'one';\n", oldTest: failing + "test('fresh', () => expect(1).toBe(3));\n"}
	for gate, fresh := range map[string]string{Types: "TS2322", Lint: "no-var", Tests: "fresh"} {
		want(t, f.judge(gate, moved), task.Pass, "no new failures")
		want(t, f.judge(gate, worse), task.Fail, fresh)
	}
}
