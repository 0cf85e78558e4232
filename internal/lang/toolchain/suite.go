package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/lang"
	"mechanic/internal/text/pathname"
)

// Suite is the tests of one part of a project, and how their runner is called. Nothing in it names the project's own folder.
type Suite struct {
	// Runner is "Vitest" or "go test", or the line itself for a command that is not known.
	Runner string
	Dir    string
	// Missing, if set, says why it cannot run, and what to do.
	Missing string

	// Protocol is the runner's. If it is empty, Runner is a line for the shell, which passes or fails as a whole.
	Protocol string
	// The call is these in turn. Each is a word for the shell, as the project's script has it: "TZ=UTC", "mocha", "--exit", "'test/*.js'".
	Env, Program, Flags, Paths []string

	label string // tells apart two suites of one runner in one folder
}

// String is "Vitest", or "Vitest in packages/web". No two suites of a project have the same.
func (s Suite) String() string { return strings.TrimSuffix(s.Runner+s.label+" in "+s.Dir, " in .") }

// Suites lists the project's tests. configured is the config's line for them, or "". It needs Root and Files, and runs nothing.
func (p Project) Suites(configured string) (all []Suite) {
	if configured = strings.TrimSpace(configured); configured != "" {
		all = p.configuredSuites(configured)
	} else {
		for _, t := range Table {
			if t.Suites != nil {
				all = append(all, t.Suites(p)...)
			}
		}
	}
	return p.described(all)
}

// configuredSuites keeps a line whole if it has steps of its own, which may be what the tests need.
func (p Project) configuredSuites(line string) []Suite {
	suites, others := p.callFinder(".", testRunners()).inLine(line, nil)
	if len(suites) == 0 || others || slices.ContainsFunc(suites, p.testsBuiltFiles) {
		return []Suite{{Runner: line, Dir: "."}}
	}
	return suites
}

// described drops the suites that repeat one, and fills in what the others lack and how they differ.
func (p Project) described(found []Suite) (all []Suite) {
	for _, s := range found {
		namesake := func(other Suite) bool { return other.Runner == s.Runner && other.Dir == s.Dir }
		if slices.ContainsFunc(all, func(other Suite) bool { return namesake(other) && other.Command() == s.Command() }) {
			continue
		}
		if slices.ContainsFunc(all, namesake) {
			s.label = " (" + s.Command().Line + ")"
		}
		for _, t := range Table {
			if t.Lacks != nil && slices.ContainsFunc(t.TestRunners, func(r TestRunner) bool { return r.Name == s.Runner }) {
				s.Missing = t.Lacks(p, s)
			}
		}
		all = append(all, s)
	}
	return all
}

// suite is a call of the runner with nothing of the project's own.
func (r TestRunner) suite(dir string, program ...string) Suite {
	return Suite{Runner: r.Name, Dir: dir, Protocol: r.Protocol, Program: program}
}

// testsIn lists the test files in a folder and below it that are in some languages.
func (p Project) testsIn(dir string, is func(*lang.Language) bool) []string {
	return slices.DeleteFunc(slices.Clone(p.Files), func(name string) bool {
		return !pathname.IsUnder(name, dir) || !is(lang.Of(name)) || !MayBeTest(name) || IsFixture(name)
	})
}

// MayBeTest reports whether a file is named as its language's tests are, or lies in a folder of tests.
func MayBeTest(name string) bool {
	patterns := strings.Fields(lang.Of(name).Tests)
	return len(patterns) > 0 && (inFolder(name, "test tests __tests__ spec") ||
		slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path.Base(name)) }))
}

// Subject is what a file is about, by its name: "cart" for cart.js, cart/index.ts, test_cart.py and cart.test.js.
func Subject(name string) string {
	subject := pathname.Stem(name)
	for _, mark := range []string{".test", ".spec", "_test", "_spec", "-test", "-spec"} {
		subject = strings.TrimSuffix(subject, mark)
	}
	subject = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(subject, "test_"), "test-"), "_")
	if subject == "index" || subject == "init__" {
		return path.Base(path.Dir(name))
	}
	return subject
}

// IsFixture reports whether a file lies where tests keep what they read.
func IsFixture(name string) bool { return inFolder(name, "testdata *fixture* __snapshots__ __mocks__") }

func inFolder(name, patterns string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return among(patterns, folder) })
}
