package analysis

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/toolchain"
)

// Each linter is set up alike: let for a constant is an error with a safe fix, == an error
// with an unsafe one or none, and debugger a warning.
func TestJavaScriptLinters(t *testing.T) {
	const rules = `{"prefer-const": "error", "eqeqeq": "error", "no-debugger": "warn"}`
	for _, linter := range []struct {
		name, config, settings, constant, equality string
	}{
		{"eslint", "eslint.config.mjs", `console.log("loaded"); export default [{ignores: ["src/made/"]}, {rules: ` + rules + `}]`, "1:31 prefer-const", "4:20 eqeqeq"},
		{"eslint", ".eslintrc.json", `{"root": true, "parserOptions": {"ecmaVersion": 2022, "sourceType": "module"}, "ignorePatterns": ["src/made/"], "rules": ` + rules + `}`, "1:31 prefer-const", "4:20 eqeqeq"},
		{"oxlint", ".oxlintrc.json", `{"ignorePatterns": ["src/made/"], "rules": ` + rules + `}`, "1:31 eslint(prefer-const)", "4:20 eslint(eqeqeq)"},
		{"biome", "biome.json", `{"files": {"includes": ["**", "!src/made"]}, "linter": {"rules": {"style": {"useConst": "error"}, "suspicious": {"noDebugger": "warn"}}}}`,
			"1:27 lint/style/useConst", "4:20 lint/suspicious/noDoubleEquals"},
	} {
		t.Run(linter.config, func(t *testing.T) {
			const source = "export const é = \"😀\"; let a = 1;\nlet b = 2;\ndebugger;\nexport const c = a == b;\n"
			c := startLinter(t, linter.name, map[string]string{
				"web/" + linter.config: linter.settings, "web/src/a.js": source, "web/src/made/a.js": source, "web/src/bad.js": "let = = ;",
			})
			want := []string{"web/src/a.js:" + linter.constant, "web/src/a.js:2:", "web/src/a.js:" + linter.equality}
			found := c.want("web/src/a.js web/src/made/a.js web/src/bad.js web/src/gone.js", nil, want...)
			c.want("web/src/made/a.js", nil)
			c.wantFix(found[0], nil, true, strings.Replace(source, "let a", "const a", 1))
			if linter.name != "oxlint" {
				c.wantFix(found[2], nil, false, strings.Replace(source, "==", "===", 1))
			}

			unsaved := Buffers{"web/src/a.js": []byte("export {};\n"), "web/new/b.js": []byte("\ufefflet a = 1;\r\nexport { a };\r\n"), "web/src/made/a.js": []byte(source)}
			found = c.want("web/src/a.js web/new/b.js web/src/made/a.js", unsaved, "web/new/b.js:1:")
			c.wantFix(found[0], unsaved, true, "\ufeffconst a = 1;\r\nexport { a };\r\n")
			c.want("web/src/a.js", nil, want...)

			startLinter(t, linter.name, map[string]string{linter.config: "{{", "a.js": ""}).wantNoVerdict("a.js", "")
		})
	}
}

func TestESLintsTypedRulesSeeOtherFilesChange(t *testing.T) {
	const promise, plain = "export async function f() {}\n", "export       function f() {}\n"
	for _, option := range []string{"project", "projectService"} {
		t.Run(option, func(t *testing.T) {
			t.Setenv("CI", "true")
			c := startLinter(t, "eslint", map[string]string{
				"eslint.config.mjs": `import ts from "typescript-eslint"; export default [{...ts.configs.base, files: ["*.ts"]},
					{files: ["*.ts"], languageOptions: {parserOptions: {` + option + `: true}}, rules: {"@typescript-eslint/no-floating-promises": "error"}}]`,
				"tsconfig.json": `{"compilerOptions": {"types": [], "lib": ["es2015"]}}`, "a.ts": "import { f } from './f';\nf();\n", "f.ts": plain,
			})
			const floating = "a.ts:2:1 @typescript-eslint/no-floating-promises"
			c.want("a.ts f.ts", nil)
			c.save("f.ts", promise)
			c.want("a.ts", nil, floating)
			c.want("a.ts", Buffers{"f.ts": []byte(plain)})
			c.want("a.ts", nil, floating)
			if _, err := c.Diagnose(t.Context(), []string{"a.ts"}, Buffers{"f.ts": nil}); !errors.Is(err, ErrNoBuffers) {
				t.Errorf("a deleted buffer gave %v", err)
			}
			if err := os.Remove(filepath.Join(c.root, "f.ts")); err != nil {
				t.Fatal(err)
			}
			c.Changed([]string{"f.ts"})
			c.want("a.ts", nil)
		})
	}
}

func TestESLintOutlivesAHangAndACrash(t *testing.T) {
	c := startLinter(t, "eslint", map[string]string{"hang.js": "while (1);", "crash.js": "throw 1;", "a.js": "debugger;",
		"eslint.config.mjs": `const r = {create: () => ({WhileStatement() { for (;;); }, ThrowStatement() { process.exit(0); }})};
			export default [{plugins: {p: {rules: {r}}}, rules: {"p/r": 2, "no-debugger": 2}}]`,
	})
	c.wantNoVerdict("crash.js", "it stopped")
	c.want("a.js", nil, "a.js:1:1 no-debugger")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := c.Diagnose(ctx, []string{"hang.js"}, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a hang gave %v", err)
	}
	c.want("a.js", nil, "a.js:1:1 no-debugger")
}

func TestRuff(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(testenv.Tool(t, "ruff"))+":"+os.Getenv("PATH"))
	const source = "\ufeffx = \"é😀\"; import os\nprint(x == None)\n"
	c := startLinter(t, "ruff", map[string]string{
		"pyproject.toml": "[tool.ruff]\nfix = true\nexclude = ['made']\nlint.select = ['F', 'E711']\n", "a.py": source, "made/a.py": source, "bad.py": "def f(:\n",
	})
	found := c.want("a.py made/a.py bad.py", nil, "a.py:1:25 F401: `os` imported but unused", "a.py:2:12 E711")
	c.wantFix(found[0], nil, true, strings.Replace(source, "import os", "", 1))
	c.wantFix(found[1], nil, false, strings.Replace(source, "==", "is", 1))
	c.want("a.py new.py made/a.py", Buffers{"a.py": {}, "new.py": []byte("print(y)\n"), "made/a.py": []byte(source)}, "new.py:1:7 F821")
	c.save("pyproject.toml", "[tool.ruff]\nnonsense = 1\n")
	c.wantNoVerdict("a.py", "nonsense")
}

func TestMypyIsNeverStale(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const good, bad = "def one() -> int: ...\n", "def eno() -> int: ...\n" // of one size, which mypy's cache takes for no change
	p := projectWith(t, map[string]string{"mypy.ini": "[mypy]\npretty = True\njunit_xml = j.xml\ndisable_error_code = empty-body\n", "lib.py": good, "a.py": "from lib import one\n"})
	c := startOn(t, p, toolchain.Tool{Dir: ".", Extensions: []string{".py"}, Scope: toolchain.Whole, Protocol: "mypy", Args: []string{testenv.Tool(t, "mypy"), "."}})
	const lost = `a.py:1:1 attr-defined: Module "lib" has no attribute "one"`
	c.want("", nil)
	c.want("", Buffers{"lib.py": []byte(bad)}, lost)
	c.want("", Buffers{"lib.py": []byte(good)})
	c.want("", nil)
	saved, _ := os.Stat(filepath.Join(c.root, "lib.py"))
	c.save("lib.py", bad)
	if err := os.Chtimes(filepath.Join(c.root, "lib.py"), saved.ModTime(), saved.ModTime()); err != nil {
		t.Fatal(err)
	}
	c.want("", nil, lost)
	c.want("", nil, lost)
	c.want("", Buffers{"a.py": []byte("\nx: int = ''\n")}, "a.py:2:10 assignment")
	if _, err := c.Diagnose(t.Context(), nil, Buffers{"new.py": {}}); !errors.Is(err, ErrNoBuffers) {
		t.Errorf("a new file gave %v", err)
	}
	c.save("a.py", "def f(:\n")
	c.wantNoVerdict("", "a.py")
}
