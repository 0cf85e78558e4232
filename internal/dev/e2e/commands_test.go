package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "mechanic/internal/dev/e2e"
	"mechanic/internal/dev/testenv"
)

func TestInterruptedProbesDoNotReportHealth(t *testing.T) {
	t.Parallel()
	p := New(t, files{configFile: fmt.Sprintf(`{"probes": [{"name": "slow", "kind": "command", "command": %q}]}`, held)})
	probes := p.Start("probes")
	awaitHeld(p)
	probes.Signal(syscall.SIGTERM)
	probes.Wait(1).Says("stopped")
}

func TestServiceWithAMistakeInItsFlagsIsNotInstalled(t *testing.T) {
	t.Parallel()
	p := New(t, nil)
	p.Env = append(p.Env, "PATH="+filepath.Join(p.Home, "none")) // so that no real service manager could be reached
	before := testenv.Fingerprint(t, p.Home)
	p.Run(2, "service", "install", "--", "--leese", "2m").Says("unknown flag: --leese")
	p.Run(2, "service", "install", "stray").Says("stray")
	if testenv.Fingerprint(t, p.Home) != before {
		t.Error("something was written")
	}
}

func TestAnOverrideThatTheEnvironmentOutranksSaysSo(t *testing.T) {
	t.Parallel()
	p := New(t, nil)
	p.Run(0, "config", "set", "model.endpoint", testenv.FreeAddress(t)).Says("LLM_ENDPOINT wins")
	p.Run(2, "config", "set", "reviewers", `[{"name": "a"}, {"name": "a"}]`).Says("config set: reviewers[1]: is the same reviewer as reviewers[0]")
	if _, err := os.Stat(filepath.Join(p.Dir, configFile)); err == nil {
		t.Error("the project was written to")
	}
}
