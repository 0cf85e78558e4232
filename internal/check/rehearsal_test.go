package check

import (
	"context"
	"os"
	"strings"
	"testing"

	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/tree"
)

func TestOnlyWhatACopyLacksStopsARehearsal(t *testing.T) {
	checkout, copy := tree.Dir(t.TempDir()), tree.Dir(t.TempDir())
	for _, ignored := range []string{"build", "local.db"} {
		if err := os.WriteFile(checkout.Abs(ignored), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{"npm run build": "", "sqlite3 local.db": "it needs local.db, which the copy leaves out"} {
		if got := Needs(line, checkout, copy); got != want {
			t.Errorf("%q needs %q, want %q", line, got, want)
		}
	}
	for output, want := range map[string]string{
		"FAIL m/a [build failed]":                "",
		"cat: build: No such file or directory":  "build, which the copy leaves out",
		"make: git: No such file or directory":   "git, which the sandbox does not show",
		"sh: 1: git: not found":                  "git, which the sandbox does not show",
		"sh: 1: not-installed-at-all: not found": "",
	} {
		if got := missed(task.Check{Status: task.Fail, Output: output}, checkout, copy); got != want {
			t.Errorf("%q lacks %q, want %q", output, got, want)
		}
	}
}

type unconfined struct {
	Sandbox
	root string
}

func (u unconfined) Root() string { return u.root }

func (unconfined) Run(ctx context.Context, cmd shell.Command) (shell.Result, error) {
	return shell.Run(ctx, cmd)
}

func TestAFileThatNeitherTreeHasIsTheCodesFault(t *testing.T) {
	checkout, copy := tree.Dir(t.TempDir()), tree.Dir(t.TempDir())
	verify := Confined(Command("verify", shell.Command{Line: `cat "$PWD/gone.js"`}), unconfined{root: string(copy)}, checkout)
	if got := verify.Run(t.Context(), Target{Dir: copy}); got.Status != task.Fail || !strings.Contains(got.Output, checkout.Abs("gone.js")) {
		t.Errorf("got %+v", got)
	}
}
