package gate

import (
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/store"
	"mechanic/internal/task"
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
		for _, c := range f.Checks(f.base) {
			if c.Name == gate {
				result = c.Run(f.t.Context(), check.Target{})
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

// Each run of a real tool costs a second, so one project has every case: its gates
// fail on the base, and a change either moves those failures or adds to them.
func TestRealGatesBlameOnlyWhatIsNewAndLeaveTheCheckout(t *testing.T) {
	t.Parallel()
	const old, oldTest, added = "packages/core/src/old.ts", "packages/core/src/old.test.ts", "packages/app/src/-é b.test.ts"
	const flawed, failing = "export var n: number = 'one';\n", testHead + "test('old', () => { expect.soft(1).toBe(2); expect.soft(1).toBe(4) });\n"
	p := testenv.Workspaces(t)
	p.Push(map[string]string{old: flawed, oldTest: failing})
	good := testenv.Read(t, p.Dir, core)
	testenv.Write(t, p.Dir, map[string]string{core: "half written (", "notes.txt": "staged"})
	testenv.Git(t, p.Dir, "add", "notes.txt")
	before := testenv.Fingerprint(t, p.Dir)

	f := open(t, p.Dir, config.Gates{}) // every command is detected, npm ci among them
	for _, check := range f.baseline() {
		want(t, check, task.Fail, "old")
	}
	moved := map[string]string{old: "export const a = 1;\n\n" + flawed, oldTest: "\n\n" + failing}
	// Core is broken only in the copy, and app must notice through its workspace link.
	broken := strings.NewReplacer("values: number[]", "values: number[], extra: 1", "return total", "throw new Error('only in the copy')").Replace(good)
	worse := map[string]string{core: broken, old: flawed + "export var m: number = 'one';\n", oldTest: failing + "test('fresh', () => expect(1).toBe(3));\n"}
	for gate, fresh := range map[string][]string{Types: {"cart.ts", "old.ts(2,12): error TS2322"}, Lint: {"no-var"}, Tests: {"averages prices", "fresh"}} {
		want(t, f.judge(gate, moved), task.Pass, "no new failures")
		check := f.judge(gate, worse)
		want(t, check, task.Fail, "")
		for _, failure := range fresh {
			if !strings.HasPrefix(check.Output, "New with") || !strings.Contains(check.Output, failure) {
				t.Errorf("%s does not report %q as new:\n%s", gate, failure, check.Output)
			}
		}
	}

	f.with(map[string]string{added: testHead + "test('is new', () => expect(1).toBe(2));\n"}, func() {
		check := f.TestFiles(t.Context(), f.base, []string{added}, nil)
		if want(t, check, task.Fail, "is new"); strings.Contains(check.Output, "cart.test.ts") || strings.Contains(check.Output, "old.test.ts") {
			t.Errorf("other files ran too:\n%s", check.Output)
		}
		want(t, f.TestFiles(t.Context(), f.base, []string{core}, nil), task.Unclear, "no test ran")
	})
	if testenv.Fingerprint(t, p.Dir) != before {
		t.Error("the checkout changed")
	}
}
