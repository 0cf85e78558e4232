package toolchain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

type contents = map[string]string

func planOf(files contents) Plan {
	return Project{
		Files: slices.Sorted(maps.Keys(files)),
		Has:   func(name string) bool { _, ok := files[name]; return ok },
		Read:  func(name string) []byte { return []byte(files[name]) },
	}.Plan()
}

func with(files, more contents) contents {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

func TestPlansFollowTheProject(t *testing.T) {
	short := strings.NewReplacer(
		"python3 -m pytest -rfE --tb=short --maxfail=0 --continue-on-collection-errors", "PYTEST", "python3 -m venv .venv && ", "", ".venv/bin/python -m pip install", "PIP",
		"POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction", "POETRY",
		"go build -o /dev/null ./...", "BUILD", "go vet ./...", "VET", "go test -v -fullpath ./...", "TEST")
	const built, tooling = "[build-system]\nrequires = []\n", `{"devDependencies": {"vitepress": "*"}, "scripts": {"lint": "prettier -c docs", "test": "make test"}}`
	shop := contents{"shop/__init__.py": "", "tests/test_shop.py": "def test_a(): pass"}
	module := contents{"go.mod": "", "a.go": "", "a_test.go": ""}
	for name, c := range map[string]struct {
		files contents
		want  string
	}{
		"an extra, and tools that only pre-commit pins": {with(shop, contents{
			"pyproject.toml":          "\ufeff" + built + "[project]\r\noptional-dependencies.tests = ['pytest>=9', 'pytest-benchmark']\r\noptional-dependencies.gpu = ['torch']\r\n[tool.mypy]",
			".pre-commit-config.yaml": "repos:\n  - repo: https://example.com/astral-sh/ruff-pre-commit\n    rev: 0a1b  # frozen: v0.15.9\n",
		}), "PIP mypy ruff==0.15.9 -e '.[tests]' | [mypy --no-pretty ./shop] | [ruff check --no-fix .] | [PYTEST --benchmark-disable]"},
		"groups that include each other": {with(shop, contents{
			"pyproject.toml": built + "[dependency-groups]\ntest = ['pytest', {include-group = 'more'}]\nmore = ['x>1', {include-group = 'test'}]\ndev = ['sphinx']\ntest-oldest = ['x<1']",
		}), "PIP pytest 'x>1' -e . | [] | [] | [PYTEST]"},
		"an application with requirements files": {with(shop, contents{
			"requirements.txt": "flask", "requirements/dev.txt": "-r more.txt", "requirements/more.txt": "Pytest==8", "docs/requirements.txt": "mkdocs",
			"setup.cfg": "[tool:pytest]\naddopts =\n  -q\n  --cov=shop",
		}), "PIP -r requirements.txt && PIP -r requirements/dev.txt && PIP pytest-cov | [] | [] | [PYTEST --no-cov]"},
		"tox": {with(shop, contents{
			"setup.py": "setup(extras_require={'cli': ['click']})", "tox.ini": "[testenv]\nextras = cli\ndeps =\n  pytest # the runner\n\n  old: mock\n  sh>=2\n[testenv:docs]\ndeps = sphinx",
		}), "PIP pytest 'sh>=2' -e '.[cli]' | [] | [] | [PYTEST]"},
		"uv": {with(shop, contents{"uv.lock": "", "requirements.txt": "", "pyproject.toml": "[dependency-groups]\ndev = ['pytest']\nlint = ['ruff']\ndocs = ['sphinx']"}),
			"uv sync --frozen --group dev --group lint | [] | [ruff check --no-fix .] | [PYTEST]"},
		"a uv workspace": {contents{"uv.lock": "", "pyproject.toml": "[tool.uv.workspace]", "api/pyproject.toml": "[dependency-groups]\ndev = ['pytest']", "api/test_a.py": ""},
			"(in api) uv sync --frozen --all-packages --inexact --group dev | [] | [] | [(in api) PYTEST]"},
		"Poetry": {with(shop, contents{"poetry.lock": "", "pyproject.toml": "[tool.poetry.group.test.dependencies]\npytest = '*'\n[tool.mypy]\nfiles = 'shop'"}),
			"POETRY --with test && PIP mypy | [mypy --no-pretty] | [] | [PYTEST]"},
		"unittest, with nothing to install": {contents{"a.py": "", "test.py": "import unittest"},
			"python3 -m venv --without-pip .venv | [] | [] | [python3 -m unittest discover -s './.' -p 'test*.py']"},
		"Django": {contents{"requirements.txt": "django", "manage.py": "import django", "shop/tests.py": ""}, "PIP -r requirements.txt | [] | [] | [python3 manage.py test]"},

		"Go modules": {with(module, contents{"vendor/modules.txt": "", "sub/go.mod": "", "sub/a_test.go": "", "gen/go.mod": "", "gen/a.go": "", "examples/go.mod": "", "examples/a_test.go": ""}),
			"(in sub) go mod download | [BUILD (in sub) BUILD] | [VET (in sub) VET] | [TEST (in sub) TEST]"},
		"Go, with Node and Python for its docs": {with(module, contents{"package.json": tooling, "prettier.config.js": "", "docs/a.js": "", "requirements.txt": "mkdocs", "scripts/a.py": ""}),
			"go mod download | [BUILD] | [VET] | [TEST]"},
		"Node, with Python for a script": {contents{"package.json": `{"scripts": {"test": "jest"}}`, "a.js": "", "requirements.txt": "", "build.py": ""}, " | [] | [] | [npm run test]"},
		"Node and Go": {contents{"package.json": `{"scripts": {"test": "jest"}}`, "package-lock.json": "", "a.js": "", "api/go.mod": "", "api/a_test.go": ""},
			"npm ci && (cd './api' && go mod download) | [(in api) BUILD] | [(in api) VET] | [npm run test (in api) TEST]"},

		"steps that stand alone": {contents{"package.json": `{"scripts": {"test": "xo && c8 ava && tsd"}}`}, " | [tsd] | [xo] | [c8 ava]"},
		"steps that another gate has": {contents{"package.json": `{"scripts": {"lint": "eslint . && prettier -c src", "test": "npm run lint && TZ=UTC vitest run"}}`},
			" | [] | [eslint . prettier -c src] | [TZ=UTC vitest run]"},
		"a step that builds":         {contents{"package.json": `{"scripts": {"test": "xo && tsc && ava"}}`}, " | [] | [] | [npm run test]"},
		"a script that calls itself": {contents{"package.json": `{"scripts": {"test": "ava && npm test"}}`}, " | [] | [] | [npm run test]"},
	} {
		p := planOf(c.files)
		install := p.Install.String()
		if got := short.Replace(fmt.Sprint(install, " | ", p.Checks[Types], " | ", p.Checks[Lint], " | ", p.Checks[Tests])); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestEachTestFileGoesToItsOwnRunner(t *testing.T) {
	commands := planOf(contents{
		"package.json": `{"scripts": {"test": "ava"}}`, "a.js": "", "go.mod": "", "a_test.go": "", "sub/go.mod": "", "sub/a_test.go": "",
		"py/setup.py": "", "py/test_a.py": "def test_a(): pass",
	}).Checks[Tests]
	var got []string
	for i, own := range Share(commands, []string{"py/b.test.js", "x/b_test.go", "sub/y z/b_test.go", "py/test_b.py"}) {
		only, _ := commands[i].Narrow(own)
		got = append(got, only.String())
	}
	want := []string{
		"ava ./py/b.test.js", "go test -v -fullpath ./x", "(in sub) go test -v -fullpath './y z'",
		"(in py) python3 -m pytest -rfE --tb=short --maxfail=0 --continue-on-collection-errors ./test_b.py",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
