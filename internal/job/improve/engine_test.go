package improve

import (
	"context"
	"strings"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/dev/e2e"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/engine"
	"mechanic/internal/engine/board"
	"mechanic/internal/task"
	"mechanic/internal/tree/live"
)

// engineFor runs a job in this process, and returns a way to send it commands.
func engineFor(t *testing.T, j *Job) func(api.Command) api.Reply {
	e := newEngine(t, j, j)
	return func(cmd api.Command) api.Reply {
		t.Helper()
		cmd.Wait = true
		reply, err := e.Do(t.Context(), cmd)
		must(t, err)
		return reply
	}
}

func TestAnotherEditFacesTheGatesToo(t *testing.T) {
	t.Parallel()
	model := llmtest.New(t, llmtest.Options{})
	model.Say(oneIdea["double"], "NO_CHANGES_NEEDED")
	do := engineFor(t, jobIn(t, testenv.Repository(t, texts{"math.js": small}).Dir, func(c *config.Config) { c.Improve.Model = model.Config() }))
	do(api.Command{Op: api.Request, Kind: task.Improve})

	model.Say(e2e.Block("", "n * 2 * 1", "n + n"), e2e.Block("", "n * 2 * 1", "2 * n"))
	asked := do(api.Command{Op: api.Retry, Task: 2, Attempt: 1}).Task
	if asked.State != task.Waiting || len(asked.Attempts) != 3 || !strings.HasPrefix(asked.Attempts[1].Reason, "equivalence failed") {
		t.Fatalf("got %+v", asked)
	}

	draft := do(api.Command{Op: api.Draft, Task: 2}).Files
	draft[0].Content = []byte(strings.Replace(small, "n * 2 * 1", "n * 20", 1))
	edited := do(api.Command{Op: api.Edit, Task: 2, Files: draft}).Task
	e2e.Contains(t, edited.Reason, "equivalence failed")
}

// lender is a job whose one action hands out its Run until the test ends.
type lender struct {
	*Job
	runs chan *engine.Run
}

func (l lender) Next(context.Context, task.Task) (engine.Step, error) {
	return engine.Action{Name: "lend", Approval: engine.Nobody, Run: func(ctx context.Context, r *engine.Run) (engine.Result, error) {
		l.runs <- r
		<-ctx.Done()
		return engine.Result{}, ctx.Err()
	}}, nil
}

func runFor(t testing.TB, j *Job) *engine.Run {
	l := lender{j, make(chan *engine.Run)}
	_, err := newEngine(t, j, l).Do(t.Context(), api.Command{Op: api.Request, Kind: task.Improve})
	must(t, err)
	return <-l.runs
}

func newEngine(t testing.TB, j *Job, job engine.Job) *engine.Engine {
	e, err := engine.New(engine.Parts{Store: j.Store, Guard: j.Guard, Masker: j.Masker, Board: board.New(), Live: live.New(j.Config.Root, j.Config.StateDir, j.Store)})
	must(t, err)
	t.Cleanup(e.Close)
	e.Add(job)
	return e
}
