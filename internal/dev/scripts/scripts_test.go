// Package scripts tells mechanic's behaviour as testscript stories, one to a file in
// testdata. Each runs the real command line in $WORK, with a home, a state folder and
// a model of its own. One story runs with: go test ./internal/dev/scripts -run /NAME
//
// `mechanic` is this test binary, so what an init function here adds to a table is there when it runs.
package scripts

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"mechanic/internal/cli"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mechanic": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", Setup: isolate, RequireExplicitExec: true, RequireUniqueNames: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"llm-replies": llmReplies, "llm-prompt": llmPrompt, "exits": exits, "await-socket": awaitSocket,
			"install-typescript": installTypeScript, "commit": commit,
		},
	})
}

type (
	modelKey struct{}
	testKey  struct{}
)

// isolate keeps a script away from the settings, state and servers of whoever runs it.
func isolate(env *testscript.Env) error {
	t := env.T().(testing.TB)
	home, model := t.TempDir(), llmtest.New(t, llmtest.Options{})
	env.Values[testKey{}], env.Values[modelKey{}] = t, model
	env.Vars = append(env.Vars,
		"HOME="+home, "XDG_CONFIG_HOME="+home, "PM2_HOME="+filepath.Join(home, "pm2"), "MECHANIC_STATE_DIR="+t.TempDir(), "TMPDIR="+t.TempDir(),
		"LLM_ENDPOINT="+model.URL, "MECHANIC_TRUST=1", "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0 halt_on_error=1")
	env.Vars = append(env.Vars, testenv.GitEnv...)
	return nil
}

// llm-replies FILE… queues the model's next replies. An extra request or an unused reply fails the script.
func llmReplies(ts *testscript.TestScript, negated bool, files []string) {
	if negated || len(files) == 0 {
		ts.Fatalf("usage: llm-replies FILE…")
	}
	for _, file := range files {
		ts.Value(modelKey{}).(*llmtest.Server).Say(ts.ReadFile(file))
	}
}

// llm-prompt N prints the model's Nth request, counted from 1, for stdout to match.
func llmPrompt(ts *testscript.TestScript, negated bool, args []string) {
	requests := ts.Value(modelKey{}).(*llmtest.Server).Requests()
	n, err := strconv.Atoi(strings.Join(args, " "))
	if negated || err != nil || n < 1 || n > len(requests) {
		ts.Fatalf("usage: llm-prompt N, of %d requests", len(requests))
	}
	fmt.Fprint(ts.Stdout(), requests[n-1].Prompt)
}

// exits STATUS PROGRAM ARG… is exec, for a program that must fail with exactly that status.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG…")
	}
	err := ts.Exec(args[1], args[2:]...)
	if err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("%s ended with %v, want exit status %s", strings.Join(args[1:], " "), err, args[0])
	}
}

// await-socket waits until a mechanic that was started in the background can be attached to.
func awaitSocket(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 0 {
		ts.Fatalf("usage: await-socket")
	}
	testenv.Eventually(ts.Value(testKey{}).(testing.TB), "mechanic's socket", func() bool {
		sockets, _ := filepath.Glob(filepath.Join(ts.Getenv("MECHANIC_STATE_DIR"), "*", "socket"))
		return sockets != nil
	})
}

// install-typescript makes TypeScript 7 a dependency of the project in the current folder.
func installTypeScript(ts *testscript.TestScript, _ bool, _ []string) {
	installed := filepath.Join(testenv.NodeModules(ts.Value(testKey{}).(testing.TB)), "typescript-7")
	ts.Check(os.Mkdir(ts.MkAbs("node_modules"), 0o755))
	ts.Check(os.Symlink(installed, ts.MkAbs("node_modules/typescript")))
}

// commit commits everything in the current folder, which it makes a repository if it is none.
func commit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-c", "git init -q -b main && git add -A && git commit -q -m Work"))
}
