package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func distrust(p *Project) *Project {
	p.Env = append(p.Env, "MECHANIC_TRUST=")
	return p
}

const leaveMark = `touch "$HOME/ran"`

// ran reports whether leaveMark has run since it was last asked.
func ran(p *Project) bool { return os.Remove(filepath.Join(p.Home, "ran")) == nil }

func commandProbe(more string) string {
	return fmt.Sprintf(`{"notify": {"desktop": false}, "probes": [{"name": "mark", "kind": "command", "command": %q}%s]}`, leaveMark, more)
}

func TestACloneRunsAndSendsNothingUntilItIsTrusted(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer site.Close()
	p := distrust(New(t, files{configFile: commandProbe(`, {"name": "site", "kind": "http", "url": "` + site.URL + `/?k=${HOME}"}`)}))
	expect := func(trusted bool) {
		t.Helper()
		p.Run(0, "probes")
		if ran, sent := ran(p), requests.Swap(0) > 0; ran != trusted || sent != trusted {
			t.Fatalf("it ran: %v; it sent: %v; want %v", ran, sent, trusted)
		}
	}
	p.Run(0, "probes").Says("not trusted", "mechanic trust")
	expect(false) // having a past of its own makes no difference
	p.Run(0, "trust").Says(leaveMark, "${HOME} to "+site.URL)
	expect(true)
	p.Run(0, "trust", "--revoke")
	expect(false)
	p.Run(0, "repo", "add")
	expect(true)
}

func TestAnUntrustedServerRepairsByRuleAndRunsNothing(t *testing.T) {
	t.Parallel()
	p := distrust(stack(t, leaveMark, files{"slip.js": "f(1, 2);\n", "package.json": fmt.Sprintf(`{"scripts": {"test": %q}}`, leaveMark)}))
	p.Save("slip.js", "f(1, 2;\n")
	p.Save(configFile, fmt.Sprintf(`{"repair": {"verify": %q, "auto": true, "settle": "0"}, `, leaveMark)+p.Read(configFile)[1:])
	p.Serve()
	Contains(t, fmt.Sprint(p.AwaitTask(task.Applied).Labels), task.Unverified)
	p.Holds("slip.js", "f(1, 2);\n")
	p.Run(1, "improve", "--yes").Says("not trusted")
	if ran(p) {
		t.Fatal("a command ran")
	}

	p.Model.Say(addAge)
	p.Run(0, "trust")
	Contains(t, p.AwaitTask(task.Waiting).Node, "api")
}

func TestADetectedScriptNeedsTrustToo(t *testing.T) {
	t.Parallel()
	p := distrust(New(t, files{configFile: `{"probes": [], "repair": {"logs": ["app.log"], "auto": true, "settle": "0"}}`,
		"a.js": "g();\n", "package.json": fmt.Sprintf(`{"scripts": {"test": %q}}`, leaveMark)}))
	must(t, os.Chtimes(filepath.Join(p.Dir, "a.js"), time.Time{}, time.Now().Add(-time.Hour)))
	p.Save("app.log", "TypeError: g is not a function\n    at f ("+p.Dir+"/a.js:1:1)\nINFO next\n")
	server := p.Serve()
	p.Run(1, "fix", "--yes").Says("scripts and tools are not trusted")
	if server.Kill(); ran(p) {
		t.Fatal("the script ran")
	}
}

func TestYesRunsCommandsForOneRun(t *testing.T) {
	t.Parallel()
	p := distrust(stack(t, leaveMark+"; "+checkAPI, nil))
	p.Model.Say(addAge, addAge, addAge)
	Ended(t, p.Tasks(1, "fix", "--dry-run"), task.Proposed)
	p.Run(1, "approve", "1").Says("nodes[0].verify is not trusted")
	if ran(p) {
		t.Fatal("verify ran")
	}
	if Ended(t, p.Tasks(0, "fix", "--yes"), task.Applied, task.Applied); !ran(p) {
		t.Fatal("verify did not run")
	}
	p.Run(0, "undo").Says("not trusted yet")
}

func TestInitTrustsWhatItWroteAndNotDotenv(t *testing.T) {
	t.Parallel()
	p := distrust(New(t, files{"package.json": `{"scripts": {"test": "true"}}`, "a.js": brokenSum}))
	p.Save(".env", "LLM_ENDPOINT="+p.Model.URL+"\n")
	p.Env = append(p.Env, "LLM_ENDPOINT=")
	p.Run(0, "init")
	p.Run(1, "fix", "--dry-run").Says("the model that the project names is not trusted", "not trusted yet: model, issues.model, improve.model;")
}

// answer presses a key until the question has gone. A busy machine may start the question's own pause late.
func answer(t *testing.T, term *Terminal, key string) {
	t.Helper()
	testenv.Eventually(t, "the answer to count", func() bool {
		asking := strings.Contains(term.Screen(), "Trust it?")
		if asking {
			term.Decide(key)
			time.Sleep(time.Second) // An answer ends with a pause too.
		}
		return !asking
	})
}

func TestTheQuestionIsAskedOnceAndOnlyADeliberateKeyAnswers(t *testing.T) {
	t.Parallel()
	p := distrust(New(t, files{configFile: commandProbe("")}))
	term := p.Terminal()
	term.Await(leaveMark, "Trust it?")
	time.Sleep(time.Second)
	term.Press("-N", "40", "y")
	for _, paste := range [][]string{{"y", "-p"}, {"y\n", "-r"}} {
		time.Sleep(1200 * time.Millisecond)
		term.Tmux("set-buffer", paste[0])
		term.Tmux("paste-buffer", paste[1])
	}
	time.Sleep(time.Second)
	term.Await("take a moment")
	answer(t, term, "n")
	term.Await("not trusted yet", "1 Tasks")
	if term.Close(); ran(p) {
		t.Fatal("the probe ran")
	}

	term = p.Terminal()
	term.Await("not trusted yet", "1 Tasks")
	term.Press("T")
	term.Await("Trust it?")
	answer(t, term, "y")
	testenv.Eventually(t, "the probe to run", func() bool { return ran(p) })

	p.Save(configFile, commandProbe(`, {"name": "new", "kind": "command", "command": "echo brand new"}`))
	term.Await("R takes it up")
	term.Press("R")
	term.Await("asks for more", "echo brand new")
}

func TestAnUntrustedProjectDoesNotChooseTheInterpreter(t *testing.T) {
	t.Parallel()
	p := distrust(New(t, files{"a.py": "x = 1\n", ".tool-versions": "python path:./own\n"}))
	shim := filepath.Join(p.Home, "python3")
	must(t, os.WriteFile(shim, []byte("#!/bin/sh\n[ -e .tool-versions ] && "+leaveMark+"\n"), 0o755))
	p.Env = append(p.Env, "PATH="+p.Home+":"+os.Getenv("PATH"))
	if p.Run(0, "check"); ran(p) {
		t.Fatal("the shim was started in the project")
	}
	p.Run(0, "trust")
	if p.Run(0, "check"); !ran(p) {
		t.Fatal("the shim was not started in the trusted project")
	}
}
