package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStubWithoutItsToolsIsNotInstalled(t *testing.T) {
	stubs, tools := t.TempDir(), t.TempDir()
	script := func(path, body string) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", stubs)
	script(stubs+"/python3", "exit 1")
	for _, selects := range []string{"exit 2", "echo " + tools} {
		script(stubs+"/xcode-select", selects)
		if _, err := lookPastStubs("python3", stubs); err == nil || !strings.Contains(err.Error(), "xcode-select --install") {
			t.Errorf("with %q: got %v", selects, err)
		}
	}
	script(tools+"/usr/bin/python3", "")
	if path, err := lookPastStubs("python3", stubs); path != stubs+"/python3" || err != nil {
		t.Errorf("with the tools: got %q, %v", path, err)
	}
}
