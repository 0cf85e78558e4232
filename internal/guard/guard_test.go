package guard

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/edit"
	"mechanic/internal/syntax"
	"mechanic/internal/testenv"
)

func guardOf(t *testing.T) *Guard {
	cfg := config.Default()
	cfg.Root, _ = filepath.EvalSymlinks(t.TempDir())
	cfg.Protected, cfg.Nodes = []string{"core.js"}, []config.Node{{Consumes: "schema.json"}}
	testenv.Write(t, cfg.Root, map[string]string{".env": "", "a.test.js": "", "package.json": `{"dependencies": {"axios": "1"}}`})
	for link, target := range map[string]string{"innocent.js": ".env", "away": t.TempDir()} {
		if err := os.Symlink(target, filepath.Join(cfg.Root, link)); err != nil {
			t.Fatal(err)
		}
	}
	g, err := New(cfg, func(_ context.Context, path string, content []byte) *syntax.Problem {
		return syntax.Parse(path, content)
	})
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
		change := []edit.File{{Path: "a.js", Before: []byte(first + rest), After: []byte(after)}}
		refuses(t, after, g.Check(t.Context(), Rules{Editable: []string{"a.js"}, Conservative: true}, change, false), why)
	}
}
