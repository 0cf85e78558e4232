package setup

import (
	"context"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/ops/tools"
	"mechanic/internal/tree/files"
)

// examineOwnTools covers what `mechanic tools install` fetches, for a project that has a use for it.
func examineOwnTools(ctx context.Context, cfg *config.Config) []Item {
	const name = "tools"
	var uses []string
	if cfg.Improve.Enabled || len(cfg.Reviewers) > 0 {
		uses = append(uses, "a DOM for improvements")
	}
	names, _ := files.Set{Root: cfg.Root}.List(ctx) // another exam reports a folder that cannot be read
	if len(toolchain.Project{Files: names}.Themes()) > 0 {
		uses = append(uses, "theme-check for the lint gate")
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
