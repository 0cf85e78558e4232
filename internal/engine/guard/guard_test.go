package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/text/diff"
)

func guardOf(t *testing.T) *Guard {
	cfg := config.Default()
	cfg.Root, _ = filepath.EvalSymlinks(t.TempDir())
	cfg.Protected, cfg.Nodes = []string{"core.js"}, []config.Node{{Consumes: config.Paths{"schema.json"}}}
	testenv.Write(t, cfg.Root, map[string]string{".env": "", "a.test.js": "", "package.json": `{"dependencies": {"axios": "1"}}`})
	for link, target := range map[string]string{"innocent.js": ".env", "away": t.TempDir()} {
		if err := os.Symlink(target, filepath.Join(cfg.Root, link)); err != nil {
			t.Fatal(err)
		}
	}
	g, err := New(cfg, syntax.Verdict)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func refuses(t *testing.T, name string, err error, why string) {
	t.Helper()
	if (err == nil) != (why == "") || err != nil && !strings.Contains(err.Error(), why) {
		t.Errorf("%s: got %v, want %q", name, err, why)
	}
}

func TestPaths(t *testing.T) {
	g := guardOf(t)
	for path, why := range map[string]string{
		"src/a.js": "", "new.test.js": "", "src/secret.js": "", "src/keys.ts": "",
		"jobs/Core.JS": "protected", "app/.env.local": "secrets", "innocent.js": "secrets", "tls/server.key": "secrets", "config/secrets.yaml": "secrets",
		"yarn.lock": "lock file", "app/package-lock.json": "lock file", ".git/config": "git's", ".github/workflows/ci.yml": "workflow",
		"contracts.config.json": "own config", "schema.json": "contract", "a.test.js": "existing test", "tsconfig.json": "checks", "vitest.config.ts": "checks",
		"../a.js": "outside", "/etc/hosts": "outside", "away/a.js": "outside", "node_modules/x/index.js": "installed",
	} {
		refuses(t, path, g.Path(Rules{Editable: []string{path}}, path), why)
	}
	refuses(t, "not listed", g.Path(Rules{}, "src/a.js"), "may edit")
	refuses(t, "about a test", g.Forbids("a.test.js", []string{"a.test.js"}), "")
	refuses(t, "about a secret", g.Forbids(".env", []string{".env"}), "secrets")
}

func TestOtherProjectsProtectTheirFiles(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("MECHANIC_STATE_DIR", t.TempDir())
	top := t.TempDir()
	testenv.Write(t, top, map[string]string{
		config.FileName:                    `{"protected": ["*.js"]}`,
		"repo/.git/HEAD":                   "",
		"repo/" + config.FileName:          `{"protected": ["/app/outer.js"]}`,
		"repo/app/pkg/" + config.FileName:  `{"extends": "base.json"}`,
		"repo/app/pkg/base.json":           `{"protected": ["/gen/"]}`,
		"repo/app/half/" + config.FileName: `{"protected": [`,
	})
	cfg := config.Default()
	cfg.Root, _ = filepath.EvalSymlinks(top + "/repo/app")
	g, err := New(cfg, syntax.Verdict)
	if err != nil {
		t.Fatal(err)
	}
	for path, why := range map[string]string{
		"pkg/gen/a.js": "protected by pkg/", "outer.js": "protected by", "half/a.js": "cannot be read", "gen/a.js": "", "pkg/a.js": "",
	} {
		refuses(t, path, g.Forbids(path, nil), why)
	}
}

func TestWhatIsAtHandIsNoNewDependency(t *testing.T) {
	g := guardOf(t)
	testenv.Write(t, g.root, map[string]string{
		"go.work": "use ./lib\n", "lib/go.mod": "module example.com/lib\n", "svc/go.mod": "module example.com/svc\n\nrequire example.com/dep v1.0.0\n",
		"requirements.txt": "typing-extensions>=4\nrequests-mock\n", "src/shop/db.py": "import yaml\n",
		"web/package.json":  `{"name": "web"}`,
		"web/tsconfig.json": `{"compilerOptions": {"baseUrl": "src", "paths": {"@app/*": ["*"], "*": ["*"]},},}`, "web/src/utils.ts": "",
	})
	for _, c := range []struct{ file, atHand, foreign string }{
		{"svc/cmd/a.go", "net/http example.com/svc/db example.com/dep/x example.com/lib", "example.com/svcs example.com/other"},
		{"tools/a.py", "socket os.path __future__ .sibling shop.db typing_extensions yaml", "requests numpy"},
		{"web/src/a.ts", "fs/promises inspector node:test ../a @app/db utils web/a axios $lib/a", "left-pad @apple/a npm:left-pad"},
	} {
		for names, want := range map[string]bool{c.atHand: true, c.foreign: false} {
			for name := range strings.FieldsSeq(names) {
				if g.available(t.Context(), diff.File{Path: c.file}, name) != want {
					t.Errorf("%s in %s: want %t", name, c.file, want)
				}
			}
		}
	}
}

func TestAnEditMayNotEscapeItsParser(t *testing.T) {
	g := guardOf(t)
	const helm = "a: 1\n{{- if .b }}\nb: 2\n{{- end }}\n"
	for _, c := range []struct{ path, before, after, why, parses string }{
		{"a.js", "f(a * * 2)", "import type {N} from 'n';\nf(a * * 2)", "no longer be checked", ""},
		{"a.json", "[1]", "[{{ a }}]", "no longer be checked", ""},
		{"run", "#!/bin/sh\nif", "echo\nif then", "no longer be checked", ""},
		{"a.js", "f(", "f()", "", "passed"},
		{"a.yaml", helm, helm + "c: 3\n", "", "skipped"},
		{"a.yaml", helm + "<<<<<<< HEAD\n", helm, "", "skipped"},
		{"a.vue", "<a>", "<b>", "", "skipped"},
		{"a.vue", "<script>f()</script>", "<p></p>\n<script>f(</script>", "would not parse: line 2", ""},
		{"a.vue", "<script>f(</script>", "<!-- <script>f(</script> -->", "no longer be checked", ""},
		{"a.vue", "<script>f(</script>", "<script>f()</script>", "", "passed"},
		{"a.txt", "a", "b", "", ""},
	} {
		change := []diff.File{{Path: c.path, Before: []byte(c.before), After: []byte(c.after)}}
		refuses(t, c.after, g.Check(t.Context(), Rules{Editable: []string{c.path}}, change, true), c.why)
		status := ""
		for _, check := range g.Parses(change) {
			status += string(check.Status)
		}
		if c.why == "" && status != c.parses {
			t.Errorf("%s: parses is %q, want %q", c.path, status, c.parses)
		}
	}
}

func TestContent(t *testing.T) {
	g := guardOf(t)
	const rest = "export function b() {\n  return compute(1) + compute(2);\n}\n"
	const first = "export function a() {\n  return 1;\n}\n"
	for after, why := range map[string]string{
		first + rest + "// the same as before, for old callers\n":                                    "",
		"import fs from 'fs';\nimport axios from 'axios';\nimport c from './c.js';\n" + first + rest: "",
		"\n":                          "empty",
		first + "b(":                  "not parse",
		"a();\n":                      "80%",
		first + "// b is unchanged\n": "placeholder",
		first + rest + "// ... rest of the code\n":     "placeholder",
		first + rest[len("export "):]:                  `lose its export "b"`,
		"import pad from 'left-pad';\n" + first + rest: "new dependency",
		first + rest + "try { a(); } catch {}\n":       "empty catch",
	} {
		change := []diff.File{{Path: "a.js", Before: []byte(first + rest), After: []byte(after)}}
		refuses(t, after, g.Check(t.Context(), Rules{Editable: []string{"a.js"}, Conservative: true}, change, false), why)
	}
}
