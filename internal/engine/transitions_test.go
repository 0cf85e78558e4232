package engine

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"mechanic/internal/api"
	"mechanic/internal/check"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

func TestTransitions(t *testing.T) {
	text, err := os.ReadFile("testdata/transitions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, script := range strings.Split(string(text), "\n== ")[1:] {
		lines := strings.Split(strings.TrimSpace(script), "\n")
		t.Run(lines[0], func(t *testing.T) {
			t.Parallel()
			s := newStory(t, lines[1] == "on a branch")
			for _, line := range lines[1:] {
				s.play(line)
			}
		})
	}
}

// story is a rig whose job does as the script has said so far.
type story struct {
	*rig
	copy    check.Copy
	hanging chan struct{}

	mu       sync.Mutex
	settings map[string]string // the script's last word on "checks", "model" and so on
}

func newStory(t *testing.T, onBranch bool) *story {
	s := &story{settings: map[string]string{}, hanging: make(chan struct{}, 1)}
	files := map[string]string{"a.js": "broken;\n"}
	s.rig = &rig{kind: task.Contract, next: s.step}
	if onBranch {
		s.kind, s.copy = task.Issue, newFolderCopy(t, files)
	}
	s.open(t, files, llmtest.Options{Answer: func(llmtest.Request) llmtest.Reply {
		if s.setting("model") == "babbles" {
			return llmtest.Reply{Text: "I see."}
		}
		return llmtest.Reply{Text: block("broken;", "fixed;")}
	}})
	s.found = []task.Finding{{Kind: s.kind, Key: "a.js", File: "a.js"}}
	s.must(s.engine.Look(t.Context(), s.kind))
	return s
}

func (s *story) setting(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings[name]
}

func (s *story) step(task.Task) Step {
	step := modelEdit("only", "a.js", check.Check{Name: "verify", Run: s.check})
	step.Last, step.Branch, step.TryFirst = true, s.copy, s.setting("checks") == "come first"
	if s.setting("rehearsal") != "" {
		step.Checks[0].Rehearsal = check.Always
	}
	if verdict := s.setting("reviewers"); verdict != "" {
		step.Review = func(context.Context, *Run, task.Attempt) (Decision, error) {
			return Decision{Verdict: task.Verdict(verdict)}, nil
		}
	}
	return step
}

func (s *story) check(ctx context.Context, _ check.Target) task.Check {
	switch s.setting("checks") {
	case "hang":
		s.hanging <- struct{}{}
		<-ctx.Done()
	case "fail":
		return task.Check{Status: task.Fail}
	case "broken":
		return task.Check{Status: task.Broken}
	case "unclear":
		return task.Check{Status: task.Unclear, Summary: "who knows"}
	}
	return task.Check{Status: task.Pass}
}

// play carries out one line. Two spaces part the event from what must hold after it.
func (s *story) play(line string) {
	event, outcome, _ := strings.Cut(line, "  ")
	event, refused := strings.CutPrefix(event, "! ")
	verb, detail, _ := strings.Cut(event, " ")
	t, err := s.happen(verb, detail)
	if refused != (err != nil) {
		s.t.Fatalf("%s: the error is %v", line, err)
	}
	want := strings.Fields(outcome)
	if len(want) > 0 && string(t.State) != want[0] {
		s.t.Fatalf("%s: the task is %s (%s)", line, t.State, t.Reason)
	}
	if len(want) > 1 {
		s.holds("a.js", want[1]+";\n")
	}
}

func (s *story) tasks() (tasks []task.Task) {
	const most = 9
	for id := range int64(most) {
		if t, err := s.engine.Store.Task(id); err == nil {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

func (s *story) newest() task.Task {
	return slices.MaxFunc(append(s.tasks(), task.Task{}), func(a, b task.Task) int { return int(a.ID - b.ID) })
}

func (s *story) happen(verb, detail string) (task.Task, error) {
	switch verb {
	case "on":
	case "checks", "model", "reviewers", "rehearsal":
		s.mu.Lock()
		s.settings[verb] = detail
		s.mu.Unlock()
	case "finding":
		s.changeFinding(detail)
	case "person":
		testenv.Write(s.t, s.root, map[string]string{"a.js": "saved;\n"})
	case "search":
		s.must(s.engine.Look(s.t.Context(), s.kind))
	case "restart":
		s.restart()
	case "tasks":
		if n := len(s.tasks()); strconv.Itoa(n) != detail {
			s.t.Fatalf("there are %d tasks, want %s", n, detail)
		}
	default:
		return s.command(verb, detail)
	}
	return s.newest(), nil
}

func (s *story) changeFinding(how string) {
	switch how {
	case "goes":
		s.found = nil
	case "changes":
		s.found[0].Fingerprint += "+"
	case "blocked":
		s.found[0].Blocked = "fix it by hand"
	}
}

func (s *story) command(verb, flag string) (task.Task, error) {
	t, ctx := s.newest(), s.t.Context()
	cmd := api.Command{Op: api.Op(verb), Task: t.ID, Wait: true}
	cmd.Mode = task.Mode{Yes: flag == "--yes", DryRun: flag == "--dry-run", NoModel: flag == "--no-model", Force: flag == "--force", Run: "story"}
	switch verb {
	case "begin": // a start that leaves the task in its check
		cmd.Op, cmd.Wait = api.Start, false
		defer s.awaitCheck()
	case "approve":
		if cmd.Attempt, _ = strconv.Atoi(flag); flag == "" {
			cmd.Attempt = len(t.Attempts)
		}
	case "recheck", "keep":
		if failed := t.LastFailed(); failed != nil {
			cmd.Attempt = failed.Number
		}
	case "edit":
		cmd.Files = []api.File{{Path: "a.js", Base: task.HashOf([]byte("broken;\n")), Content: []byte("edited;\n")}}
	}
	reply, err := s.engine.Do(ctx, throughJSON(cmd))
	if verb == "select" { // which does not wait, so join it
		cmd.Op, cmd.Mode = api.Start, task.Mode{}
		if s.newest().State == task.Running {
			reply, err = s.engine.Do(ctx, cmd)
		}
	}
	if reply.Task != nil {
		return *reply.Task, err
	}
	return s.newest(), err
}

// folderCopy is a Copy whose base is some files.
type folderCopy struct {
	t     *testing.T
	root  string
	files map[string]string
}

func newFolderCopy(t *testing.T, files map[string]string) check.Copy {
	return folderCopy{t, realTempDir(t), files}
}

func (c folderCopy) Root() string { return c.root }

func (c folderCopy) Hold(context.Context) (func(), error) {
	testenv.Write(c.t, c.root, c.files)
	return func() {}, nil
}

func (s *story) awaitCheck() {
	select {
	case <-s.hanging:
	case <-time.After(5 * time.Second):
		s.t.Fatalf("the check never ran: %s", s.newest().Reason)
	}
}
