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

// ignoring is git's view of one folder.
type ignoring struct {
	repo    *repository // nil outside git
	prefix  string      // The folder's path in the repository, empty or ending in a slash.
	layers  []layer     // Weakest first.
	ignored bool        // The folder is ignored, so only what is tracked in it counts.
}

// layer is one ignore file.
type layer struct {
	rules rules
	depth int // The length of the prefix of the folder it speaks for.
}

func ignoringAlone() ignoring {
	return ignoring{layers: []layer{{rules: parseIgnoreFile(usualOutput)}}}
}

// ignoringAt gathers the rules that dir inherits from a repository above it. A
// project which that repository ignores is not part of it, and stands alone.
func ignoringAt(dir string) ignoring {
	dir = pathname.Real(dir)
	var below []string
	for !onDisk(dir)(".git") {
		if dir == filepath.Dir(dir) {
			return ignoringAlone()
		}
		below, dir = append(below, filepath.Base(dir)), filepath.Dir(dir)
	}
	var g ignoring
	for _, name := range slices.Backward(below) {
		var kept bool
		if g, kept = g.enter(dir, onDisk(dir)).child(name, true); !kept {
			return ignoringAlone()
		}
		dir = filepath.Join(dir, name)
	}
	return g
}

func (g ignoring) enter(dir string, has func(name string) bool) ignoring {
	if has(".git") {
		g = ignoring{repo: openRepository(dir)}
		for _, name := range g.repo.excludeFiles {
			g = g.withFile(name)
		}
	}
	if has(".gitignore") {
		g = g.withFile(filepath.Join(dir, ".gitignore"))
	}
	return g
}

func (g ignoring) withFile(name string) ignoring {
	if rs := parseIgnoreFile(g.spelling(readText(name))); len(rs) > 0 {
		g.layers = append(slices.Clip(g.layers), layer{rs, len(g.prefix)})
	}
	return g
}

// spelling lowers the case where git does, as it does on macOS.
func (g ignoring) spelling(s string) string {
	if g.repo != nil && g.repo.ignoreCase {
		return strings.ToLower(s)
	}
	return s
}

// child returns the view of an entry, and whether git keeps it. No rule hides a tracked file.
func (g ignoring) child(name string, folder bool) (ignoring, bool) {
	name = g.prefix + g.spelling(name)
	for i, decided := len(g.layers)-1, g.ignored; i >= 0 && !decided; i-- {
		g.ignored, decided = g.layers[i].rules.judge(name[g.layers[i].depth:], folder)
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
