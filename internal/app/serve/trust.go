package serve

import (
	"context"
	"slices"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/ops/probe"
	"mechanic/internal/store"
)

// LoadConfig is config.Load, except that it trusts, once, a project which was already
// in use under a version of mechanic that did not ask for trust.
func LoadConfig(root string) (*config.Config, error) {
	cfg, err := config.Load(root)
	if err != nil || cfg.Registered() || !wasInUse(cfg) {
		return cfg, err
	}
	if err := cfg.Trust(cfg.Permissions()); err != nil {
		return nil, err
	}
	return config.Load(root)
}

// wasInUse is false for a project that was only ever checked, since `check` runs no command.
func wasInUse(cfg *config.Config) bool {
	repos, _ := readRegistry() // serve reports a damaged list
	if slices.ContainsFunc(repos, func(r registered) bool { return r.Root == cfg.Root }) {
		return true
	}
	if !store.Exists(cfg.StateDir) {
		return false
	}
	s, err := store.Open(cfg.StateDir)
	if err != nil {
		return false // the command will say why
	}
	defer s.Close()
	tasks, _ := s.History(1)
	return len(tasks) > 0 || slices.ContainsFunc(probe.StateKeys, func(key string) bool {
		memory, _ := store.Recall[[]byte](s, key)
		return memory != nil
	})
}

// Trust trusts the project at root as it stands, and returns its config.
func Trust(root string) (*config.Config, error) {
	cfg, err := config.Load(root)
	if err != nil {
		return nil, err
	}
	return cfg, cfg.Trust(cfg.Permissions())
}

// ReloadRunning has the project's console or server, if there is one, take up its config and trust.
func ReloadRunning(ctx context.Context, root string) (err error) {
	if writer := (remote{config.StateDir(root)}); writer.reachable() {
		_, err = writer.Do(ctx, api.Command{Op: api.Reload})
	}
	return err
}
