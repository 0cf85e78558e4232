package gate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/config"
	"mechanic/internal/lang/npm"
)

// part is one of a gate's commands. In a monorepo a gate may have one for each
// workspace, judged apart, so that an old failure in one hides nothing in the next.
type part struct {
	Dir  string `json:"dir"`
	Line string `json:"line"`
	// Script is what Line comes to, if it runs a package script.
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

// survey reads a commit, so that detection needs no tree and no edit can sway it.
type survey struct {
	npm.Project
	blobs   map[string]string
	manager npm.Manager
}

func newSurvey(blobs map[string]string, read func(name string) []byte) *survey {
	contents := map[string][]byte{} // each read is a process
	project := npm.Project{
		Has: func(name string) bool { return blobs[name] != "" },
		Read: func(name string) []byte {
			if contents[name] == nil {
				contents[name] = read(name)
			}
			return contents[name]
		},
	}
	return &survey{project, blobs, project.Manager()}
}

func (g *Gates) detect(ctx context.Context, base string) (plan, error) {
	blobs, err := g.Tree.Blobs(ctx, base)
	p := newSurvey(blobs, func(name string) []byte {
		content, readErr := g.Tree.Read(ctx, base, name)
		err = cmp.Or(err, readErr)
		return content
	}).plan(g.cfg.Gates)
	return p, err
}

func (s *survey) plan(set config.Gates) plan {
	p := plan{Setup: part{Dir: ".", Line: set.Setup}, Gates: map[string][]part{}, Berry: s.berry()}
	if set.Setup == "" {
		p.Setup = part{Dir: s.manager.Dir, Line: s.install()}
	}
	p.SetupKey = s.setupKey(p.Setup)
	for name, line := range map[string]string{Types: set.Types, Lint: set.Lint, Tests: set.Test} {
		if line != "" {
			p.Gates[name] = []part{{Dir: ".", Line: line, Script: s.Manifest(".").Expand(line)}}
		} else {
			p.Gates[name] = s.parts(name)
		}
	}
	return p
}

func (s *survey) hasLike(dir string, patterns ...string) bool {
	for name := range s.blobs {
		if path.Dir(name) == dir && slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, path.Base(name)) }) {
			return true
		}
	}
	return false
}

func (s *survey) install() string {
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

func (s *survey) berry() bool {
	return s.manager.Name == "yarn" && s.Has(path.Join(s.manager.Dir, ".yarnrc.yml"))
}

// setupKey changes when the command does, or a lock file, or where none is committed, a manifest.
func (s *survey) setupKey(setup part) string {
	sum := sha256.New()
	fmt.Fprintln(sum, setup)
	for _, name := range slices.Sorted(maps.Keys(s.blobs)) {
		base := path.Base(name)
		if npm.IsLockFile(name) || path.Ext(base) == ".lock" || base == "go.sum" || base == "requirements.txt" || !s.manager.Locked && base == "package.json" {
			fmt.Fprintln(sum, name, s.blobs[name])
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// members lists the folders of the project's own packages.
func (s *survey) members() (dirs []string) {
	patterns := s.Workspaces()
	for name := range s.blobs {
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
	for _, dir := range s.members() {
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

var scriptFor = map[string]npm.Check{Types: npm.Types, Lint: npm.Lint, Tests: npm.Test}

func (s *survey) script(gate, dir string) (part, bool) {
	line := s.Command(scriptFor[gate], dir)
	return part{Dir: dir, Line: line, Script: s.Manifest(dir).Expand(line)}, line != ""
}

// tool finds a gate by its settings, where no script runs it.
func (s *survey) tool(gate, dir string) (part, bool) {
	m := s.Manifest(dir)
	var line string
	switch {
	case gate == Types && s.hasLike(dir, "tsconfig.json"):
		// Without --build, a config that only refers to others checks nothing, and passes.
		if line = "tsc --noEmit"; bytes.Contains(s.Read(path.Join(dir, "tsconfig.json")), []byte(`"references"`)) {
			line = "tsc --build"
		}
	case gate == Lint && (m.ESLintConfig != nil || s.hasLike(dir, "eslint.config.*", ".eslintrc*")):
		line = "eslint ."
	case gate == Tests && (s.hasLike(dir, "vitest.{config,workspace}.*") || strings.Contains(m.Scripts["test"], "vitest")):
		line = "vitest run"
	case gate == Tests && (s.hasLike(dir, "jest.config.*") || strings.Contains(m.Scripts["test"], "jest")):
		line = "jest"
	default:
		return part{}, false
	}
	if s.berry() { // which has no node_modules/.bin
		line = "yarn run --top-level " + line
	}
	return part{Dir: dir, Line: line, Guessed: true}, true
}
