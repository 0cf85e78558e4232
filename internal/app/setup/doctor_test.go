package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
)

// diagnose checks that the report has a line starting with each of want, and returns it.
func diagnose(t *testing.T, root string, want ...string) string {
	t.Helper()
	report := "\n"
	for _, it := range Doctor(t.Context(), load(t, root)) {
		report += fmt.Sprintf("%s %s: %s → %s\n", it.State, it.Name, it.Detail, it.Fix)
		if (it.State == OK) != (it.Fix == "") {
			t.Errorf("problems, and only they, have a fix: %+v", it)
		}
	}
	t.Log(report)
	for _, line := range want {
		if !strings.Contains(report, "\n"+line) {
			t.Errorf("no line starts %q", line)
		}
	}
	return report
}

func TestDoctorOnASoundProject(t *testing.T) {
	root := project(t, map[string]string{
		config.FileName: `{
			"nodes": [{"id": "api", "consumes": "schema.json", "owns": ["src/*.js"], "verify": "touch ran", "producer": "touch ran", "produces": "out.json"}],
			"repair": {"verify": "touch ran", "logs": ["*.log"]},
			"probes": [{"name": "flag", "kind": "command", "command": "touch ran"}],
			"reviewers": [{"name": "local", "command": ["touch", "ran"]}],
			"notify": {"slack": "http://` + testenv.FreeAddress(t) + `/hook"}}`,
		"schema.json": "\uFEFF{}", "src/a.js": "", "app.log": "",
	})
	t.Chdir(root)
	t.Setenv("LLM_ENDPOINT", llmtest.New(t, llmtest.Options{}).URL)
	report := diagnose(t, root, "ok git", "ok node", "ok model: "+llmtest.Model, "ok reviewers[0]", "ok node api", "ok logs", "ok state", "ok notifications",
		"ok sandbox: tried", "ok writes: tried", "ok watcher: tried")
	if state, _ := os.ReadDir(config.StateRoot()); strings.Contains(report, "\nmissing") || exists("ran") || len(state) > 0 {
		t.Errorf("want nothing missing, run or written; state is %v", state)
	}
}

func TestDoctorOnABrokenProject(t *testing.T) {
	root := project(t, map[string]string{
		config.FileName: `{
			"nodes": [
				{"id": "a", "consumes": "half.json", "owns": ["gone.js"], "verify": "vitest run", "producer": {"module": "make.js"}, "produces": "made.json"},
				{"id": "b", "consumes": "made.json", "owns": ["half.json"]}],
			"repair": {"roots": ["absent"], "logs": ["*.log"], "restart": true},
			"probes": [{"name": "neon", "kind": "postgres", "url": "${DATABASE_URL}"}],
			"notify": {"desktop": false, "slack": "${SLACK_WEBHOOK}"}}`,
		"half.json": "{\n\"a\": }",
	})
	t.Setenv("PATH", t.TempDir())
	if err := os.MkdirAll(config.StateDir(root), 0o700); err != nil || os.Chmod(config.StateDir(root), 0o755) != nil {
		t.Fatal(err)
	}
	diagnose(t, root,
		"warning git: not on PATH", "missing node: not on PATH", "missing model", "warning state: other users can read", "missing pm2", "missing repair",
		"missing node a: its contract does not parse: half.json:2", "missing node a: it owns gone.js",
		"missing node a: nodes[0].verify runs vitest", "missing node a: its producer make.js",
		"missing node b: its contract made.json is not there → run the producer of a", "warning node b: nothing checks",
		"warning logs", "warning DATABASE_URL: not set, which switches off probe neon", "warning SLACK_WEBHOOK", "warning notifications")
}

func TestDoctorSaysWhetherTheTestsCanStart(t *testing.T) {
	for script, want := range map[string]string{
		"node --test":    "ok: node:test",
		"mocha":          "warning: mocha is not installed",
		"make all check": "warning: the test command runs yarn, which is not on PATH",
	} {
		root := project(t, map[string]string{"yarn.lock": "", "node_modules/.bin/node": "", "package.json": `{"scripts": {"test": "` + script + `"}}`})
		t.Setenv("PATH", t.TempDir())
		if got := examineCheckers(t.Context(), load(t, root)); len(got) != 1 || fmt.Sprint(got[0].State, ": ", got[0].Detail) != want {
			t.Errorf("%s gave %+v, want %s", script, got, want)
		}
	}
}

func TestDoctorNamesTheCommandForItsOwnTools(t *testing.T) {
	cfg := load(t, project(t, map[string]string{config.FileName: `{"improve": {"enabled": true}}`}))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if got := examineOwnTools(t.Context(), cfg); len(got) != 1 || got[0].Fix != "run: mechanic tools install" {
		t.Errorf("without them: %+v", got)
	}
	testenv.UseTools(t)
	if got := examineOwnTools(t.Context(), cfg); len(got) != 1 || got[0].State != OK {
		t.Errorf("with them: %+v", got)
	}
}

func TestDoctorWithNoConfig(t *testing.T) {
	root := project(t, nil)
	server := llmtest.New(t, llmtest.Options{})
	t.Setenv("LLM_ENDPOINT", server.URL)
	t.Setenv("LLM_MODEL", "other")
	t.Setenv("MECHANIC_STATE_DIR", filepath.Join(root, "state"))
	diagnose(t, root, "warning config", "warning state", "missing model: Ollama at "+server.URL+" does not have other → run: ollama pull other")
}

func TestCommandsAreReadNotRun(t *testing.T) {
	root := project(t, map[string]string{"package.json": `{"scripts": {"check": "true"}}`, "plain.sh": "", "node_modules/.bin/sample-tool": ""})
	for line, want := range map[string]string{
		"":                             "",
		"CI=1 node --test api | cat":   "",
		"npm run check":                "",
		"cd api && ./check":            "",
		"PATH=bin:$PATH sample-tool":   "",
		"export PATH=bin; sample-tool": "",
		"command -v absent && absent":  "",
		`"$RUNNER" all`:                "",
		"node -v && node dist/built.js && ./built": "",
		"npm test":                       "the script test",
		"true && absent --all":           "absent, which is not on PATH",
		"sample-tool":                    "npx sample-tool",
		"./plain.sh":                     "not an executable file",
		"node scripts/check.js && false": "scripts/check.js, which is not there",
		"echo 'open":                     "verify:1:6",
	} {
		if got := examineCommand(root, "node", "verify", line); (got == nil) != (want == "") || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%s: got %v, want %q", line, got, want)
		}
	}
}

func TestDoctorOnBranchWork(t *testing.T) {
	root := project(t, map[string]string{config.FileName: `{"issues": {"triage": true}, "improve": {"enabled": true}}`})
	testenv.StandIn(t, "gh", "exit 1")
	diagnose(t, root, "missing remote: "+root+" has no git commit", "missing github: issues.repo is not set", "warning reviewers")
	testenv.Git(t, root, "init")
	testenv.Git(t, root, "commit", "--allow-empty", "-m", "Start")
	diagnose(t, root, "missing remote: there is no origin")
	testenv.Git(t, root, "remote", "add", "origin", "https://sample-secret@github.com/sample/app.git")
	diagnose(t, root, "ok remote", "ok sandbox", "missing github: no token")
	t.Setenv("GITHUB_TOKEN", "sample-secret-1")
	if report := diagnose(t, root, "ok github: there is a token to try on sample/app"); strings.Contains(report, "sample-secret") {
		t.Error("a secret is shown")
	}
	testenv.Write(t, root, map[string]string{config.FileName: `{"gates": {"sandbox": "off"}}`})
	diagnose(t, root, "warning sandbox: off")
}

func TestDoctorSeesThatPackagesAreNotInstalled(t *testing.T) {
	root := project(t, map[string]string{config.FileName: `{"repair": {"verify": "npm test"}}`, "package.json": `{"devDependencies": {"mocha": "10"}}`})
	diagnose(t, root, "missing packages")
}

func TestDoctorSeesAMistypedContractPath(t *testing.T) {
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{"s.json": `{"fields": {"a": 1}}`})
	node := config.Node{Consumes: config.Paths{"s.json"}, ContractPath: []string{"feilds"}}
	if items := examineContract(t.Context(), &config.Config{Root: root}, "node n", "nodes[0]", node); len(items) != 1 || items[0].Detail != "s.json has no feilds" {
		t.Errorf("got %+v", items)
	}
}

func TestDoctorTriesAnotherVolumeInTheProjectAndLeavesNothing(t *testing.T) {
	root := project(t, map[string]string{".gitignore": "*\n"})
	testenv.Git(t, root, "init")
	cfg, before := load(t, root), testenv.Fingerprint(t, root)
	t.Setenv("TMPDIR", "/dev")
	items := examineFiles(t.Context(), cfg)
	if len(items) != 2 || items[0].State != OK || items[1].State != OK || testenv.Fingerprint(t, root) != before {
		t.Errorf("got %+v, or the project changed", items)
	}
}

func TestDoctorTellsASetupsFaultFromARedBase(t *testing.T) {
	root := project(t, map[string]string{config.FileName: `{"gates": {"types": "true", "lint": "echo 'a.js:1:1: error: unused'; false", "test": "node -e 'require(\"dep\")'"}}`})
	testenv.Git(t, root, "init", "--quiet")
	testenv.Git(t, root, "add", ".")
	testenv.Git(t, root, "commit", "--quiet", "-m", "Start")
	report := func() (lines string) {
		for _, it := range examineGates(t.Context(), load(t, root)) {
			lines += fmt.Sprintf("%s %s: %s\n", it.State, it.Name, it.Detail)
		}
		return lines
	}
	if got := report(); !strings.Contains(got, "not tried yet") {
		t.Errorf("before any run it says %s", got)
	}
	if err := RunGates(t.Context(), load(t, root)); err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`^ok types gate: passed.*\nwarning lint gate: fails.*unused\nmissing tests gate: cannot run.*a module is not installed.*'dep'`)
	if got := report(); !want.MatchString(got) {
		t.Errorf("it says\n%s", got)
	}
}
