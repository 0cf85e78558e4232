package toolchain

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

// suitesOf gives each suite's name, its call, and its paths after a bar.
func suitesOf(t *testing.T, configured string, files map[string]string) string {
	t.Helper()
	p := In(t.TempDir())
	testenv.Write(t, p.Root, files)
	p.Files = slices.Sorted(maps.Keys(files))
	var found []string
	for _, s := range p.Suites(configured) {
		call := strings.Join(slices.Concat(s.Env, s.Program, s.Flags, []string{"|"}, s.Paths), " ")
		found = append(found, strings.TrimRight(s.String()+": "+call, ":| "))
	}
	return strings.Join(found, "; ")
}

func TestATestScriptGivesItsRunnersCall(t *testing.T) {
	for script, want := range map[string]string{
		"pnpm lint && vitest run --typecheck --coverage.provider v8":       "Vitest: vitest",
		"vitest watch --project unit src/a":                                "Vitest: vitest --project unit | src/a",
		"cross-env TZ=UTC npm run unit -- --bail -i":                       "Jest: TZ=UTC jest --config 'a b.js' -i",
		"node --experimental-vm-modules node_modules/jest/bin/jest.js -u":  "Jest: node --experimental-vm-modules node_modules/jest/bin/jest.js",
		"react-scripts test --watchAll=false":                              "Jest: react-scripts test",
		"nyc --reporter=html mocha --require x -R dot --check-leaks test/": "Mocha: mocha --require x --check-leaks | test/",
		"istanbul cover node_modules/mocha/bin/_mocha -- --exit test/*.js": "Mocha: node_modules/mocha/bin/_mocha --exit | test/*.js",
		"dotenv -e .env.test -- vitest":                                    "Vitest: dotenv -e .env.test -- vitest",
		"xo && c8 ava && tsd":                                              "AVA: ava",
		"c8 node --import tsx --test --test-reporter spec 'src/*.test.ts'": "node:test: node --import tsx | 'src/*.test.ts'",
		"TZ=UTC jest a && jest":                                            "Jest: TZ=UTC jest | a; Jest (jest): jest",
		"pnpm run '/^(lint|unit)$/'":                                       "Jest: jest --config 'a b.js'",
		"tsc && npm-run-all -p lint 'u*'":                                  "Jest: jest --config 'a b.js'",
		"run-s 'unit -- {1}'":                                              "npm run test",
		"tsc && node --test dist":                                          "npm run test",
		"cd web && jest":                                                   "npm run test",
		"jest | tee log":                                                   "npm run test",
		"docker compose run app jest":                                      "npm run test",
		"npm test":                                                         "npm run test",
		"echo no test specified":                                           "",
	} {
		manifest := `{"scripts": {"": "a comment", "lint": "eslint .", "unit": "jest --config 'a b.js'", "test": "` + script + `"}}`
		if got := suitesOf(t, "", map[string]string{"package.json": manifest}); got != want {
			t.Errorf("%s gave %q, want %q", script, got, want)
		}
	}
}

func TestSuitesOfAProject(t *testing.T) {
	const plain, classic = "def test_a(): pass", "import unittest"
	for _, c := range []struct {
		configured string
		files      map[string]string
		want       string
	}{
		{"", map[string]string{
			"package.json": `{"workspaces": ["p/*"], "scripts": {"test": "turbo test"}}`, "p/a/package.json": `{"scripts": {"test": "jest"}}`,
			"p/b/package.json": "{}", "p/b/vitest.config.ts": "", "p/c/package.json": "{}",
		}, "Jest in p/a: jest; Vitest in p/b: vitest"},
		{"", map[string]string{"a.test.mjs": `import test from "node:test"`}, "node:test: node"},
		{"", map[string]string{"go.mod": "", "a.go": "", "x/go.mod": "", "x/y/a_test.go": "", "testdata/go.mod": "", "testdata/a_test.go": ""}, "go test in x: go test | ./..."},
		{"", map[string]string{"api/setup.py": "", "api/tests/test_a.py": plain}, "pytest in api: python3 -m pytest"},
		{"", map[string]string{"t/__init__.py": "", "t/test_a.py": classic, "test_b.py": classic}, "unittest: python3 -m unittest discover -s './.' -p 'test*.py'"},
		{"", map[string]string{"main.py": ""}, ""},
		{"uv run pytest -x --cov=app -m 'not slow' tests", nil, "pytest: pytest -m 'not slow' | tests"},
		{"go test -v -tags db -race ./api/...", nil, "go test: go test -tags db -race | ./api/..."},
		{"npm test", map[string]string{"package.json": `{"scripts": {"test": "xo && ava"}}`}, "AVA: ava"},
		{"./start-db && pytest", nil, "./start-db && pytest"},
	} {
		if got := suitesOf(t, c.configured, c.files); got != c.want {
			t.Errorf("%q in %q gave %q, want %q", c.configured, c.files, got, c.want)
		}
	}
}

func TestATestHasTheSubjectOfItsSource(t *testing.T) {
	for _, name := range []string{"cart.js", "cart/index.ts", "cart/__init__.py", "_cart.py", "tests/test_cart.py", "test-cart.js", "cart.spec.tsx", "cart_test.go"} {
		if got := Subject(name); got != "cart" {
			t.Errorf("%s is about %q", name, got)
		}
	}
}
