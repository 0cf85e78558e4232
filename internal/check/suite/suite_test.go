package suite

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mechanic/internal/dev/testenv"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
)

// example is a project on disk with one suite.
type example struct {
	t     *testing.T
	suite toolchain.Suite
	Request
}

func newExample(t *testing.T, configured string, files map[string]string) *example {
	t.Helper()
	root := filepath.Join(pathname.Real(t.TempDir()), "it's here")
	testenv.Write(t, root, files)
	if _, ok := files["package.json"]; ok {
		if err := os.Symlink(testenv.NodeModules(t), filepath.Join(root, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	project := toolchain.In(root)
	project.Files = slices.Sorted(maps.Keys(files))
	suites := project.Suites(configured)
	if len(suites) != 1 {
		t.Fatalf("found the suites %v", suites)
	}
	return &example{t, suites[0], Request{Dir: tree.Dir(root), Exec: shell.Run, Files: project.Files, Timeout: 2 * time.Minute}}
}

func (e *example) run(s Selection) Result {
	e.Select = s
	return Run(e.t.Context(), e.suite, e.Request)
}

// command returns the runner's command for a change, or "" if none is started.
func (e *example) command(changed ...string) (line string) {
	r := e.Request
	r.Select.Changed = changed
	r.Exec = func(_ context.Context, c shell.Command) (shell.Result, error) {
		line = shell.LastLine(c.Line)
		return shell.Result{}, shell.ErrTimeout
	}
	Run(e.t.Context(), e.suite, r)
	return line
}

// want compares each failure's place, name, two sides and trace.
func (e *example) want(r Result, passed int, failures ...string) {
	e.t.Helper()
	var got []string
	for _, d := range r.Failures {
		text := fmt.Sprintf("%s:%d %s", d.File, d.Line, d.Test)
		if d.FailedToLoad() {
			text = d.File + " did not load"
		}
		if d.Expected+d.Got != "" {
			text += fmt.Sprintf(": want %s, got %s", d.Expected, d.Got)
		}
		if len(d.Trace) > 0 && d.Trace[0].File != d.File {
			text += fmt.Sprintf(" in %s:%d", d.Trace[0].File, d.Trace[0].Line)
		}
		if strings.Contains(d.Detail, string(e.Dir)) || strings.ContainsAny(d.Detail, "\x1b\x1e") || strings.Contains(d.Detail, "node:internal") {
			e.t.Errorf("the detail is not clean:\n%s", d.Detail)
		}
		got = append(got, text)
	}
	slices.Sort(got)
	slices.Sort(failures)
	if !slices.Equal(got, failures) || len(r.Passed) != passed || r.NoVerdict != "" || !r.Ran {
		e.t.Fatalf("%d passed, with no verdict %q, and these failed:\n%s\nwant %d and:\n%s\n%s",
			len(r.Passed), r.NoVerdict, strings.Join(got, "\n"), passed, strings.Join(failures, "\n"), r.Output)
	}
}

// stopWhen ends the run as its time limit would, once a text has been printed.
func (e *example) stopWhen(text string) {
	e.Timeout = 0
	e.Exec = func(ctx context.Context, c shell.Command) (shell.Result, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		stdout := c.Stdout
		c.Stdout = &lineWriter{each: func(line string) {
			_, _ = stdout.Write([]byte(line))
			if strings.Contains(line, text) {
				cancel(fmt.Errorf("%w after 1s", shell.ErrTimeout))
			}
		}}
		return shell.Run(ctx, c)
	}
}

func TestAnUnknownCommandIsOneTest(t *testing.T) {
	e := newExample(t, "sh check.sh", map[string]string{"check.sh": "grep -q right answer || { echo 'error: not right'; exit 1; }", "answer": "wrong"})
	failed := e.run(Selection{Changed: []string{"answer"}})
	if len(failed.Failures) != 1 || failed.Failures[0].Message != "not right" || failed.Failures[0].FailedToLoad() {
		t.Fatalf("got %+v", failed)
	}
	testenv.Write(t, string(e.Dir), map[string]string{"answer": "right"})
	if r := e.run(Selection{Tests: failed.Failures}); !slices.Equal(r.Passed, []string{failed.Failures[0].ID}) {
		t.Errorf("once mended: %+v", r)
	}
	if e.run(Selection{Changed: []string{"README.md"}}).Ran {
		t.Error("a change to the README ran it")
	}
}

func TestARunThatProvesNothingHasNoVerdict(t *testing.T) {
	for line, want := range map[string]string{
		"no-such-runner":              "could not start",
		"bin/jest":                    "Jest ended with no result (it printed nothing)",
		"bin/mocha":                   "Mocha ended with no result (out of memory)",
		"true && bin/jest":            "Jest printed no totals",
		"python3 -m unittest":         "unittest ran no test",
		"node_modules/.bin/vitest -w": "vitest is not installed: run `npm install`",
	} {
		e := newExample(t, line, map[string]string{"bin/jest": "#!/bin/sh\n", "bin/mocha": "#!/bin/sh\necho out of memory >&2; exit 3"})
		for _, name := range e.Files {
			if err := os.Chmod(e.Dir.Abs(name), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		if r := e.run(Selection{}); !strings.Contains(r.NoVerdict, want) || len(r.Passed)+len(r.Failures) > 0 {
			t.Errorf("%s: got %+v, want %q", line, r, want)
		}
	}
}

func TestNeedsService(t *testing.T) {
	for message, want := range map[string]string{
		"TypeError: fetch failed\nCaused by: Error: connect ECONNREFUSED 127.0.0.1:5432": "127.0.0.1:5432",
		"dial tcp: lookup db.example: no such host":                                      "db.example",
		"ConnectionRefusedError: [Errno 111] Connection refused":                         "",
		"ReferenceError: ECONNREFUSED is not defined":                                    "no",
		"Error: listen EADDRINUSE: address already in use :::3000":                       "no",
	} {
		if address, ok := NeedsService(diagnostic.Diagnostic{Message: message}); ok != (want != "no") || ok && address != want {
			t.Errorf("%s: got %q, %v", message, address, ok)
		}
	}
	if _, ok := NeedsService(diagnostic.Diagnostic{Message: "expected 'ok' to be 'ECONNREFUSED'", Expected: "ECONNREFUSED", Got: "ok"}); ok {
		t.Error("a test that expects a refusal was taken to need a service")
	}
}
