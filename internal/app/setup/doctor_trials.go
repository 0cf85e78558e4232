package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"mechanic/internal/check/gate"
	"mechanic/internal/config"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
	"mechanic/internal/tree/watch"
)

func examineSandbox(ctx context.Context, cfg *config.Config) []Item {
	const name = "sandbox"
	if cfg.Gates.Sandbox == "off" {
		return []Item{item(Warning, name, "off, so model-written code runs with your network and your files").fix(`set gates.sandbox to "on"`)}
	}
	if err := gate.Sandbox(ctx); err != nil {
		return []Item{item(Warning, name, "%v", err).fix("until that is put right, a diff for an issue or an improvement is run only once you approve it")}
	}
	return []Item{item(OK, name, "tried: tools and temporary files work in it, and another process's environment and port are out of reach")}
}

// examineFiles tries a write and the watcher, both of which depend on the file system.
func examineFiles(ctx context.Context, cfg *config.Config) []Item {
	parent := os.TempDir()
	if !sameVolume(parent, cfg.Root) {
		parent = cfg.Root
	}
	dir, err := os.MkdirTemp(parent, ".mechanic-doctor-*.tmp")
	if err != nil {
		return []Item{item(Warning, "writes", "cannot be tried: %v", err).fix("let this user write in %s", parent)}
	}
	defer os.RemoveAll(dir)
	return []Item{tryWrite(dir), tryWatcher(ctx, dir)}
}

func sameVolume(a, b string) bool {
	var statA, statB syscall.Stat_t
	return syscall.Stat(a, &statA) == nil && syscall.Stat(b, &statB) == nil && statA.Dev == statB.Dev
}

func tryWrite(dir string) Item {
	const name = "writes"
	if err := tree.TryExchange(dir); err != nil {
		return item(Warning, name, "two files cannot be exchanged (%v), so a save in the instant of a write could be lost", err).
			fix("keep the project on a local disk, such as APFS or ext4")
	}
	return item(OK, name, "tried: two files were exchanged in one step")
}

func tryWatcher(ctx context.Context, dir string) Item {
	const name, file, patience = "watcher", "saved.js", 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	w, err := watchASave(ctx, dir, file)
	if err != nil {
		return item(Warning, name, "cannot be tried: %v", err).fix("see that files can be made in %s", filepath.Dir(dir))
	}
	for batch := range w.Changes() {
		switch {
		case !slices.Contains(batch.Paths, file):
		case w.Status().Watched == 0:
			return item(Warning, name, "the system has no watch to spare, so a save is noticed a second or two late").
				fix("raise fs.inotify.max_user_watches and max_user_instances on Linux, or ulimit -n on macOS")
		default:
			return item(OK, name, "tried: a save was noticed")
		}
	}
	return item(Warning, name, "a save raised no event in %s, so a save may take a minute to be noticed", patience).fix("keep the project on a local disk")
}

// watchASave makes a file, watches it, and saves it. It is named as a root so that no ignore rule hides it.
func watchASave(ctx context.Context, dir, file string) (*watch.Watcher, error) {
	if err := os.WriteFile(filepath.Join(dir, file), nil, 0o600); err != nil {
		return nil, err
	}
	w, err := watch.Start(ctx, watch.Options{Set: files.Set{Root: dir, Roots: []string{file}}})
	if err != nil {
		return nil, err
	}
	return w, os.WriteFile(filepath.Join(dir, file), []byte("\n"), 0o600)
}
