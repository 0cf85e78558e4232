package serve

import (
	"log/slog"
	"testing"

	"mechanic/internal/app/queue"
	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/pathname"
)

func TestNoCredentialInOriginReachesTheQueue(t *testing.T) {
	dir := t.TempDir()
	testenv.Git(t, dir, "init", "--quiet")
	for origin, want := range map[string]string{
		"https://sample:pass@git.example.com/a/b.git":   "https://git.example.com/a/b.git",
		"https://sample:p%s/s@git.example.com/a/b.git":  "https://git.example.com/a/b.git",
		"https://git.example.com/a/b.git?token=sample1": "https://git.example.com/a/b.git",
		"ssh://git@git.example.com/a/b.git":             "ssh://git@git.example.com/a/b.git",
	} {
		testenv.Git(t, dir, "config", "remote.origin.url", origin)
		if got, err := sourceOf(t.Context(), dir); got.Origin != want {
			t.Errorf("%s became %q, %v", origin, got.Origin, err)
		}
	}
}

func TestACloneIsNotEmptiedWhileADecisionWaitsInIt(t *testing.T) {
	t.Setenv("MECHANIC_STATE_DIR", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	source := queue.Source{Origin: "origin.git", Folder: "web"}
	testenv.Write(t, cloneOf(source), map[string]string{"web/a.js": "a"})
	host, err := openIdleClone(source)
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	if err := host.App().Store.Commit(store.Change{Tasks: []*task.Task{{State: task.Quarantined}}}); err != nil {
		t.Fatal(err)
	}
	if emptied, err := emptyClone(t.Context(), cloneOf(source), host.App()); emptied || err != nil || testenv.Read(t, host.App().Config.Root, "a.js") != "a" {
		t.Errorf("emptied: %v, %v", emptied, err)
	}
}

func TestACloneHasTheTrustOfTheMachineThatFoundTheWork(t *testing.T) {
	for name, value := range map[string]string{"MECHANIC_STATE_DIR": t.TempDir(), "XDG_CONFIG_HOME": t.TempDir(), config.TrustVariable: "", "LLM_ENDPOINT": ""} {
		t.Setenv(name, value)
	}
	origin := pathname.Real(t.TempDir())
	testenv.Write(t, origin, map[string]string{config.FileName: `{"gates": {"test": "make test"}}`})
	if _, err := Trust(origin); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, origin, map[string]string{config.FileName: `{"gates": {"test": "make test", "lint": "make lint"}}`})
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "."}, {"commit", "--quiet", "--message=Start"}} {
		testenv.Git(t, origin, args...)
	}
	finder, err := LoadConfig(origin)
	if err != nil {
		t.Fatal(err)
	}
	w := &worker{log: slog.New(slog.DiscardHandler)}
	host, err := w.openClone(t.Context(), queue.Order{Source: queue.Source{Origin: origin}, Settings: finder.Portable(), Trusted: finder.Granted()})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	if cfg := host.App().Config; cfg.Gates.Test != "make test" || len(cfg.Withheld) != 1 || cfg.Withholds("gates.lint") == nil {
		t.Fatalf("the clone has %+v, and is refused %+v", cfg.Gates, cfg.Withheld)
	}
}
