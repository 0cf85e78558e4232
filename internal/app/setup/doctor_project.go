package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/job/contract/source"
	"mechanic/internal/lang/npm"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/ops/github"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
	"mechanic/internal/tree/git"
)

func indexed(key string, i int) string { return fmt.Sprintf("%s[%d]", key, i) }

// examineNodes gives each node one item if all is well, and otherwise one for each problem.
func examineNodes(ctx context.Context, cfg *config.Config) (items []Item) {
	for i, n := range cfg.Nodes {
		name, key := "node "+n.ID, indexed("nodes", i)
		problems := examineContract(ctx, cfg, name, key, n)
		for _, pattern := range n.Owns {
			if matches, _ := files.Glob(cfg.Root, []string{pattern}); matches == nil {
				problems = append(problems, item(Missing, name, "it owns %s, which matches no file", pattern).fix("correct %s.owns", key))
			}
		}
		if n.Verify == "" {
			problems = append(problems, item(Warning, name, "nothing checks its edits but the parser").fix("set %s.verify", key))
		}
		problems = append(problems, examineCommand(cfg.Root, name, key+".generate", n.Generate)...)
		problems = append(problems, examineCommand(cfg.Root, name, key+".verify", n.Verify)...)
		problems = append(problems, examineCommand(cfg.Root, name, key+".producer", n.Producer.Command)...)
		if module := n.Producer.Module; module != "" && !moduleExists(pathname.Abs(cfg.Root, module)) {
			problems = append(problems, item(Missing, name, "its producer %s is not there", module).fix("correct %s.producer.module", key))
		}
		items = append(items, problems...)
		if problems == nil {
			items = append(items, item(OK, name, "keeps %s true to %s", strings.Join(slices.Concat(n.Generates, n.Owns), ", "), n.Consumes))
		}
	}
	return items
}

func moduleExists(path string) bool { return exists(path) || exists(path+".js") }

func examineContract(ctx context.Context, cfg *config.Config, name, key string, n config.Node) []Item {
	version := source.NewReader(cfg.Root).Now(ctx, n)
	contract, problem := version.Parse()
	switch makers := cfg.MakersOf(n); {
	case version.Content == nil && makers != nil:
		return []Item{item(Missing, name, "its contract %s is not there", problem.File).fix("run the producer of %s once", cfg.Nodes[makers[0]].ID)}
	case version.Content == nil:
		return []Item{item(Missing, name, "its contract %s is not there", problem.File).fix("correct %s.consumes", key)}
	case problem != nil:
		return []Item{item(Missing, name, "its contract does not parse: %s:%d: %s", problem.File, problem.Line, problem.Message).fix("correct the file")}
	case !contract.Has(n.ContractPath):
		return []Item{item(Missing, name, "%s has no %s", n.Consumes, strings.Join(n.ContractPath, ".")).fix("correct %s.contractPath", key)}
	}
	return nil
}

// examineRepair covers the rest of what the config points at.
func examineRepair(_ context.Context, cfg *config.Config) (items []Item) {
	if err := (files.Set{Root: cfg.Root, Roots: cfg.Repair.Roots}).Validate(); err != nil {
		items = append(items, item(Missing, "repair", "%v", err).fix("correct repair.roots"))
	}
	items = append(items, examineCommand(cfg.Root, "repair", "repair.verify", cfg.Repair.Verify)...)
	for _, pattern := range cfg.Repair.Logs {
		if matches, _ := files.Glob(cfg.Root, []string{pattern}); matches == nil {
			items = append(items, item(Warning, "logs", "%s matches no file yet", pattern).fix("if it should by now, correct repair.logs"))
		} else {
			items = append(items, item(OK, "logs", "%s matches %d", pattern, len(matches)))
		}
	}
	for i, p := range cfg.Probes {
		items = append(items, examineCommand(cfg.Root, "probe "+p.Name, indexed("probes", i)+".command", p.Command)...)
	}
	return items
}

// examinePackages catches the usual reason that a verify command which exists cannot run.
func examinePackages(_ context.Context, cfg *config.Config) []Item {
	project := npm.In(cfg.Root)
	manifest := project.Manifest(".")
	if len(manifest.Dependencies)+len(manifest.DevDependencies) == 0 || project.Has(".pnp.cjs") {
		return nil
	}
	for dir := cfg.Root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "node_modules")) {
			return nil
		}
	}
	verifies := cfg.Repair.Verify != "" || len(cfg.Nodes) > 0
	return []Item{item(needed(verifies), "packages", "the project's dependencies are not installed, so its checks cannot run").fix("%s install", project.Manager().Name)}
}

func examineVariables(_ context.Context, cfg *config.Config) (items []Item) {
	var names []string
	users := map[string][]string{}
	note := func(key string, value config.Expanded) {
		if name := value.Unset; name != "" {
			users[name] = append(users[name], key)
			if len(users[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	for key, model := range distinctModels(cfg) {
		note(key+".endpoint", model.Endpoint)
		note(key+".key", model.Key)
	}
	for _, p := range cfg.Probes {
		note("probe "+p.Name, cmp.Or(p.URL, p.Path))
	}
	note("issues.api", cfg.Issues.API)
	note("notify.slack", cfg.Notify.Slack)
	note("notify.email", cfg.Notify.Email.SMTP)
	for _, name := range names {
		items = append(items, item(Warning, name, "not set, which switches off %s", strings.Join(users[name], ", ")).fix("export it, or add it to .env"))
	}
	return items
}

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
	switch {
	case repo.Origin(ctx) != "":
		return item(OK, name, "branches are pushed to origin")
	case issues || cfg.Improve.Push:
		return item(needed(issues), name, "there is no origin to push branches to").fix("run: git remote add origin URL")
	}
	return item(OK, name, "none, and improve.push is off")
}

// examineCheckers names the type checkers, linters and test runners that follow each save, and those that cannot.
func examineCheckers(ctx context.Context, cfg *config.Config) (items []Item) {
	project := toolchain.In(cfg.Root)
	project.Files, _ = files.Set{Root: cfg.Root, Roots: cfg.Repair.Roots}.List(ctx) // another exam reports bad roots
	add := func(check toolchain.Check, what fmt.Stringer, missing string) {
		if problem, remedy, _ := strings.Cut(missing, ": "); missing != "" {
			items = append(items, item(Warning, check, "%s", problem).fix("%s", remedy))
		} else {
			items = append(items, item(OK, check, "%s", what))
		}
	}
	for _, check := range []toolchain.Check{toolchain.Types, toolchain.Lint} {
		for _, tool := range project.ToolsFor(check, cfg.Gates.Command(check)) {
			add(check, tool, tool.Missing)
			if len(tool.Uninstalled) > 0 {
				add(check, tool, "not checked in "+strings.Join(tool.Uninstalled, ", ")+": install the packages there")
			}
		}
	}
	for _, suite := range project.Suites(cfg.Gates.Test) {
		add(toolchain.Tests, suite, suite.Missing)
		if suite.Protocol == "" {
			for _, lack := range examineCommand(filepath.Join(cfg.Root, suite.Dir), toolchain.Tests, "the test command", suite.Runner) {
				items[len(items)-1] = item(Warning, toolchain.Tests, "%s", lack.Detail).fix("install it, or set gates.test")
			}
		}
	}
	return slices.Compact(items)
}
