package e2e_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

const (
	faultyJob = "exports.run = (items) => {\n  return itms.length;\n};\n"
	// The loop outlives each failure, so it goes on running the old code after a fix.
	loop = `const { run } = require("./job.js");
setInterval(() => {
  try { console.log("ran", run([])); } catch (error) { error.stack = error.stack.replace("\n", " for " + process.env.VENDOR_SECRET + "\n"); console.error(error.stack); }
}, 50);`
	jobCheck  = `node -e "require('./job.js').run([])"`
	appSecret = "only-the-app-knows-this"
)

var jobFix = Block("", "  return itms.length;", "  return items.length;")

// slack records what is posted to a webhook.
func slack(p *Project) (posted func() string) {
	var mu sync.Mutex
	var all strings.Builder
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		_, _ = io.Copy(&all, r.Body)
	}))
	p.T.Cleanup(server.Close)
	p.Run(0, "config", "set", "notify.slack", server.URL+"/hook")
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return all.String()
	}
}

func underPM2(t *testing.T, repair string, sources files) (*Project, *testenv.Daemon) {
	p := New(t, sources)
	p.Save(configFile, `{"probes": [], "repair": {"settle": "0s", `+repair+`}}`)
	daemon := testenv.PM2(t)
	p.Env = append(p.Env, daemon.Env...)
	p.Save("apps.json", `{"apps": [{"name": "worker", "script": "main.js", "env": {"VENDOR_SECRET": "`+appSecret+`"}}]}`)
	daemon.Run(p.Dir, "start", "apps.json")
	return p, daemon
}

func verifying(command string) string {
	return `"verify": "` + strings.ReplaceAll(command, `"`, `\"`) + `"`
}

func TestLoopingFailureIsOneTaskAndThenARestart(t *testing.T) {
	t.Parallel()
	p, daemon := underPM2(t, verifying(jobCheck), files{"job.js": faultyJob, "main.js": loop})
	posted := slack(p)
	p.Model.Say(jobFix)
	server := p.Serve()
	term := p.Terminal()
	fix := p.AwaitTask(task.Waiting)
	screen := term.Await("ReferenceError", "MASKED_", "y approve")
	Ended(t, p.Tasks(0, "history"), task.Waiting)

	Ended(t, p.Tasks(0, "approve", fix.ID.String()), task.Applied)
	restart := p.AwaitTask(task.Waiting)
	if Contains(t, restart.Message, "worker runs older code"); restart.Parent != fix.ID {
		t.Fatalf("the restart follows %q", restart.Parent)
	}
	p.Run(0, "approve", restart.ID.String())
	testenv.Eventually(t, "the app to work", func() bool { return strings.Contains(daemon.Run(p.Dir, "logs", "--nostream", "--out"), "ran 0") })
	p.Run(0, "fix", "--yes").Says("nothing to fix")
	Ended(t, p.Tasks(0, "history"), task.Applied, task.Applied)

	testenv.Eventually(t, "the notification", func() bool { return strings.Contains(posted(), "job.js needs a decision") })
	seen := []string{screen, posted(), server.Stderr(), p.Model.Requests()[0].Body, p.Run(0, "show", fix.ID.String()).Stdout()}
	state, _ := filepath.Glob(filepath.Join(p.State, "*", "state.db*"))
	for _, file := range state {
		content, _ := os.ReadFile(file)
		seen = append(seen, string(content))
	}
	if i := slices.IndexFunc(seen, func(text string) bool { return strings.Contains(text, appSecret) }); i >= 0 {
		t.Fatalf("the secret is in place %d: %.2000s", i, seen[i])
	}
}

func TestFixThatDoesNotHoldAfterItsRestartIsUndone(t *testing.T) {
	t.Parallel()
	p, _ := underPM2(t, `"auto": true, "restart": true, "verify": "true"`, files{"job.js": faultyJob, "main.js": loop})
	posted := slack(p)
	p.Model.Say(Block("", "  return itms.length;", "  return itms.length + 0;"))
	p.Serve()
	if fix := p.AwaitTask(task.Undone); !slices.Contains(fix.Labels, task.Unproven) {
		t.Fatalf("its labels are %v", fix.Labels)
	}
	p.Holds("job.js", faultyJob)
	testenv.Eventually(t, "the notification", func() bool { return strings.Contains(posted(), "was undone") })
}

func TestRefusedConnectionGivesNoEditAndIsShownBesideItsProbe(t *testing.T) {
	t.Parallel()
	port := closedPort(t)
	p, _ := underPM2(t, `"auto": true, "verify": "true"`, files{"main.js": `setInterval(() => require("net").connect(` + port + `, "127.0.0.1").on("error", console.error), 100);`})
	p.Run(0, "config", "set", "probes", `[{"name": "billing", "kind": "http", "url": "http://127.0.0.1:`+port+`"}]`)
	before := p.Snapshot()
	term := p.Terminal()
	testenv.Eventually(t, "the probe beside the failure", func() bool { return strings.Count(term.Await("outage"), "billing") >= 2 })
	p.Run(1, "fix", "--yes").Says("skipped", "connection refused")
	p.Unchanged(before)
}

func loggedFailure(t *testing.T, repair string) *Project {
	p := New(t, files{"job.js": faultyJob, configFile: `{"repair": {"logs": ["logs/*.log"]` + repair + `}}`, "logs/app.log": ""})
	p.StartProgram("sh", "-c", jobCheck+" 2>> logs/app.log").Wait(1)
	return p
}

func TestFailureInANamedLogIsFixedOnce(t *testing.T) {
	t.Parallel()
	p := unrehearsed(loggedFailure(t, ", "+verifying(jobCheck)))
	if found := findings(p); len(found) != 1 || found[0].Kind != task.Log || found[0].File != "job.js" || found[0].Line != 2 {
		t.Fatalf("found %+v", found)
	}
	p.Model.Say(Block("", "  return itms.length;", "  return itmz.length;"), jobFix)
	p.Run(0, "fix", "--yes").Says("applied job.js after 2 attempts")
	p.Run(0, "check")
}

func TestErrorOlderThanItsFileIsNoFinding(t *testing.T) {
	t.Parallel()
	p := loggedFailure(t, "")
	log, _ := os.Stat(filepath.Join(p.Dir, "logs/app.log"))
	later := log.ModTime().Add(1e9)
	must(t, os.Chtimes(filepath.Join(p.Dir, "job.js"), later, later))
	p.Run(0, "fix", "--yes").Says("nothing to fix")
}

func TestLogFixWithNothingToVerifyItWaitsForAPerson(t *testing.T) {
	t.Parallel()
	p := loggedFailure(t, "")
	p.Model.Say(jobFix)
	tasks := p.Tasks(1, "fix", "--yes")
	Ended(t, tasks, task.Waiting)
	p.Holds("job.js", faultyJob)
	p.Run(0, "approve", tasks[0].ID.String()).Says("unverified")
}

func TestFailedNotificationIsShownAndBlocksNothing(t *testing.T) {
	t.Parallel()
	p := New(t, files{"a.js": slip, configFile: `{"notify": {"slack": "http://127.0.0.1:` + closedPort(t) + `/T000/hook-secret"}}`})
	if run := p.Run(0, "fix", "--yes").Says("applied a.js", "note: notify"); strings.Contains(run.Stderr(), "hook-secret") {
		t.Fatal(run.Stderr())
	}
}

func TestIncidentAndRecoveryAreEachToldOnce(t *testing.T) {
	t.Parallel()
	p := New(t, files{configFile: `{"probes": [{"name": "flag", "kind": "command", "command": "test -e \"$HOME/released\"", "every": "50ms"}]}`})
	p.Run(1, "probes").Says("down", "flag")
	posted := slack(p)
	p.Serve()
	testenv.Eventually(t, "the incident", func() bool { return strings.Count(posted(), `"text"`) == 1 })
	release(p)
	testenv.Eventually(t, "the recovery", func() bool { return strings.Count(posted(), `"text"`) == 2 })
	p.Run(0, "probes", "--json").Says(`"state": "ok"`)
}

func TestInitWritesAConfigThatDoctorCanRead(t *testing.T) {
	t.Parallel()
	p := New(t, files{"package.json": `{"scripts": {"test": "node --test"}}`})
	p.Run(0, "init").Says("wrote " + configFile)
	written := p.Snapshot()
	p.Run(1, "init").Says("already")
	p.Run(0, "doctor").Says("model")
	p.Unchanged(written)
}
