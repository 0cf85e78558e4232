package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// example copies the example stack, under the config that the repository ships.
func example(t *testing.T) *Project {
	p := New(t, nil)
	must(t, os.CopyFS(p.Dir, os.DirFS(filepath.Join(testenv.Root(), "testdata", "example"))))
	p.Save(configFile, strings.ReplaceAll(testenv.Read(t, testenv.Root(), configFile), "testdata/example/", ""))
	p.Save(configFile, strings.Replace(p.Read(configFile), `"testdata/example"`, `"."`, 1))
	return p
}

func TestEveryKindOfChangeCascadesThroughTheExampleByKeyboardWithNoModel(t *testing.T) {
	t.Parallel()
	p := example(t)
	// A fifth node, by config alone.
	p.Save("docs/fields.md", "# Fields\n\n- name is a string\n- email is a string\n- active is a boolean\n")
	p.Save(configFile, strings.Replace(p.Read(configFile), `"nodes": [`, `"nodes": [{"id": "docs", "consumes": "api/swagger.json", "owns": ["docs/*.md"], "verify": "grep -q name docs/fields.md"},`, 1))
	p.Commit()
	port := closedPort(t)
	p.Env = append(p.Env, "PORT="+port, "EXAMPLE_API_URL=http://127.0.0.1:"+port)
	p.StartProgram("node", "api/server.js").Await(port)

	p.Env = append(p.Env, "LLM_ENDPOINT=127.0.0.1:"+closedPort(t))
	term := p.Terminal()
	term.Await("2 contracts", "healthy")

	applied := 0
	for _, change := range []struct{ args, serves string }{
		{"add age number", `{"name":"SampleOne","email":"one@example.com","active":true,"age":0}`},
		{"rename email contact", `{"name":"SampleOne","contact":"one@example.com","active":true,"age":0}`},
		{"retype active string", `{"name":"SampleOne","contact":"one@example.com","active":"true","age":0}`},
		{"remove age", `{"name":"SampleOne","contact":"one@example.com","active":"true"}`},
	} {
		p.StartProgram("node", append([]string{"scripts/field.js"}, strings.Fields(change.args)...)...).Wait(0)
		for range 5 {
			applied++
			testenv.Eventually(t, fmt.Sprint("step ", applied), func() bool {
				if screen := term.Screen(); strings.Contains(screen, "y approve") {
					term.Press("y")
				} else if strings.Contains(screen, "needs you") && !strings.Contains(screen, "approve") {
					term.Press("Tab")
				}
				time.Sleep(100 * time.Millisecond) // between a person's glances
				return strings.Count(p.Run(0, "history").Stdout(), " applied ") >= applied
			})
		}
		response, err := http.Get("http://127.0.0.1:" + port + "/persons")
		must(t, err)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		Contains(t, strings.Join(strings.Fields(string(body)), ""), change.serves)
	}
	term.Press("q")
	term.Await("exit status 0")
	p.Run(0, "check")
	p.Holds("docs/fields.md", "# Fields\n\n- name is a string\n- contact is a string\n- active is a string\n")
}

func TestStepIsDoneByHandWithNoModelAndUndone(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	testenv.Write(t, p.Home, files{"typed.js": codeAfter, "editor": `for file; do :; done; cp "$HOME/typed.js" "$file"`})
	p.Env = append(p.Env, "LLM_ENDPOINT=127.0.0.1:"+closedPort(t), "EDITOR=sh "+filepath.Join(p.Home, "editor"))
	term := p.Terminal()
	term.Await("127.0.0.1", "edit")
	term.Decide("e")
	term.Await("'age'", "y approve")
	p.Holds("api.js", codeBefore)
	term.Decide("y")
	p.AwaitTask(task.Applied)
	p.Holds("api.js", codeAfter)

	term.Await("○ queued")
	term.Press("k")
	term.Await("by hand")
	term.Decide("u")
	term.Await("y yes")
	term.Decide("y")
	p.AwaitTask(task.Undone)
	p.Holds("api.js", codeBefore)
}

func TestFailedVerifyIsShownInlineAndCanBeKeptUnverified(t *testing.T) {
	t.Parallel()
	p := unrehearsed(stack(t, checkAPI, nil)) // or the wrong diff could be withdrawn before the key is pressed
	p.Model.Say(addWrong, addAge, "No.", "No.")
	term := p.Terminal()
	term.Await("y approve")
	term.Press("y")
	term.Await("attempt 2 of 2", "has name,wrong, want name,age", "y approve")
	term.Decide("K")
	term.Await("although it failed")
	term.Decide("y")
	term.Await("unverified")
	p.AwaitTask(task.Failed) // the cascade went on
	p.Holds("spec.json", `["name","wrong"]`)
}

func TestConsoleClosedMidStreamLosesNothingUnderServe(t *testing.T) {
	t.Parallel()
	p := stack(t, checkAPI, nil)
	hold := llmtest.HoldAfter(strings.TrimSuffix(addAge, ">>>>>>> REPLACE\n"))
	p.Model.Queue(llmtest.Reply{Text: addAge, Hold: hold}, llmtest.Reply{Text: addAge})
	p.Serve()
	first := p.Terminal()
	first.Await("'age'")
	for _, size := range [][2]string{{"160", "50"}, {"60", "15"}, {"160", "50"}} {
		first.Tmux("resize-window", "-x", size[0], "-y", size[1])
	}
	first.Await("'age'")
	first.Close()

	second, third := p.Terminal(), p.Terminal()
	second.Await("'age'")
	hold.Release()
	second.Await("y approve")
	third.Await("y approve")
	second.Press("y")
	third.Await("applied")
	p.AwaitTask(task.Waiting)
	p.Holds("api.js", codeAfter)
}

func TestFixAsksOnATerminal(t *testing.T) {
	t.Parallel()
	p := unrehearsed(stack(t, checkAPI, nil))
	p.Model.Say(addWrong, addAge, addAge)
	term := p.Terminal("fix")
	term.Await("+  'wrong',", "y approve")
	term.Press("r", "Enter", "call it age", "Enter")
	term.Await("+  'age',")
	term.Press("y", "Enter")
	term.Await("applied api", "b/ui.js")
	term.Press("n", "Enter")
	term.Await("rejected ui", "exit status 1")
	Contains(t, p.Model.Requests()[1].Prompt, "call it age")
	p.Holds("ui.js", codeBefore)
}

func TestACheckThatWillNotRunShowsAsSkippedBeforeTheDecision(t *testing.T) {
	t.Parallel()
	New(t, files{"a.js": "f(1;\n"}).Terminal().Await("y approve", "verify skipped: repair.verify is not set")
}
