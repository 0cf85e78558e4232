package setup

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
)

// project is a folder on a machine with no model server, no PM2 and no settings.
func project(t *testing.T, content map[string]string) string {
	for _, name := range []string{"XDG_CONFIG_HOME", "MECHANIC_STATE_DIR", "PM2_HOME", "HOME", "GH_CONFIG_DIR"} {
		t.Setenv(name, t.TempDir())
	}
	for _, name := range []string{"LLM_MODEL", "LLM_API_KEY", "GITHUB_TOKEN", "GH_TOKEN", "DATABASE_URL", "SLACK_WEBHOOK", "DISPLAY", "WAYLAND_DISPLAY"} {
		t.Setenv(name, "")
	}
	t.Setenv("LLM_ENDPOINT", testenv.FreeAddress(t))
	t.Setenv("MECHANIC_TRUST", "1")
	root, _ := filepath.EvalSymlinks(t.TempDir())
	testenv.Write(t, root, content)
	return root
}

func load(t *testing.T, root string) *config.Config {
	t.Helper()
	cfg, err := config.Load(root)
	if err != nil {
		t.Fatalf("%v\n%s", err, testenv.Read(t, root, config.FileName))
	}
	return cfg
}

// drafted returns the config as Init wrote it, and with every example switched on.
func drafted(t *testing.T, root string) (found string, written, uncommented *config.Config) {
	t.Helper()
	lines, err := Init(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	text := testenv.Read(t, root, config.FileName)
	if t.Logf("%s", text); strings.Contains(text, "sample-secret") {
		t.Error("the config holds a secret")
	}
	t.Setenv("LLM_ENDPOINT", "")
	written = load(t, root)
	testenv.Write(t, root, map[string]string{config.FileName: regexp.MustCompile(`(?m)^ *// +(["{}])`).ReplaceAllString(text, "$1")})
	return strings.Join(lines, "\n"), written, load(t, root)
}

func TestInitInAMonorepo(t *testing.T) {
	root := project(t, map[string]string{
		"package.json": "\uFEFF" + `{"workspaces": {"packages": ["apps/*", "apps/extra/*", "!old"]},
			"scripts": {"test": "KEY=sample-secret-1 vitest run", "typecheck": "tsc"}}`,
		"yarn.lock":                    "",
		".env":                         "DATABASE_URL=postgres://u:sample-secret-2@db.invalid/app",
		"db/person.json":               `{"$schema": "https://json-schema.org/draft/2020-12/schema"}`,
		"db/a \"b\"\nc 100%d.prisma":   "model A {}",
		"apps/api/spec.yaml":           "openapi: 3.1.0\r\n",
		"apps/api/routes.js":           `require("../../db/person.json")`,
		"apps/api/routes.test.js":      `require("../../db/person.json")`,
		"apps/web/query.graphql":       "query { a }",
		"apps/web/types.graphql":       "type A { a: Int }",
		"tsconfig.json":                `{"$schema": "https://json.schemastore.org/tsconfig"}`,
		"testdata/other.proto":         "",
		"node_modules/dep/schema.json": "{}",
		"logs/api.log":                 "",
		"ecosystem.config.js": `require("fs").writeFileSync("ran", "")
			module.exports = {apps: [{name: 'api', script: 'a.js', env: {DB_NAME: 'x', KEY: 'sample-secret-3'}},
			// {name: 'retired', script: 'b.js'},
			{"name": "worker", script: 'c.js'}]}`,
	})
	server := llmtest.New(t, llmtest.Options{})
	t.Setenv("LLM_ENDPOINT", strings.Replace(server.URL, "://", "://u:sample-secret-4@", 1))

	found, cfg, all := drafted(t, root)
	want := "Prisma contract: db/a \"b\"\nc 100%d.prisma" + `
JSON Schema contract: db/person.json
OpenAPI contract: apps/api/spec.yaml
GraphQL contract: apps/web/types.graphql
workspaces: apps/*, apps/extra/*, !old
scripts: yarn run typecheck, yarn run test
PM2 ecosystem files: ecosystem.config.js
PM2 apps: api, worker
logs: logs/*.log
model server: ` + server.URL + ", " + llmtest.Model
	if found != want {
		t.Errorf("found:\n%s", found)
	}
	if len(cfg.Nodes) != 0 || cfg.Model.Endpoint.Value != server.URL || cfg.Model.Name != llmtest.Model || cfg.Repair.Verify != "yarn run test" ||
		len(cfg.Probes) != 4 || !slices.Equal(cfg.Probes[1].Apps, []string{"api", "worker"}) || exists(filepath.Join(root, "ran")) {
		t.Errorf("got %+v", cfg)
	}
	if len(all.Nodes) != 4 || !slices.Equal(all.Nodes[1].Owns, []string{"apps/api/routes.js"}) || !slices.Equal(all.Repair.Roots, []string{"apps"}) {
		t.Errorf("uncommented, got %+v", all)
	}
}

func TestInitWithLittleToGoOn(t *testing.T) {
	for name, content := range map[string]map[string]string{
		"empty":           nil,
		"broken manifest": {"package.json": "{", "pnpm-workspace.yaml": ": ["},
		"npm init":        {"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`},
	} {
		if found, cfg, _ := drafted(t, project(t, content)); found != "" || cfg.Repair.Verify != "" || cfg.Model.Endpoint.Raw != "" {
			t.Errorf("%s: found %q and wrote %+v", name, found, cfg)
		}
	}
}

func TestInitTakesThisProjectsApps(t *testing.T) {
	root := project(t, map[string]string{"app.sh": "exec sleep 600", "pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n"})
	daemon := testenv.PM2(t)
	daemon.Setenv()
	elsewhere := t.TempDir()
	testenv.Write(t, elsewhere, map[string]string{"app.sh": "exec sleep 600"})
	daemon.Run(root, "start", "app.sh", "--name", "ours")
	daemon.Run(elsewhere, "start", "app.sh", "--name", "theirs")
	found, cfg, _ := drafted(t, root)
	if found != "workspaces: packages/*\nPM2 apps: ours" {
		t.Errorf("found %q", found)
	}
	if got := examinePM2(t.Context(), cfg)[0]; got.State != OK || !strings.Contains(got.Detail, "1 of 2") {
		t.Errorf("got %+v", got)
	}
}

func TestInitOverwritesNothing(t *testing.T) {
	root := project(t, map[string]string{config.FileName: "half-written"})
	if _, err := Init(t.Context(), root); !errors.Is(err, ErrExists) {
		t.Errorf("got %v", err)
	}
	// One that appears while Init is looking round.
	if err := create(filepath.Join(root, config.FileName), []byte("{}")); !errors.Is(err, ErrExists) || testenv.Read(t, root, config.FileName) != "half-written" {
		t.Errorf("got %v", err)
	}
	root = project(t, nil)
	if err := os.Symlink("target", filepath.Join(root, config.FileName)); err != nil {
		t.Fatal(err)
	}
	if _, err := Init(t.Context(), root); !errors.Is(err, ErrExists) || exists(filepath.Join(root, "target")) {
		t.Errorf("through a link, got %v", err)
	}
}

func TestInitSwitchesOnAGeneratorsNode(t *testing.T) {
	root := project(t, map[string]string{
		"go.mod":            "module shop\n",
		"package.json":      `{"scripts": {"test": "playwright test", "api": "openapi-typescript api.yaml -o api.d.ts"}}`,
		"api.yaml":          "openapi: 3.1.0\n",
		"page.js":           `import "./api"`,
		"Makefile":          "pb:\n\tprotoc --go_out=gen proto/user.proto\n",
		"proto/user.proto":  "",
		"gen/user.pb.go":    "// Code generated by protoc-gen-go. DO NOT EDIT.\n",
		"100% \"ours\".go":  `import "shop/gen"`,
		"db/schema.sql":     "",
		"db/schema.sql.go":  "// Code generated from schema.sql. DO NOT EDIT.\n",
		"db/load_schema.go": "// Reads schema.sql.\n",
	})
	found, cfg, all := drafted(t, root)
	if want := "protoc: proto/user.proto\nopenapi-typescript: api.yaml\nSQL contract: db/schema.sql\nscripts: npm run test"; found != want {
		t.Errorf("found:\n%s", found)
	}
	if len(cfg.Nodes) != 1 || cfg.Nodes[0].Generate != "make pb" || !slices.Equal(cfg.Nodes[0].Owns, []string{`100% "ours".go`}) || cfg.Repair.Verify != "" {
		t.Errorf("got %+v", cfg)
	}
	if len(all.Nodes) != 3 || !slices.Equal(all.Nodes[2].Owns, []string{"db/load_schema.go"}) || !strings.HasPrefix(all.Nodes[2].Verify, "go test") {
		t.Errorf("uncommented, got %+v", all.Nodes)
	}
}
