package gate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-yaml"

	"mechanic/internal/config"
)

// part is one of a gate's commands. In a monorepo a gate may have one for each
// workspace, judged apart, so that an old failure in one hides nothing in the next.
type part struct {
	Dir  string `json:"dir"`
	Line string `json:"line"`
	// Script is the package script that Line runs, if it runs one.
	Script string `json:"script,omitempty"`
	// Guessed means that only a settings file speaks of the tool, which may not be installed.
	Guessed bool `json:"guessed,omitempty"`
}

func (p part) String() string {
	if p.Dir == "." {
		return p.Line
	}
	return fmt.Sprintf("(in %s) %s", p.Dir, p.Line)
}

// plan is the commands for one commit.
type plan struct {
	Setup    part              `json:"setup"`
	SetupKey string            `json:"setupKey"`
	Gates    map[string][]part `json:"gates"`
	// Berry is Yarn 2 or later, under which a script's words mean nothing to a shell.
	Berry bool `json:"berry,omitempty"`
}

type manifest struct {
	PackageManager  string
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
	Workspaces      json.RawMessage
	ESLintConfig    json.RawMessage
}

// survey reads a commit, so that detection needs no tree and no edit can sway it.
type survey struct {
	blobs map[string]string
	read  func(name string) []byte

	manager string // npm, pnpm, yarn or bun
	top     string // the folder that it installs from
	locked  bool
}

var lockFiles = [][2]string{
	{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"},
	{"package-lock.json", "npm"}, {"npm-shrinkwrap.json", "npm"},
}

func (g *Gates) detect(ctx context.Context, base string) (plan, error) {
	blobs, err := g.Tree.Blobs(ctx, base)
	s := &survey{blobs: blobs, read: func(name string) []byte {
		content, readErr := g.Tree.Read(ctx, base, name)
		err = cmp.Or(err, readErr)
		return bytes.TrimPrefix(content, []byte("\ufeff"))
	}}
	p := s.plan(g.cfg.Gates)
	return p, err
}

func (s *survey) plan(set config.Gates) plan {
	s.findManager()
	p := plan{Setup: part{Dir: ".", Line: set.Setup}, Gates: map[string][]part{}, Berry: s.berry()}
	if set.Setup == "" {
		p.Setup = part{Dir: s.top, Line: s.install()}
	}
	p.SetupKey = s.setupKey(p.Setup)
	for name, line := range map[string]string{Types: set.Types, Lint: set.Lint, Tests: set.Test} {
		if line != "" {
			p.Gates[name] = []part{{Dir: ".", Line: line, Script: s.scriptOf(line)}}
		} else {
			p.Gates[name] = s.parts(name)
		}
	}
	return p
}

func (s *survey) has(dir string, patterns ...string) bool {
	for name := range s.blobs {
		if path.Dir(name) == dir && slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, path.Base(name)) }) {
			return true
		}
	}
	return false
}

func (s *survey) manifest(dir string) (m manifest) {
	_ = json.Unmarshal(s.read(path.Join(dir, "package.json")), &m) // the package manager will say what is wrong with it
	return m
}

// findManager looks upward too, since the project may be one workspace of its repository.
func (s *survey) findManager() {
	const deepest = 8
	s.manager, s.top = "npm", "."
	for dir, depth := ".", 0; depth < deepest && s.blobs["package.json"] != ""; dir, depth = path.Join(dir, ".."), depth+1 {
		named, _, _ := strings.Cut(s.manifest(dir).PackageManager, "@")
		for _, lock := range lockFiles {
			if s.blobs[path.Join(dir, lock[0])] != "" && (named == "" || named == lock[1]) {
				s.manager, s.top, s.locked = lock[1], dir, true
				return
			}
		}
		if slices.Contains([]string{"pnpm", "yarn", "bun"}, named) {
			s.manager, s.top = named, dir
			return
		}
	}
}

func (s *survey) install() string {
	m := s.manifest(".")
	switch {
	case s.locked && s.manager == "npm":
		return "npm ci"
	case s.locked && s.berry():
		return "yarn install --immutable"
	case s.locked:
		return s.manager + " install --frozen-lockfile"
	case len(m.Dependencies)+len(m.DevDependencies)+len(s.workspaces()) > 0:
		return s.manager + " install"
	}
	return ""
}

func (s *survey) berry() bool {
	return s.manager == "yarn" && s.blobs[path.Join(s.top, ".yarnrc.yml")] != ""
}

// setupKey changes when the command does, or a lock file, or where none is committed, a manifest.
func (s *survey) setupKey(setup part) string {
	sum := sha256.New()
	fmt.Fprintln(sum, setup)
	for _, name := range slices.Sorted(maps.Keys(s.blobs)) {
		base := path.Base(name)
		if slices.ContainsFunc(lockFiles, func(lock [2]string) bool { return lock[0] == base }) ||
			path.Ext(base) == ".lock" || base == "go.sum" || base == "requirements.txt" || !s.locked && base == "package.json" {
			fmt.Fprintln(sum, name, s.blobs[name])
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// workspaces lists the folders of the project's own packages.
func (s *survey) workspaces() (dirs []string) {
	var listed struct{ Packages []string }
	if declared := s.manifest(".").Workspaces; json.Unmarshal(declared, &listed.Packages) != nil && json.Unmarshal(declared, &listed) != nil {
		var pnpm struct{ Packages []string }
		_ = yaml.Unmarshal(s.read("pnpm-workspace.yaml"), &pnpm)
		listed = pnpm
	}
	for name := range s.blobs {
		dir, member := path.Dir(name), false
		if path.Base(name) != "package.json" || dir == "." {
			continue
		}
		for _, pattern := range listed.Packages {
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

// parts prefers a script at the top, and otherwise asks each workspace.
func (s *survey) parts(gate string) (parts []part) {
	top, scripted := s.script(gate, ".")
	if scripted {
		return []part{top}
	}
	top, found := s.tool(gate, ".")
	if found && gate == Lint { // ESLint covers every folder below its config
		return []part{top}
	}
	for _, dir := range s.workspaces() {
		if p, ok := s.script(gate, dir); ok {
			parts = append(parts, p)
		} else if p, ok := s.tool(gate, dir); ok {
			parts = append(parts, p)
		}
	}
	// Where workspaces have their own, a tsconfig at the top may be only what they extend.
	if found && parts == nil {
		return []part{top}
	}
	return parts
}

var scriptNames = map[string][]string{
	Types: {"typecheck", "type-check", "check-types", "check:types", "types"},
	Lint:  {"lint"},
	Tests: {"test"},
}

// script passes over one that would never end, or would rewrite the change it is judging.
func (s *survey) script(gate, dir string) (part, bool) {
	scripts := s.manifest(dir).Scripts
	for _, name := range scriptNames[gate] {
		body := scripts[name]
		unfit := slices.ContainsFunc(strings.Fields(body), func(word string) bool {
			return slices.Contains([]string{"--watch", "--watchAll", "--fix", "--write"}, word)
		})
		if body != "" && !unfit && !strings.Contains(body, "no test specified") {
			return part{Dir: dir, Line: s.manager + " run " + name, Script: body}, true
		}
	}
	return part{}, false
}

// scriptOf returns the package script that a configured command runs, if that is all it does.
func (s *survey) scriptOf(line string) string {
	words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word == "run" })
	if len(words) != 2 || words[0] != s.manager {
		return ""
	}
	return s.manifest(".").Scripts[words[1]]
}

// tool finds a gate by its settings, where no script runs it.
func (s *survey) tool(gate, dir string) (part, bool) {
	m := s.manifest(dir)
	var line string
	switch {
	case gate == Types && s.has(dir, "tsconfig.json"):
		// Without --build, a config that only refers to others checks nothing, and passes.
		if line = "tsc --noEmit"; bytes.Contains(s.read(path.Join(dir, "tsconfig.json")), []byte(`"references"`)) {
			line = "tsc --build"
		}
	case gate == Lint && (m.ESLintConfig != nil || s.has(dir, "eslint.config.*", ".eslintrc*")):
		line = "eslint ."
	case gate == Tests && (s.has(dir, "vitest.{config,workspace}.*") || strings.Contains(m.Scripts["test"], "vitest")):
		line = "vitest run"
	case gate == Tests && (s.has(dir, "jest.config.*") || strings.Contains(m.Scripts["test"], "jest")):
		line = "jest"
	default:
		return part{}, false
	}
	if s.berry() { // which has no node_modules/.bin
		line = "yarn run --top-level " + line
	}
	return part{Dir: dir, Line: line, Guessed: true}, true
}
