package gate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/shell"
	"mechanic/internal/task"
)

func TestGoIsGatedWithNoConfig(t *testing.T) {
	t.Parallel()
	const head = "package shop\n\nimport \"testing\"\n\n"
	const old = head + "func TestOld(t *testing.T) { t.Error(`old`) }\nfunc TestN(t *testing.T) { if N != 1 { t.Error(`wrong N`) } }\n"
	const source = "package shop\n\nconst N = 1\n\nfunc F(a int) { a = a }\n"
	f := open(t, testenv.Repository(t, map[string]string{"go.mod": "module shop\n\ngo 1.22\n", "a.go": source, "a_test.go": old}).Dir, config.Gates{})
	want(t, f.baseline()[0], task.Pass, "")
	want(t, f.judge(Lint, map[string]string{"a.go": "\n" + source}), task.Pass, "no new failures")
	f.with(map[string]string{"b_test.go": head + "func TestNew(t *testing.T) { t.Error(`got 1`) }\n"}, func() {
		got := f.TestFiles(t.Context(), f.base, []string{"b_test.go"}, nil)
		if want(t, got, task.Fail, "shop: TestNew"); !strings.Contains(got.Output, "b_test.go:5: got 1") || strings.Contains(got.Output, "TestOld") {
			t.Errorf("it shows\n%s", got.Output)
		}
	})
}

func TestPythonIsGatedWithNoConfig(t *testing.T) {
	t.Parallel()
	const head = "import unittest, shop\nclass T(unittest.TestCase):\n"
	p := testenv.Repository(t, map[string]string{
		"shop.py": "N = 1\n", "tests/__init__.py": "",
		"tests/test_a.py": head + "  def test_old(self): self.fail()\n  def test_n(self): self.assertEqual(shop.N, 1)\n",
	})
	f := open(t, p.Dir, config.Gates{})
	want(t, f.judge(Tests, nil), task.Pass, "no new failures")
	want(t, f.judge(Tests, map[string]string{"shop.py": "N = 2\n"}), task.Fail, "test_n")
	f.with(map[string]string{"tests/test_b.py": head + "  def test_new(self): pass\n"}, func() {
		want(t, f.TestFiles(t.Context(), f.base, []string{"tests/test_b.py"}, nil), task.Pass, "")
		result, _ := f.Run(t.Context(), shell.Command{Line: "python3 -c 'import sys; print(sys.prefix)'; git status --short"})
		prints(t, result.Output, f.Tree.Root()+"/.venv\n?? tests/test_b.py\n")
	})
}

func TestGitSeesTheHistoryAndCannotChangeIt(t *testing.T) {
	t.Parallel()
	p := testenv.Repository(t, map[string]string{"a": "1"})
	testenv.Git(t, p.Dir, "tag", "-a", "-m", "First", "v1.2.0")
	testenv.Git(t, p.Dir, "config", "http.extraHeader", "Authorization: sample")
	p.Push(map[string]string{"a": "2"})
	f := open(t, p.Dir, config.Gates{Setup: "git describe --abbrev=0 > version && git config core.hooksPath hooks"})
	f.with(nil, func() {
		const attempts = `git tag new; echo x >> .git/config; mv .git moved; touch "$(cat .git/objects/info/alternates)/new"`
		result, err := f.Run(t.Context(), shell.Command{Line: "(" + attempts + ") 2>/dev/null && echo wrote; " +
			"cat version; git tag; git rev-list --count HEAD; git status --short; git config --local --list"})
		if prints(t, result.Output, "v1.2.0\nv1.2.0\n2\ncore.repositoryformatversion=0\n"); err != nil {
			t.Error(err)
		}
	})
}

func TestAnObstacleIsToldFromARedBase(t *testing.T) {
	t.Parallel()
	const oneOfTwo = "const test = require('node:test'); test('a', () => {}); test('b', () => require('left-pad'));"
	p := testenv.Repository(t, map[string]string{"a.test.js": oneOfTwo, "shop/__init__.py": ""})
	testenv.Git(t, p.Dir, "clone", "--quiet", p.Origin, "spec/samples") // committed as a submodule
	p.Push(nil)
	if err := os.RemoveAll(filepath.Join(p.Dir, "spec/samples/.git")); err != nil {
		t.Fatal(err)
	}
	f := open(t, p.Dir, config.Gates{})
	connect := "node -e 'fetch(`http://" + testenv.FreeAddress(t) + "`)'"
	for line, cause := range map[string]string{
		"no-such-runner":                             "a tool is not installed",
		"python3 -c 'import gone'":                   "a module is not installed",
		"node -e 'require(`./dist`)'":                "something has not been built",
		"cat spec/samples/a.test.js":                 "a submodule is empty",
		"cat spec/more-samples/a.js":                 "",
		"touch .git/new":                             "the sandbox refused a write",
		connect:                                      "the sandbox has no network",
		"echo '== no tests ran in 0.01s =='; exit 5": "no test was collected",
		"python3 -c 'import shop.gone'":              "",
		"node -e 'require(`./gone.js`)'":             "",
		"node --test":                                "",
	} {
		f.cfg.Gates.Test = line
		_, err := f.Baseline(t.Context(), f.base, nil)
		if found, blocked := errors.AsType[*Obstacle](err); cause == "" && err != nil || cause != "" && (!blocked || !strings.HasPrefix(found.Cause, cause)) {
			t.Errorf("%s: got %v, want %q", line, err, cause)
		}
		if last, _ := f.LastRun(); line == "node --test" && len(last.Obstacles) != 1 {
			t.Errorf("the test that lacks a module is not noted: %+v", last)
		}
	}
}

func TestTheBaseIsRunAgainOnceItsSubmoduleIsFetched(t *testing.T) {
	t.Parallel()
	p := testenv.Repository(t, map[string]string{"a": ""})
	testenv.Git(t, p.Dir, "clone", "--quiet", p.Origin, "lib") // committed as a submodule
	p.Push(nil)
	own, away := filepath.Join(p.Dir, "lib/.git"), filepath.Join(t.TempDir(), "git")
	f := open(t, p.Dir, config.Gates{Setup: "ls lib > built", Types: "grep -q a built"})
	for _, step := range []struct {
		from, to string
		want     task.CheckStatus
	}{{own, away, task.Fail}, {away, own, task.Pass}} {
		if err := os.Rename(step.from, step.to); err != nil {
			t.Fatal(err)
		}
		want(t, f.baseline()[0], step.want, "")
	}
}

func TestSetupRunsAgainWhileAModuleIsMissing(t *testing.T) {
	t.Parallel()
	registry := t.TempDir()
	p := testenv.Repository(t, map[string]string{"a": ""})
	f := open(t, p.Dir, config.Gates{Setup: "cp -R '" + registry + "' node_modules", Test: "node -e 'require(`dep`)'"})
	if _, err := f.Baseline(t.Context(), f.base, nil); !errors.As(err, new(*Obstacle)) {
		t.Fatalf("got %v", err)
	}
	testenv.Write(t, registry, map[string]string{"dep.js": ""})
	want(t, f.baseline()[2], task.Pass, "")
}
