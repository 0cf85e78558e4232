package toolchain

import (
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/shell"
)

var (
	jest = TestRunner{
		Name: "Jest", Command: ` (jest(\.js)?|(react-scripts|craco) test) `, Totals: `^Tests: |^No tests found, exiting with code 0`,
		Protocol: "jest", Verbs: "test",
		Switches: harmless + " --coverage --collectCoverage --watch --watchAll --bail -b -u --updateSnapshot -o --onlyChanged --json --colors --passWithNoTests",
		Dropped:  "--coverage* --collectCoverage* --watch --watchAll --bail -b -u --updateSnapshot -o --onlyChanged --changedSince --json --outputFile --reporters --colors --ci --passWithNoTests",
	}
	vitest = TestRunner{
		Name: "Vitest", Command: ` vitest(\.mjs)? `, Totals: `^      Tests  |^No test files found, exiting with code 0`,
		Protocol: "vitest", Verbs: "run watch dev",
		Switches: harmless + " --coverage --watch -w --ui --open -u --update --typecheck --passWithNoTests",
		// Types are the type checker's to follow.
		Dropped: "run watch dev --run --coverage* --watch -w --ui --open --bail -u --update --changed --reporter --outputFile* --typecheck* --passWithNoTests",
	}
	nodeTest = TestRunner{
		Name: "node:test", Command: ` (node|tsx) ([^&|;]* )?--test `, Totals: `^[#ℹ] pass \d`,
		Protocol: "node",
		Switches: harmless + " --watch --test-only --test-force-exit --test-update-snapshots --expose-gc " + experimental,
		Dropped:  "--test --watch* --experimental-test-coverage --test-coverage-* --test-reporter* --test-update-snapshots",
	}
	mocha = TestRunner{
		Name: "Mocha", Command: ` _?mocha(\.js)? `, Totals: `^  \d+ passing|^# pass \d`, Passed: `^  (\d+) passing`,
		Protocol: "mocha",
		Switches: harmless + " --recursive --check-leaks --bail -b --watch -w --parallel -p --colors --color -c --full-trace --forbid-* --sort --inline-diffs",
		Dropped:  "--watch* -w --bail -b --reporter* -R -O --colors --color -c",
	}
	ava = TestRunner{
		Name: "AVA", Command: ` ava `, Totals: `^  \d+ (tests?|known failures?) |^# pass \d`, Passed: `^  (\d+) tests? passed`,
		Protocol: "ava",
		Switches: "--verbose -v --serial -s --watch -w --fail-fast --tap -t -u --update-snapshots --color",
		Dropped:  "--verbose -v --watch -w --fail-fast --tap -t -u --update-snapshots --color",
	}
	nodeRunners = []TestRunner{jest, vitest, nodeTest, mocha, ava,
		{Name: "Bun's test runner", Command: ` bun test `, Totals: `^ *\d+ pass$`, Passed: `^ *(\d+) pass$`},
	}
)

// nodeSuites prefers a runner at the top, which covers the workspaces, and otherwise asks each of those.
func nodeSuites(p Project) (suites []Suite) {
	top := p.scriptedSuites(".")
	if len(top) > 0 && top[0].Protocol != "" {
		return top
	}
	for _, dir := range nodeProjectOf(p).members() {
		if scripted := p.scriptedSuites(dir); scripted != nil {
			suites = append(suites, scripted...)
		} else {
			suites = append(suites, p.unscriptedSuites(dir)...)
		}
	}
	switch {
	case suites != nil:
		return suites
	case top != nil:
		return top
	}
	return p.unscriptedSuites(".")
}

// scriptedSuites reads a package's test script.
func (p Project) scriptedSuites(dir string) []Suite {
	project := nodeProjectOf(p)
	suites, _ := p.callFinder(dir, nodeRunners).inLine(project.Manifest(dir).Scripts["test"], []string{"test"})
	// Yarn's Plug'n'Play has no node_modules/.bin to start a runner from.
	if len(suites) > 0 && !slices.ContainsFunc(suites, p.testsBuiltFiles) && !p.Has(".pnp.cjs") {
		return suites
	}
	if line := project.Command(Tests, dir); line != "" {
		return []Suite{{Runner: line, Dir: dir}}
	}
	return nil
}

// testsBuiltFiles reports whether a suite's tests are the output of an earlier step, as in "tsc && node --test dist".
func (p Project) testsBuiltFiles(s Suite) bool {
	return slices.ContainsFunc(s.Paths, func(word string) bool {
		folder, _, _ := strings.Cut(path.Clean(shell.Unquoted(word)), "/")
		return among("dist* build out lib .* tmp", folder) && folder != "." && folder != ".." &&
			!slices.ContainsFunc(p.Files, func(name string) bool { return strings.HasPrefix(name, path.Join(s.Dir, folder)) })
	})
}

// unscriptedSuites finds a runner by its settings, by the package's dependencies, or by what its tests import.
func (p Project) unscriptedSuites(dir string) []Suite {
	project := nodeProjectOf(p)
	m := project.Manifest(dir)
	tests := p.testsIn(dir, (*lang.Language).IsScript)
	for _, r := range []TestRunner{vitest, jest, mocha, ava} {
		name := r.Protocol
		if project.hasLike(dir, name+".config.*", name+".workspace.*", "."+name+"rc*") || m.DevDependencies[name] != "" && len(tests) > 0 {
			return []Suite{r.suite(dir, name)}
		}
	}
	if slices.ContainsFunc(tests, func(name string) bool { return strings.Contains(string(p.Read(name)), "node:test") }) {
		return []Suite{nodeTest.suite(dir, "node")}
	}
	return nil
}

func nodeLacks(p Project, s Suite) string {
	program := shell.Unquoted(s.Program[0])
	if _, err := exec.LookPath(program); err == nil || p.nearest(s.Dir, "node_modules/.bin/"+program, program) != "" {
		return ""
	}
	if program == "node" {
		return "node is not installed: put it on PATH"
	}
	return fmt.Sprintf("%s is not installed: run `%s install`", path.Base(program), nodeProjectOf(p).manager.Name)
}
