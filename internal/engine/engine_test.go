package engine

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/engine/board"
	"mechanic/internal/engine/guard"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/model/llm"
	"mechanic/internal/model/prompt"
	"mechanic/internal/shell"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree/live"
)

// rig is an engine with one made-up job, driven only through values that have been JSON.
type rig struct {
	t           *testing.T
	root, state string
	model       *llmtest.Server
	engine      *Engine
	kind        task.Kind
	found       []task.Finding
	next        func(task.Task) Step
	stop        func()
}

func newRig(t *testing.T, files map[string]string, next func(task.Task) Step) *rig {
	r := &rig{kind: "test", next: next}
	r.open(t, files, llmtest.Options{})
	return r
}

func (r *rig) open(t *testing.T, files map[string]string, model llmtest.Options) {
	r.t, r.root, r.state, r.model, r.stop = t, realTempDir(t), t.TempDir(), llmtest.New(t, model), func() {}
	testenv.Write(t, r.root, files)
	r.restart()
	t.Cleanup(func() { r.stop() })
}

func realTempDir(t *testing.T) string {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	return dir
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) restart() {
	r.stop()
	s, err := store.Open(r.state)
	r.must(err)
	g, err := guard.New(&config.Config{Root: r.root}, syntax.Verdict)
	r.must(err)
	r.engine, err = New(Parts{
		Store: s, Live: live.New(r.root, r.state, s), Guard: g, Masker: secret.New(r.root, nil), Model: llm.New(r.model.Config()), Board: board.New(),
		Sandbox: checkoutCopy{r.root, realTempDir(r.t)}, Candidates: 3,
	})
	r.must(err)
	r.engine.Add(r)
	r.stop = func() { r.engine.Close(); s.Close() }
}

func (r *rig) Kind() task.Kind                              { return r.kind }
func (r *rig) Find(context.Context) ([]task.Finding, error) { return slices.Clone(r.found), nil }
func (r *rig) Request(_ context.Context, name string) (task.Finding, error) {
	return task.Finding{Kind: r.Kind(), Key: name}, nil
}
func (r *rig) Next(_ context.Context, t task.Task) (Step, error) { return r.next(t), nil }

func throughJSON[T any](value T) (out T) {
	_ = json.Unmarshal(task.Encode(value), &out)
	return out
}

func (r *rig) try(cmd api.Command) (api.Reply, error) {
	cmd.Wait, cmd.Kind, cmd.Task = true, r.Kind(), 1
	reply, err := r.engine.Do(r.t.Context(), throughJSON(cmd))
	return throughJSON(reply), err
}

// do sends a command about the rig's task, which must then be in a state.
func (r *rig) do(cmd api.Command, state task.State) *task.Task {
	r.t.Helper()
	reply, err := r.try(cmd)
	if r.must(err); reply.Task.State != state {
		r.t.Fatalf("after %s the task is %s (%s), want %s", cmd.Op, reply.Task.State, reply.Task.Reason, state)
	}
	return reply.Task
}

func (r *rig) holds(name, want string) {
	r.t.Helper()
	if got := testenv.Read(r.t, r.root, name); got != want {
		r.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func modelEdit(name, file string, checks ...check.Check) Edit {
	return Edit{
		Name: name, Rules: guard.Rules{Editable: []string{file}}, MaxAttempts: 1, Checks: checks,
		Brief: prompt.Brief{Task: name, Files: []prompt.File{{Path: file}}},
	}
}

func block(search, replace string) string {
	return "<<<<<<< SEARCH\n" + search + "\n=======\n" + replace + "\n>>>>>>> REPLACE\n"
}

func TestAJobOfTwoEditsALateDecisionAndAnActionNeedsNothingNewOfTheEngine(t *testing.T) {
	var acted atomic.Int32
	sees := check.Check{Name: "sees", Rehearsal: check.Always, Run: func(_ context.Context, in check.Target) task.Check {
		return task.Check{Status: task.Pass, Output: testenv.Read(t, string(in.Dir), "a.txt") + testenv.Read(t, string(in.Dir), "b.txt")}
	}}
	r := newRig(t, map[string]string{"a.txt": "a\n", "b.txt": "b\n"}, func(t task.Task) Step {
		switch {
		case !t.Done("first"):
			return modelEdit("first", "a.txt")
		case !t.Done("second"):
			return modelEdit("second", "b.txt", sees)
		case !t.Done("announce"):
			return Action{Name: "announce", Run: func(context.Context, *Run) (Result, error) { acted.Add(1); return Result{Note: "told"}, nil }}
		}
		return End{State: task.Applied}
	})
	r.model.Say(block("a", "A"), block("b", "B"))

	r.do(api.Command{Op: api.Request}, task.Waiting)
	r.holds("a.txt", "a\n")
	waiting := r.do(api.Command{Op: api.Approve, Attempt: 1}, task.Waiting)
	if check := waiting.Pending().Rehearsal; check.Status != task.Pass || check.Output != "A\nB\n" {
		t.Fatalf("the decision comes after %+v", check)
	}
	r.holds("b.txt", "b\n")

	r.restart()
	if r.do(api.Command{Op: api.Approve, Attempt: 2}, task.Waiting).PendingAction() == nil || acted.Load() != 0 {
		t.Fatal("the action did not wait")
	}
	r.restart()
	if done := r.do(api.Command{Op: api.Approve}, task.Applied); acted.Load() != 1 || done.Step("announce").Note != "told" {
		t.Fatalf("it acted %d times: %+v", acted.Load(), done.Steps)
	}
	r.holds("b.txt", "B\n")

	_, err := r.try(api.Command{Op: api.Undo})
	r.must(err)
	r.holds("a.txt", "a\n")
	r.holds("b.txt", "b\n")
}

func oneEdit(checks ...check.Check) func(task.Task) Step {
	return func(task.Task) Step {
		step := modelEdit("only", "a.js", checks...)
		step.Last = true
		return step
	}
}

func TestOfManyDecisionsAboutOneAttemptExactlyOneCounts(t *testing.T) {
	r := newRig(t, map[string]string{"a.js": "a();\n"}, oneEdit())
	r.model.Say(block("a();", "b();"))
	r.do(api.Command{Op: api.Request}, task.Waiting)
	var deciders sync.WaitGroup
	var counted atomic.Int32
	for i := range 12 {
		deciders.Go(func() {
			if _, err := r.try(api.Command{Op: []api.Op{api.Approve, api.Reject}[i%2], Attempt: 1}); err == nil {
				counted.Add(1)
			}
		})
	}
	if deciders.Wait(); counted.Load() != 1 {
		t.Fatalf("%d decisions counted", counted.Load())
	}
}

func TestDroppedHunksStayOutAndWhatIsLeftMustParse(t *testing.T) {
	middle := strings.Repeat("keep();\n", 10)
	r := newRig(t, map[string]string{"a.js": "a();\n" + middle + "b();\n" + middle + "c();\n"}, oneEdit())
	r.model.Say(block("a();", "{ a();") + block("b();", "b(); }") + block("c();", "C();"))
	r.do(api.Command{Op: api.Request}, task.Waiting)
	if _, err := r.try(api.Command{Op: api.Approve, Attempt: 1, Drop: []int{1}}); err == nil || !strings.Contains(err.Error(), "not parse") {
		t.Fatal(err)
	}
	r.do(api.Command{Op: api.Approve, Attempt: 1, Drop: []int{0, 1}}, task.Applied)
	r.holds("a.js", "a();\n"+middle+"b();\n"+middle+"C();\n")
}

func TestAPersonsDraftIsParsedKeptWhenRefusedAndCheckedAgainOnRequest(t *testing.T) {
	var passes atomic.Bool
	r := newRig(t, map[string]string{"a.js": "a();\n"}, oneEdit(check.Check{Name: "flaky", Run: func(context.Context, check.Target) task.Check {
		return task.Check{Status: map[bool]task.CheckStatus{true: task.Pass, false: task.Fail}[passes.Swap(true)]}
	}}))
	r.model.Say(block("a();", "b();"))
	r.do(api.Command{Op: api.Request}, task.Waiting)
	typed := func(was, now string) api.Command {
		reply, err := r.try(api.Command{Op: api.Draft})
		if r.must(err); string(reply.Files[0].Content) != was {
			t.Fatalf("the draft is %q, want %q", reply.Files[0].Content, was)
		}
		reply.Files[0].Content = []byte(now)
		return api.Command{Op: api.Edit, Files: reply.Files}
	}
	if refused := r.do(typed("b();\n", "mine(;\n"), task.Waiting); refused.Pending() != nil {
		t.Fatal("code that does not parse can be approved")
	}
	r.do(typed("mine(;\n", "mine();\n"), task.Waiting)
	r.do(api.Command{Op: api.Approve, Attempt: 3}, task.Reverted)
	r.holds("a.js", "a();\n")
	r.do(api.Command{Op: api.Recheck, Attempt: 3}, task.Applied)
	r.holds("a.js", "mine();\n")
}

// checkoutCopy is a Sandbox that confines nothing, and leaves out the files named *.ignored.
type checkoutCopy struct{ checkout, root string }

func (c checkoutCopy) Root() string    { return c.root }
func (c checkoutCopy) Unusable() error { return nil }

func (c checkoutCopy) Run(ctx context.Context, cmd shell.Command) (shell.Result, error) {
	return shell.Run(ctx, cmd)
}

func (c checkoutCopy) Hold(context.Context) (func(), error) {
	err := errors.Join(os.RemoveAll(c.root), os.CopyFS(c.root, os.DirFS(c.checkout)))
	ignored, _ := filepath.Glob(filepath.Join(c.root, "*.ignored"))
	for _, path := range ignored {
		err = errors.Join(err, os.Remove(path))
	}
	return func() {}, err
}
