package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
)

// usualOutput stands in for the .gitignore that a folder outside git seldom has.
const usualOutput = "dist/\nbuild/\nout/\ntarget/\ncoverage/\nvendor/\nbower_components/\nvenv/\n.venv/\n__pycache__/\n" +
	".tox/\n.mypy_cache/\n.next/\n.nuxt/\n.svelte-kit/\n.turbo/\n.cache/\n.yarn/\n.terraform/\n.hg/\n.svn/\n"

// ignoreState is what git needs to decide which entries of one folder are ignored.
type ignoreState struct {
	repo    *repository // nil outside git
	prefix  string      // The folder's path in the repository, empty or ending in a slash.
	layers  []layer     // Weakest first.
	ignored bool        // The folder is ignored, so only what is tracked in it counts.
}

// layer is one ignore file.
type layer struct {
	rules rules
	depth int // The length of the prefix of the folder that holds it.
}

func ignoreStateOutsideGit() ignoreState {
	return ignoreState{layers: []layer{{rules: parseIgnoreFile(usualOutput)}}}
}

// ignoreStateAt gathers the rules that dir inherits from a repository above it. A
// project which that repository ignores is not part of it, and stands alone.
func ignoreStateAt(dir string) ignoreState {
	dir = pathname.Real(dir)
	var below []string
	for !onDisk(dir)(".git") {
		if dir == filepath.Dir(dir) {
			return ignoreStateOutsideGit()
		}
		below, dir = append(below, filepath.Base(dir)), filepath.Dir(dir)
	}
	var g ignoreState
	for _, name := range slices.Backward(below) {
		var kept bool
		g, kept = g.enter(dir, onDisk(dir)).child(name, true)
		if !kept {
			return ignoreStateOutsideGit()
		}
		dir = filepath.Join(dir, name)
	}
	return g
}

func (g ignoreState) enter(dir string, has func(name string) bool) ignoreState {
	if has(".git") {
		g = ignoreState{repo: openRepository(dir)}
		for _, name := range g.repo.excludeFiles {
			g = g.withFile(name)
		}
	}
	if has(".gitignore") {
		g = g.withFile(filepath.Join(dir, ".gitignore"))
	}
	return g
}

func (g ignoreState) withFile(name string) ignoreState {
	if rs := parseIgnoreFile(g.foldCase(readText(name))); len(rs) > 0 {
		g.layers = append(slices.Clip(g.layers), layer{rs, len(g.prefix)})
	}
	return g
}

// foldCase lowers the case where git does, as it does on macOS.
func (g ignoreState) foldCase(s string) string {
	if g.repo != nil && g.repo.ignoreCase {
		return strings.ToLower(s)
	}
	return s
}

// child returns an entry's state, and whether git keeps it. No rule hides a tracked file.
func (g ignoreState) child(name string, folder bool) (ignoreState, bool) {
	name = g.prefix + g.foldCase(name)
	for i, decided := len(g.layers)-1, g.ignored; i >= 0 && !decided; i-- {
		g.ignored, decided = g.layers[i].rules.match(name[g.layers[i].depth:], folder)
	}
	if folder {
		g.prefix = name + "/"
	}
	return g, !g.ignored || g.repo != nil && g.repo.tracks(name)
}

// readText reads one of git's optional files.
func readText(name string) string {
	text, _ := os.ReadFile(name)
	return string(text)
}
