package gate

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"mechanic/internal/dev/testenv"
)

func TestASandboxThatFailsItsTrialIsAbsent(t *testing.T) {
	if err := trySandbox(t.Context()); err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS != "linux" {
		t.Skip("only bubblewrap can be replaced")
	}
	real, err := exec.LookPath("bwrap")
	if err != nil {
		t.Fatal(err)
	}
	// Each stands in for bubblewrap, and has one flaw.
	const swap = `for word; do shift; case $word in %s) set -- "$@" %s;; *) set -- "$@" "$word";; esac; done; exec %s "$@"`
	const refuse = `case "$*" in *%q*) echo 'Operation not permitted' >&2; exit 1;; esac; exec %s "$@"`
	for want, script := range map[string]string{
		"user namespaces":                         "exit 1",
		"can reach servers":                       fmt.Sprintf(swap, "--unshare-all", `"$word" --share-net`, real),
		"can read the environment of other":       `while [ "$1" != -- ]; do [ "$1" = --chdir ] && cd "$2"; shift; done; shift; exec "$@"`,
		"Node does not work in the sandbox":       fmt.Sprintf(refuse, "node -e", real),
		"git does not work in the sandbox":        fmt.Sprintf(refuse, "git init", real),
		"a temporary file cannot be made":         fmt.Sprintf(refuse, "mktemp", real),
		"own probe does not work in the sandbox:": fmt.Sprintf(refuse, "--as-sandbox-probe", real),
	} {
		t.Run(want, func(t *testing.T) {
			testenv.StandIn(t, "bwrap", script)
			if err := trySandbox(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
	t.Run("a tool that is broken anyway", func(t *testing.T) {
		testenv.StandIn(t, "node", "exit 1")
		if err := trySandbox(t.Context()); err != nil {
			t.Error(err)
		}
	})
	t.Setenv("PATH", t.TempDir())
	if err := trySandbox(t.Context()); err == nil || !strings.Contains(err.Error(), "install") {
		t.Errorf("with no bubblewrap: got %v", err)
	}
}
