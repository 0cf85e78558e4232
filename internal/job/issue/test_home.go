package issue

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mechanic/internal/engine/guard"
	"mechanic/internal/lang"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/text/lazy"
)

// scaffolding matches the helpers and fixtures among tests, and tests of types, which are no home for a new one.
var scaffolding = lazy.Regexp(`(?i)fixtures?/|__mocks__/|e2e/|helpers?[./]|setup\.|conftest|__init__|test-d\.`)

// mostTests is how many existing tests, and how many fixtures, an edit may reach. Each is read before it.
const mostTests = 200

var fixture = lazy.Regexp(`(?i)(^|/)_*fixtures?_*/`)

// isFixture reports whether a file may hold the rows of a table that some test reads.
func isFixture(name string) bool {
	return guard.IsTest(name) && fixture().MatchString(name) && lang.MayBeImported(name) && !autoloaded().MatchString(name)
}

// fixturesIn lists the fixtures that a new test could be a row in. Tables lie near the top, and sample projects below.
func fixturesIn(tree []string) []string {
	fixtures := slices.DeleteFunc(slices.Clone(tree), func(name string) bool { return !isFixture(name) })
	slices.SortStableFunc(fixtures, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	return fixtures[:min(len(fixtures), mostTests)]
}

// homesFor lists the test files that a new test of source could join, the best first. ranked are those with the issue's words.
func homesFor(source string, tree, ranked []string) []string {
	scores := map[string]float64{}
	homes := slices.DeleteFunc(slices.Clone(tree), func(name string) bool { return !isRunnableTest(name) || !canTest(name, source) })
	for _, name := range homes {
		scores[name] = nearness(source, name)
		if i := slices.Index(ranked, name); i >= 0 {
			scores[name] += 4 / float64(1+i)
		}
	}
	slices.SortStableFunc(homes, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return homes[:min(len(homes), mostTests)]
}

func canTest(test, source string) bool {
	return lang.Of(source).Tests == "" || lang.Related(test, source)
}

// nearness rates a test by the folders and the name that it shares with a source file.
func nearness(source, test string) (score float64) {
	for dir := path.Dir(source); dir != "."; dir = path.Dir(dir) {
		if strings.HasPrefix(test, dir+"/") {
			score += 4
		}
	}
	if lang.Of(source).PackagePerFolder && path.Dir(test) == path.Dir(source) {
		score += 4
	}
	if toolchain.Subject(test) == toolchain.Subject(source) {
		score += 3
	}
	return score
}

// newTestName returns the best home, or with none a new file beside the source.
func newTestName(source string, homes, tree []string) string {
	language := lang.Of(source)
	if len(homes) > 0 && (!language.PackagePerFolder || path.Dir(homes[0]) == path.Dir(source)) {
		return homes[0]
	}
	pattern := cmp.Or(language.TestName, "*.test"+path.Ext(source))
	if !guard.IsTest(strings.Replace(pattern, "*", "a", 1)) {
		pattern = "*.test.js"
	}
	for subject := toolchain.Subject(source); ; subject += "_more" {
		if name := path.Join(path.Dir(source), strings.Replace(pattern, "*", subject, 1)); !slices.Contains(tree, name) {
			return name
		}
	}
}
