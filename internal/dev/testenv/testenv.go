// Package testenv gives tests the real programs they run against. A missing one
// fails the test, because a skipped test would look like a pass.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// startedIn is read before any test can change folder.
var startedIn, _ = os.Getwd()

// Root is the top of mechanic's own checkout, in which tests and benchmarks are run.
func Root() string {
	dir := startedIn
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// NodeModules is the folder that `make tools` fills from testdata/tools/package.json.
func NodeModules(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(filepath.Join(Root(), "testdata", "tools", "node_modules"))
	if err != nil {
		t.Fatalf("%v: run make tools", err)
	}
	return dir
}

// Tool is the path of a program from testdata/tools or, failing that, PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	for _, place := range []string{filepath.Join(NodeModules(t), ".bin", name), name} {
		if path, err := exec.LookPath(place); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not installed: run make tools", name)
	return ""
}

// Write puts files, named by slash paths, under dir.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns the content of a file under dir.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// GitEnv keeps git away from the settings and identity of whoever runs the tests.
var GitEnv = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
	"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
}

// Git runs git in dir and returns its trimmed output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), GitEnv...)
	return output(t, cmd)
}

// Patience is how long a test waits for a state. Only a test that fails waits it out.
const Patience = 2 * time.Minute

// Eventually waits for something that announces itself in no other way.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	Within(t, Patience, what, holds)
}

// Within is Eventually with a limit of its own.
func Within(t testing.TB, limit time.Duration, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
