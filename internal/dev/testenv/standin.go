package testenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// StandIn puts a program first on PATH that records its arguments and then runs script.
// It is for programs that would reach the desktop or the services of whoever runs the
// tests. The function it returns lists the calls so far.
func StandIn(t testing.TB, name, script string) func() [][]string {
	t.Helper()
	dir := t.TempDir()
	program := "#!/bin/sh\nprintf '%s\\0' \"$@\" END >> \"$0.calls\"\n" + script + "\n"
	if err := os.WriteFile(filepath.Join(dir, name), []byte(program), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() (calls [][]string) {
		record, _ := os.ReadFile(filepath.Join(dir, name+".calls"))
		for call := range strings.SplitSeq(string(record), "\x00END\x00") {
			if call != "" {
				calls = append(calls, strings.Split(call, "\x00"))
			}
		}
		return calls
	}
}
