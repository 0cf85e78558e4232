package setup

import (
	"cmp"
	"context"
	"errors"

	"mechanic/internal/config"
	"mechanic/internal/ops/github"
	"mechanic/internal/tree/git"
)

func usesIssues(cfg *config.Config) bool {
	return cfg.Issues.Repo != "" || cfg.Issues.API.Raw != "" || cfg.Issues.Triage
}

// examineBranchWork covers issues and improvements, where the config or the remote suggests them.
func examineBranchWork(ctx context.Context, cfg *config.Config) (items []Item) {
	repo, _, err := github.Locate(ctx, cfg)
	issues := usesIssues(cfg) || err == nil
	if !issues && !cfg.Improve.Enabled {
		return nil
	}
	items = append(items, examineRemote(ctx, cfg, issues))
	if wrong, ok := errors.AsType[*config.Error](err); ok && issues {
		items = append(items, item(Missing, "github", "%s %s", wrong.At, wrong.Text).fix("%s", cmp.Or(wrong.Hint, "export it, or add it to .env")))
	} else if issues && github.Token(ctx, cfg) == "" {
		items = append(items, item(needed(usesIssues(cfg)), "github", "no token, so no pull request can be opened on %s", repo).
			fix("export GITHUB_TOKEN, or run: gh auth login"))
	} else if issues {
		items = append(items, item(OK, "github", "there is a token to try on %s", repo))
	}
	if cfg.Improve.Enabled && len(cfg.Reviewers) < 2 {
		items = append(items, item(Warning, "reviewers", "fewer than two, so every improvement waits for a person").fix(`list two in "reviewers"`))
	}
	return items
}

// examineRemote does not show the remote's address, which may hold a token.
func examineRemote(ctx context.Context, cfg *config.Config, issues bool) Item {
	const name = "remote"
	repo := git.Open(cfg.Root)
	if _, err := repo.Resolve(ctx, "HEAD"); err != nil {
		return item(needed(usesIssues(cfg) || cfg.Improve.Enabled), name, "%s has no git commit to branch from", cfg.Root).fix("run git init, and commit")
	}
	switch _, err := repo.Run(ctx, "config", "--get", "remote.origin.url"); {
	case err == nil:
		return item(OK, name, "branches are pushed to origin")
	case issues || cfg.Improve.Push:
		return item(needed(issues), name, "there is no origin to push branches to").fix("run: git remote add origin URL")
	}
	return item(OK, name, "none, and improve.push is off")
}
