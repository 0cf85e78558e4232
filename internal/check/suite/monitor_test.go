package suite

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
)

// unconfined stands in for a sandbox. It runs commands in the project itself, each after a call to before.
type unconfined struct {
	root   string
	before func()
}

func (s *unconfined) Root() string                         { return s.root }
func (s *unconfined) Unusable() error                      { return nil }
func (s *unconfined) Hold(context.Context) (func(), error) { return func() {}, nil }

func (s *unconfined) Run(ctx context.Context, c shell.Command) (shell.Result, error) {
	s.before()
	return shell.Run(ctx, c)
}

// newMonitor watches a project whose tests, in the folder web, are one command.
func newMonitor(t *testing.T, command string) (*Monitor, *unconfined) {
	t.Helper()
	sandbox := &unconfined{t.TempDir(), func() {}}
	testenv.Write(t, sandbox.root, map[string]string{"web/a.js": ""})
	m := NewMonitor(Options{
		Root: sandbox.root, Sandbox: sandbox, Timeout: time.Minute, Quiet: time.Hour,
		Files:  func(context.Context) ([]string, error) { return []string{"web/a.js"}, nil },
		Suites: func([]string) []toolchain.Suite { return []toolchain.Suite{{Runner: command, Dir: "web"}} },
		Steady: func(context.Context) error { return nil }, Examine: func(context.Context, State) {}, OnChange: func() {},
	})
	t.Cleanup(m.Close)
	return m, sandbox
}

func verdictOf(t *testing.T, m *Monitor) State {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if _, err := m.Follow(ctx); err != nil {
		t.Fatal(err)
	}
	if err := m.Wait(ctx); err != nil {
		t.Fatal(err)
	}
	return m.State()
}

// save tells the monitor of a file that is not there, which is a change every time.
func save(m *Monitor) { m.Touch([]string{"web/scratch.js"}) }

func TestTestsThatWriteInTheCheckoutDoNotRestartThemselvesForEver(t *testing.T) {
	m, _ := newMonitor(t, "true")
	finished := false
	m.Examine = func(ctx context.Context, s State) {
		if s.InCheckout {
			save(m)
			finished = ctx.Err() == nil
		}
	}
	m.RunAll(true)
	if verdictOf(t, m); !finished {
		t.Error("no run in the checkout was finished")
	}
}

func TestAWaiterGetsItsVerdictAfterAnotherHasRested(t *testing.T) {
	m, sandbox := newMonitor(t, "true")
	sandbox.before = sync.OnceFunc(func() {
		m.Rest()
		save(m)
	})
	if s := verdictOf(t, m); !s.Whole || s.Passed != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestAPassEndsAlthoughTheTreeCannotBeHeld(t *testing.T) {
	m, _ := newMonitor(t, "true")
	m.Steady = func(context.Context) error { return errors.New("the project has gone") }
	if s := verdictOf(t, m); !s.Whole {
		t.Errorf("got %+v", s)
	}
}

func TestAFailureThatASaveMendsBeforeItIsConfirmedIsNotFlaky(t *testing.T) {
	m, _ := newMonitor(t, "true")
	id := newRun(m.Suites(nil)[0], Request{}).id("", "")
	// The pass that saw it fail was cut short, and the next has no reason to run it.
	m.whole, m.due = true, work{changed: []string{"README.md"}}
	f := Failure{suite: "true in web"}
	f.ID = id
	m.failures[id] = f
	if s := verdictOf(t, m); len(s.Failures) > 0 {
		t.Errorf("got %+v", s.Failures)
	}
}

func TestAnInstallInASuitesFolderRunsItAgain(t *testing.T) {
	m, _ := newMonitor(t, "test -d node_modules")
	if s := verdictOf(t, m); len(s.Failures) != 1 {
		t.Fatalf("got %+v", s)
	}
	if m.NoticeInstalls(); m.State().Busy {
		t.Fatal("it runs again with nothing installed")
	}
	modules := filepath.Join(m.Root, "web", "node_modules")
	if err := errors.Join(os.Mkdir(modules, 0o755), os.WriteFile(filepath.Join(modules, ".package-lock.json"), nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	m.NoticeInstalls()
	if s := verdictOf(t, m); s.Passed != 1 {
		t.Errorf("got %+v", s)
	}
}
