package setup

import (
	"context"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/ops/tools"
)

// examineOwnTools covers what `mechanic tools install` fetches, for a project that has a use for it.
func examineOwnTools(_ context.Context, cfg *config.Config) []Item {
	const name = "tools"
	var uses []string
	if cfg.Improve.Enabled || len(cfg.Reviewers) > 0 {
		uses = append(uses, "a DOM for improvements")
	}
	if uses == nil {
		return nil
	}
	dir, err := tools.Dir()
	if err != nil {
		return []Item{item(Warning, name, "not installed: %s", strings.Join(uses, ", ")).fix("run: mechanic tools install")}
	}
	return []Item{item(OK, name, "%s, in %s", strings.Join(uses, ", "), dir)}
}
