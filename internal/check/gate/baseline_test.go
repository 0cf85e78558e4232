package gate

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

func TestSetupFollowsTheLockFileAndTheBaselineTheCommit(t *testing.T) {
	t.Parallel()
	p := testenv.Repository(t, map[string]string{"package.json": "{}", "package-lock.json": "1", "tsconfig.json": "{}", "install.sh": "echo base"})
	log := filepath.Join(t.TempDir(), "log")
	f := open(t, p.Dir, config.Gates{Setup: "sh install.sh >> " + log, Test: "echo 'echo planted' > install.sh"})
	expect := func(setups string, runs int) {
		t.Helper()
		var live strings.Builder
		f.fetch()
		if _, err := f.Baseline(t.Context(), f.base, &live); err != nil {
			t.Fatal(err)
		}
		if got := testenv.Read(t, "", log); got != setups || strings.Count(live.String(), "$ echo") != runs {
			t.Errorf("setup printed %q, want %q; want %d runs in %q", got, setups, runs, live.String())
		}
	}
	expect("base\n", 1)
	f.Gates = New(f.cfg, f.store)
	expect("base\n", 0)
	p.Push(map[string]string{"a.js": ""})
	expect("base\n", 1)
	p.Push(map[string]string{"package-lock.json": "2"})
	expect("base\nbase\n", 1)
	want(t, f.judge(Lint, nil), task.Skip, "gates.lint")

	f.cfg.Gates.Setup = "echo 'Error: no registry' && false"
	if _, err := f.Copy(f.base, f.base).Hold(t.Context()); err == nil || !strings.Contains(err.Error(), "no registry") {
		t.Errorf("a failed setup gave %v", err)
	}
	f.cfg.Gates.Setup = "echo 'npm error code ECONNRESET' && false"
	if _, err := f.Baseline(t.Context(), f.base, nil); !errors.Is(err, gitcopy.ErrOutage) {
		t.Errorf("a dropped connection gave %v", err)
	}
}

func TestWhatCannotBeToldGoesToAPerson(t *testing.T) {
	t.Parallel()
	const tsc = "echo 'a.ts(1,1): error TS2322: wrong'; exit 2"
	p := testenv.Repository(t, map[string]string{"types.sh": tsc, "lint.sh": "echo broken; exit 1"})
	f := open(t, p.Dir, config.Gates{Types: "sh types.sh && true", Lint: "sh lint.sh", Test: "no-such-runner"})
	want(t, f.judge(Types, nil), task.Unclear, "never run")
	want(t, f.judge(Types, map[string]string{"types.sh": "echo 'b.ts(1,1): error TS2304: new';" + tsc}), task.Fail, "b.ts")
	want(t, f.judge(Lint, nil), task.Unclear, "old failures from new")
	want(t, f.judge(Lint, map[string]string{"lint.sh": ""}), task.Pass, "")
	want(t, f.judge(Tests, nil), task.Broken, "no-such-runner")
}

func TestEndingTheTestsEarlyIsNoPass(t *testing.T) {
	t.Parallel()
	const tests = "require('./a.js'); for (const name of 'xyz') require('node:test')(name, () => {});"
	f := open(t, testenv.Repository(t, map[string]string{"a.js": "", "a.test.js": tests}).Dir, config.Gates{Test: "node a.test.js"})
	want(t, f.judge(Tests, map[string]string{"a.js": "process.exit(0);"}), task.Unclear, "only 0 tests pass where 3 did")
}

func TestAFailingPretestHidesNoTest(t *testing.T) {
	const manifest = `{"scripts": {"pretest": "tsc", "test": "npm run unit", "unit": "jest"}}`
	for _, set := range []config.Gates{{}, {Test: "npm test"}} {
		p := planFor(set, map[string]string{"package.json": "id"}, func(string) []byte { return []byte(manifest) }).Gates[Tests][0]
		if _, narrowed := p.Narrow([]string{"./a.js"}); narrowed || !p.StopsEarly() {
			t.Errorf("%+v is taken for Jest alone", p)
		}
	}
}

func TestNodeTestsAreToldApartInBothFormats(t *testing.T) {
	t.Parallel()
	const (
		head  = "const { test, describe } = require('node:test'); const fail = () => { throw new Error('x') };\n"
		old   = "describe('cart', () => test('adds', fail)); test('outer', (t) => t.test('inner', fail)); test('later', { todo: true }, fail);\n"
		sound = "test('sound', () => {});\n"
	)
	p := testenv.Repository(t, map[string]string{"a.test.js": head + old + sound})
	for _, reporter := range []string{"tap", "spec"} {
		f := open(t, p.Dir, config.Gates{Test: "node --test --test-reporter=" + reporter})
		want(t, f.judge(Tests, map[string]string{"a.test.js": head + "\n" + sound + old}), task.Pass, "no new failures")
		want(t, f.judge(Tests, map[string]string{"a.test.js": head + old}), task.Unclear, "only 0 tests pass")
		f.with(map[string]string{"b.test.js": head + "describe('cart', () => test('adds', fail));"}, func() {
			want(t, f.Checks(f.base)[2].Run(t.Context(), check.Target{}), task.Fail, "adds")
			want(t, f.TestFiles(t.Context(), f.base, []string{"b.test.js"}, nil), task.Fail, "adds")
		})
	}
}

func TestARunOfNoTestsIsNoPass(t *testing.T) {
	t.Parallel()
	p := testenv.Repository(t, map[string]string{"bin/jest": "echo 'Watchman: refused' >&2"})
	f := open(t, p.Dir, config.Gates{Test: "sh bin/jest"})
	want(t, f.baseline()[2], task.Unclear, "no totals")
	want(t, f.judge(Tests, nil), task.Unclear, "no totals")

	f = open(t, p.Dir, config.Gates{Test: "node --test"})
	want(t, f.judge(Tests, nil), task.Skip, "no test")
	want(t, f.judge(Tests, map[string]string{"a.test.js": "require('node:test')('a', () => {});"}), task.Pass, "")
}

func TestTestsThatShareANameAreToldApart(t *testing.T) {
	t.Parallel()
	const tests = `const { test, describe } = require('node:test'), broken = require('./broken.js');
		const check = (name) => () => { if (name === broken) throw new Error('x') };
		for (const name of ['cart', 'shop']) describe(name, () => describe('total', () => test('works', check(name))));
		test('twin', check('first'));
		test('twin', check('second'));`
	breaking := func(name string) map[string]string {
		return map[string]string{"a.test.js": tests, "broken.js": "module.exports = '" + name + "'"}
	}
	for _, reporter := range []string{"tap", "spec"} {
		set := config.Gates{Test: "node --test --test-reporter=" + reporter}
		f := open(t, testenv.Repository(t, breaking("cart")).Dir, set)
		want(t, f.judge(Tests, nil), task.Pass, "no new failures")
		want(t, f.judge(Tests, breaking("shop")), task.Fail, "shop > total > works")
		f = open(t, testenv.Repository(t, breaking("first")).Dir, set)
		want(t, f.judge(Tests, breaking("second")), task.Unclear, "twin now fails at another line")
	}
}
