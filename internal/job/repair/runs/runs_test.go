package runs

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"mechanic/internal/text/secret"
)

const password = "correct-horse-battery"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, state string, args ...string) *Recorder {
	r, err := Start(state, state, args, secret.New(t.TempDir(), []string{"DB_PASSWORD=" + password}))
	must(t, err)
	return r
}

func write(t *testing.T, to io.Writer, text string) {
	_, err := io.WriteString(to, text)
	must(t, err)
}

func logOf(t *testing.T, r *Recorder) string {
	must(t, r.Close())
	text, err := os.ReadFile(r.path)
	must(t, err)
	return string(text)
}

func TestLogIsDatedPlainMaskedAndPrivate(t *testing.T) {
	state := t.TempDir()
	r := start(t, state, "serve", password)
	out, errs := r.Stream(), r.Stream()
	write(t, out, "10%\r\x1b[32mready\x1b[0m\r\nusing "+password[:9])
	write(t, errs, "warning\n")
	write(t, out, "\x1b[1m"+password[9:])
	must(t, out.Close())
	if log := logOf(t, r); !regexp.MustCompile(`^\S+Z: ready\n\S+Z: warning\n\S+Z: using MASKED_\w+\n$`).MatchString(log) {
		t.Errorf("got %q", log)
	}
	if runs := List(state); len(runs) != 1 || !strings.HasPrefix(runs[0].Command, "serve MASKED_") {
		t.Errorf("got %+v", runs)
	}
	must(t, filepath.Walk(folder(state), func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestLogIsBoundedAndKeepsItsEnd(t *testing.T) {
	r := start(t, t.TempDir(), "serve")
	out := r.Stream()
	for range 200 {
		write(t, out, strings.Repeat("200\n", 4000))
	}
	for range 100 {
		write(t, out, strings.Repeat("x", 32<<10))
	}
	write(t, out, "\nthe end\n")
	if log := logOf(t, r); len(log) > largestLog || !strings.HasSuffix(log, "Z: the end\n") || strings.Contains(log, "xxx") {
		t.Errorf("got %d bytes, ending in %q", len(log), log[len(log)-60:])
	}
}

func TestWhichRunsAreKept(t *testing.T) {
	state := t.TempDir()
	expect := func(want int, when string) {
		t.Helper()
		if folders, _ := os.ReadDir(folder(state)); len(List(state)) != want || len(folders) < want {
			t.Fatalf("%s: got %+v, want %d", when, List(state), want)
		}
	}
	first, second := start(t, state, "api"), start(t, state, "api")
	expect(2, "two at once")
	must(t, first.Close())
	must(t, start(t, state, "web").Close())
	expect(3, "after another command")
	must(t, start(t, state, "api").Close())
	expect(3, "after the same command")
	for i := range 20 {
		must(t, start(t, state, fmt.Sprint(i)).Close())
	}
	expect(mostEnded+2, "after many")
	for _, r := range List(state) {
		must(t, os.Chtimes(r.Log, time.Time{}, time.Now().Add(-2*keptFor)))
	}
	expect(1, "days later, with one still running")
	must(t, second.Close())
	expect(0, "after that one ends")
	if folders, _ := os.ReadDir(folder(state)); len(folders) > 0 {
		t.Errorf("left %v", folders)
	}
}
