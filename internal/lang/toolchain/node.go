package toolchain

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/npm"
)

var node = Toolchain{
	Name:      "Node",
	Manifests: []string{"package.json", "tsconfig.json"},
	Installed: []string{
		"node_modules/.package-lock.json", "node_modules/.modules.yaml", "node_modules/.yarn-*", "node_modules/.prisma/client/*.d.ts",
		".next/types/*.ts", ".svelte-kit/*.d.ts", "packages/*/dist/index.d.*",
	},
	Programs: []string{"node", "npm", "npx", "corepack", "pnpm", "yarn", "bun", "deno"},
	Script: func(p Project, check Check) Command {
		c, _ := nodeProjectOf(p).script(check, ".")
		return c
	},
	Expand:      func(p Project, line string) string { return nodeProjectOf(p).Manifest(".").Expand(line) },
	Plan:        planNode,
	Withheld:    []string{"NODE_ENV"}, // the gates are development dependencies
	Narrow:      narrowNode,
	Tools:       map[Check]func(Project) []Tool{Types: typeScriptTools, Lint: nodeLinters},
	Readers:     []diagnostic.Reader{readTSC, readESLint, readWarningTotal, readVitest, readJest, readTAP, readSpec, readAVA, readMocha, readXO, readPrettier},
	TestRunners: nodeRunners,
	Formatters:  nodeFormatters,
	Suites:      nodeSuites,
	Lacks:       nodeLacks,
}

type nodeProject struct {
	npm.Project
	files   []string
	manager npm.Manager
}

func nodeProjectOf(p Project) *nodeProject {
	project := npm.Project{Has: p.Has, Read: p.Read}
	return &nodeProject{project, p.Files, project.Manager()}
}

func planNode(p Project) Plan {
	s := nodeProjectOf(p)
	plan := Plan{Install: Command{Dir: s.manager.Dir, Line: s.install()}, Checks: map[Check][]Command{}, OpaqueScripts: s.berry()}
	for _, check := range Checks {
		for _, c := range s.commands(check) {
			for _, step := range s.split(check, c) {
				plan.add(step.check, step.Command)
			}
		}
	}
	plan.HasCode = slices.ContainsFunc(p.core().Files, func(name string) bool {
		return slices.Contains(lintedScripts, path.Ext(name)) && !named(name, ".*", "*.config.*", "[Gg]ulpfile.*", "Gruntfile.*")
	})
	plan.Pins = func(name string) bool {
		return npm.IsLockFile(name) || !s.manager.Locked && path.Base(name) == "package.json"
	}
	return plan
}

func (s *nodeProject) hasLike(dir string, patterns ...string) bool {
	for _, name := range s.files {
		if path.Dir(name) == dir && slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, path.Base(name)) }) {
			return true
		}
	}
	return false
}

func (s *nodeProject) install() string {
	m := s.Manifest(".")
	switch {
	case s.manager.Locked && s.manager.Name == "npm":
		return "npm ci"
	case s.manager.Locked && s.berry():
		return "yarn install --immutable"
	case s.manager.Locked:
		return s.manager.Name + " install --frozen-lockfile"
	case len(m.Dependencies)+len(m.DevDependencies)+len(s.members()) > 0:
		return s.manager.Name + " install"
	}
	return ""
}

func (s *nodeProject) berry() bool {
	return s.manager.Name == "yarn" && s.Has(path.Join(s.manager.Dir, ".yarnrc.yml"))
}

// members lists the folders of the project's own packages.
func (s *nodeProject) members() (dirs []string) {
	patterns := s.Workspaces()
	for _, name := range s.files {
		dir, member := path.Dir(name), false
		if path.Base(name) != "package.json" || dir == "." {
			continue
		}
		for _, pattern := range patterns {
			pattern, excludes := strings.CutPrefix(pattern, "!")
			if matches, _ := doublestar.Match(path.Clean(pattern), dir); matches {
				member = !excludes
			}
		}
		if member {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

// commands prefers a script at the top, and otherwise asks each workspace.
func (s *nodeProject) commands(check Check) (commands []Command) {
	top, scripted := s.script(check, ".")
	if scripted {
		return []Command{top}
	}
	top, found := s.tool(check, ".")
	if found && check == Lint { // ESLint covers every folder below its config
		return []Command{top}
	}
	for _, dir := range s.members() {
		if p, ok := s.script(check, dir); ok {
			commands = append(commands, p)
		} else if p, ok := s.tool(check, dir); ok {
			commands = append(commands, p)
		}
	}
	// Where workspaces have their own, a tsconfig at the top may be only what they extend.
	if found && commands == nil {
		return []Command{top}
	}
	return commands
}

func (s *nodeProject) script(check Check, dir string) (Command, bool) {
	line := s.Command(check, dir)
	return Command{Dir: dir, Line: line, Script: s.Manifest(dir).Expand(line)}, line != ""
}

// tool finds a check by its settings, where no script runs it.
func (s *nodeProject) tool(check Check, dir string) (Command, bool) {
	m := s.Manifest(dir)
	var line string
	switch {
	case check == Types && s.hasLike(dir, "tsconfig.json"):
		// Without --build, a config that only refers to others checks nothing, and passes.
		if line = "tsc --noEmit"; bytes.Contains(s.Read(path.Join(dir, "tsconfig.json")), []byte(`"references"`)) {
			line = "tsc --build"
		}
	case check == Lint && (m.ESLintConfig != nil || s.hasLike(dir, "eslint.config.*", ".eslintrc*")):
		line = "eslint ."
	case check == Tests && (s.hasLike(dir, "vitest.{config,workspace}.*") || strings.Contains(m.Scripts["test"], "vitest")):
		line = "vitest run"
	case check == Tests && (s.hasLike(dir, "jest.config.*") || strings.Contains(m.Scripts["test"], "jest")):
		line = "jest"
	default:
		return Command{}, false
	}
	if s.berry() { // which has no node_modules/.bin
		line = "yarn run --top-level " + line
	}
	return Command{Dir: dir, Line: line, Guessed: true}, true
}
