package toolchain

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/diagnostic"
)

// lintedProject has some files, and nothing on PATH but go.
func lintedProject(t *testing.T, files map[string]string) Project {
	root, bin := t.TempDir(), t.TempDir()
	if err := os.Symlink(testenv.Tool(t, "go"), filepath.Join(bin, "go")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	testenv.Write(t, root, files)
	p := In(root)
	p.Files = slices.Sorted(maps.Keys(files))
	return p
}

func describeLinters(tools []Tool) string {
	var all []string
	for _, tool := range tools {
		text := tool.Protocol + " in " + tool.Dir
		if tool.Missing != "" {
			text += " (missing)"
		}
		if tool.WarningsFail {
			text += " (strict)"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestLintersAreThoseThatTheProjectUses(t *testing.T) {
	const eslint, dependsOnESLint = "node_modules/eslint/package.json", `{"devDependencies": {"eslint": "9"}}`
	for want, files := range map[string]map[string]string{
		"":                         {"package.json": "{}", eslint: "{}", "pyproject.toml": "dependencies = ['ruffle']", "test/fixtures/biome.json": "{}"},
		"eslint in . (missing)":    {"package.json": dependsOnESLint},
		"eslint in .":              {".eslintrc": "", "test/.eslintrc.yml": "", eslint: "{}"},
		"eslint in a, eslint in b": {"package.json": dependsOnESLint, eslint: "{}", "a/eslint.config.js": "", "b/package.json": `{"eslintConfig": {}}`},
		"oxlint in . (strict), biome in web (missing)": {
			".oxlintrc.json": `{"options": {"denyWarnings": true}}`, "node_modules/.bin/oxlint": "", "web/package.json": `{"devDependencies": {"@biomejs/biome": "2"}}`,
		},
		"go vet in ., go vet in tools": {"go.mod": "", "tools/go.mod": "", "testdata/go.mod": ""},
		"ruff in api":                  {"api/pyproject.toml": "[tool.ruff.lint]\n", "api/sub/ruff.toml": "", ".venv/bin/ruff": ""},
		"ruff in . (missing)":          {"requirements/dev.txt": "pytest\nruff==0.5\n"},
	} {
		if got := describeLinters(lintedProject(t, files).Tools(Lint)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMypyIsGivenFilesOnlyIfItsSettingsNameNone(t *testing.T) {
	for settings, given := range map[string]bool{
		"[tool.mypy]\nstrict = true\n\npackages = ['a']\n": false, "[tool.mypy]\nstrict = true\n[tool.other]\nfiles = ['a']\n": true,
	} {
		tools := pythonWithoutServer(lintedProject(t, map[string]string{"pyproject.toml": settings, ".venv/bin/mypy": ""}))
		if len(tools) != 1 || slices.Contains(tools[0].Args, ".") != given {
			t.Errorf("%q gave %+v", settings, tools)
		}
	}
}

func TestAConfiguredLineKeepsAToolWarmOnlyIfItIsAPlainCall(t *testing.T) {
	p := lintedProject(t, map[string]string{
		"package.json": `{"scripts": {"lint": "eslint . --max-warnings 0"}}`, "eslint.config.js": "", "node_modules/eslint/package.json": "{}", "go.mod": "", "ruff.toml": "",
	})
	for line, want := range map[string]string{
		"":                             "eslint in ., go vet in ., ruff in . (missing)",
		"npm run lint":                 "eslint in . (strict)",
		"npx eslint . && go vet ./...": "eslint in ., go vet in .",
		"eslint -c other.js .":         "command in .",
		"eslint . && make lint":        "command in .",
		"uv run ruff check":            "command in .",
	} {
		if got := describeLinters(p.ToolsFor(Lint, line)); got != want {
			t.Errorf("%q gave %q, want %q", line, got, want)
		}
	}
	if !p.ToolsFor(Lint, "make lint")[0].Covers("docs/any.file") {
		t.Error("a command should cover every file")
	}
}

func TestReadsGoAndPythonTools(t *testing.T) {
	for _, c := range []struct {
		output, want string
		complete     bool
	}{
		{"# m/a\na/a.go:3:16: not enough arguments in call to G\n\thave ()\nvet: ./b.go:2:9: undefined: zz\na/a.go:9:1: too many errors\n", "go a/a.go:3 ; go b.go:2 ", false},
		{"--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/x (0.00s)\n        a_test.go:7: got 1\nFAIL\nFAIL\tm/a\t0.002s\nok  \tm/b\t0.1s\nFAIL\n", "go test a_test.go:7 TestA/x", true},
		{"--- FAIL: TestA (0.00s)\npanic: boom [recovered]\nFAIL\tm/a\t0.002s\n", "go test :0 TestA", false},
		{"--- FAIL: TestA (0.00s)\nFAIL\tm/a\t0.002s\nFAIL\tm/b [build failed]\n", "go test :0 TestA", false},
		{"a.py:2: error: Name \"y\" is not defined  [name-defined]\na.py:2: note: See\nFound 1 error in 1 file (checked 2 source files)\n", "mypy a.py:2 name-defined", true},
		{"b.py:1:7: error: Invalid syntax  [syntax]\nFound 1 error in 1 file (errors prevented further checking)\n", "mypy b.py:1 syntax", false},
		{"a.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.\n", "ruff a.py:1 F401", true},
		{"F821 Undefined name `y`\n --> a.py:2:7\n  |\n2 | print(y)\n  |       ^\n\nFound 1 error.\n", "ruff a.py:2 F821", true},
		{"error[unresolved-attribute]: No attribute `title`\n  --> a.py:37:32\n   |\n\nb.py:1:2: warning[deprecated] It is old\nFound 2 diagnostics\n", "ty a.py:37 unresolved-attribute; ty b.py:1 deprecated", true},
		{"=== short test summary info ===\nFAILED t/test_a.py::T::test_x[a - b] - assert 1 == 2\n=== 1 failed, 2 passed in 0.01s ===\n", "pytest t/test_a.py:0 T::test_x[a - b]", true},
		{"=== short test summary info ===\nERROR t/test_a.py\n!!! Interrupted: 1 error during collection !!!\n1 error in 0.05s\n", "pytest t/test_a.py:0 ", false},
	} {
		report := Read(diagnostic.Lines(c.output))
		var got []string
		for _, d := range report.Failures {
			got = append(got, fmt.Sprintf("%s %s:%d %s", d.Tool, d.File, d.Line, d.Code+d.Test))
		}
		if strings.Join(got, "; ") != c.want || report.Complete != c.complete {
			t.Errorf("%q gave %q (complete: %t), want %q (%t)", c.output, got, report.Complete, c.want, c.complete)
		}
	}
}
