package suite

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/lang"
	"mechanic/internal/shell"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// isScript takes in components too, which hold scripts.
func isScript(l *lang.Language) bool { return l.IsScript() || l.Scripts != nil }

// followingImports is for a runner that can follow imports itself, and so knows the project's aliases and plugins.
// It chooses among the words that make it run everything, some test files, or the tests of some sources.
func (x *run) followingImports(flags []string, whole, byFile, bySource string) ([]string, bool) {
	sources, all := x.changedSources(isScript)
	x.delegated = !all && len(sources) > 0 && x.runnerCanFollow(sources)
	if x.delegated {
		return slices.Concat([]string{bySource}, x.words(append(sources, x.testsNaming(sources, isScript)...)), x.Flags, flags), true
	}
	files, all := x.selectedFiles(isScript)
	if all {
		return slices.Concat([]string{whole}, x.Paths, x.Flags, flags), true
	}
	files = slices.DeleteFunc(files, func(name string) bool { return len(x.Paths) > 0 && !x.passesFilters(name) })
	return slices.Concat([]string{byFile}, x.words(files), x.Flags, flags), len(files) > 0
}

// runnerCanFollow is false where the runner's own search would miss tests. No import leads to a deleted file any more,
// it cannot keep to the script's paths as well, and Jest sees nothing outside its folder or its "roots".
func (x *run) runnerCanFollow(sources []string) bool {
	unseen := func(name string) bool {
		return x.isSetUp(name) || !x.Request.Dir.Exists(name) || x.Protocol == "jest" && !x.covers(name)
	}
	setsRoots := func(name string) bool {
		base := path.Base(name)
		return x.covers(name) && (base == "package.json" || strings.Contains(base, "jest")) && jestRoots().Match(x.read(name))
	}
	return !x.again && len(x.Paths) == 0 && !slices.ContainsFunc(sources, unseen) && (x.Protocol != "jest" || !slices.ContainsFunc(x.Files, setsRoots))
}

var jestRoots = lazy.Regexp(`\b(roots|rootDir)["']?:`)

// passesFilters takes the script's paths as Vitest and Jest do, for parts of a test's name. One that is a pattern may match anything.
func (x *run) passesFilters(name string) bool {
	return slices.ContainsFunc(x.Paths, func(word string) bool {
		return strings.ContainsAny(word, "$`*?+[({|\\^") || strings.Contains(strings.ToLower("./"+x.fromSuite(name)), strings.ToLower(shell.Unquoted(word)))
	})
}

func vitestArguments(x *run) ([]string, bool) {
	return x.followingImports([]string{"--run", `--reporter="$reporters/vitest.mjs"`, "--passWithNoTests", "--coverage.enabled=false", "--bail=0"}, "run", "run", "related")
}

func jestArguments(x *run) ([]string, bool) {
	flags := []string{"--ci", `--reporters="$reporters/jest.cjs"`, "--passWithNoTests", "--coverage=false", "--bail=0", "--watchman=false", "--testLocationInResults"}
	return x.followingImports(flags, "", "--runTestsByPath", "--findRelatedTests")
}

// nodeTests are the files that node --test finds by itself.
var nodeTests = []string{"**/{test,test-*,*[._-]test}.{js,cjs,mjs,ts,cts,mts}", "**/test/**/*.{js,cjs,mjs,ts,cts,mts}"}

func nodeArguments(x *run) ([]string, bool) {
	flags := slices.Concat(x.Flags, []string{"--test", `--require="$reporters/node_progress.cjs"`, `--test-reporter="$reporters/node.mjs"`})
	files, all := x.selectedFiles(isScript)
	if all {
		return append(flags, x.Paths...), true
	}
	files = slices.DeleteFunc(files, func(name string) bool { return !x.isNodeTest(x.fromSuite(name)) })
	return append(flags, x.words(files)...), len(files) > 0
}

func (x *run) isNodeTest(name string) bool {
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }
	if len(x.Paths) == 0 {
		return slices.ContainsFunc(nodeTests, matches)
	}
	return slices.ContainsFunc(x.Paths, func(word string) bool {
		pattern := path.Clean(shell.Unquoted(word))
		// What a variable or a command comes to is not known, so it may be any test.
		within := pathname.IsUnder(name, pattern) || strings.ContainsAny(word, "$`(")
		return matches(pattern) || within && slices.ContainsFunc(nodeTests, matches)
	})
}

var specialInGlob = lazy.Regexp(`[^\w/.-]|.$`)

// avaArguments names files by patterns that are not their very names. AVA would take a name for a test even if its settings say otherwise.
func avaArguments(x *run) ([]string, bool) {
	x.Program = slices.Clone(x.Program[:len(x.Program)-1])
	if !slices.Contains(x.Program, "node") {
		x.Program = append(x.Program, "node")
	}
	flags := slices.Concat([]string{`"$reporters/ava.mjs"`, "--tap", "--no-fail-fast"}, x.Flags)
	files, all := x.selectedFiles(isScript)
	if all || len(x.Paths) > 0 {
		return append(flags, x.Paths...), all || len(files) > 0
	}
	for _, name := range files {
		flags = append(flags, shell.Quoted("./"+specialInGlob().ReplaceAllString(x.fromSuite(name), "?")))
	}
	return flags, len(files) > 0
}
