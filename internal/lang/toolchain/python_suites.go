package toolchain

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/shell"
	"mechanic/internal/text/lazy"
)

var (
	pytest = TestRunner{
		Name: "pytest", Command: ` py\.?test `, Totals: `^(=+ )?(\d+ [a-z]+|no tests ran).* in [\d.]+ ?s`, Passed: `^(?:=+ )?(?:\d+ failed, )?(\d+) passed.* in [\d.]+ ?s`,
		Protocol: "pytest",
		Switches: "-[qvxsl] -vv* -qq -r?* --quiet --verbose --exitfirst --lf --ff --last-failed --pdb --strict* --doctest-modules --cov-branch --cov-append --disable-warnings --continue-on-collection-errors --benchmark-disable",
		Dropped:  "-x --exitfirst --maxfail --lf --last-failed --pdb --cov* --junit* --html --snapshot-update -f --looponfail",
	}
	unittest = TestRunner{
		Name: "unittest", Command: ` unittest `,
		Protocol: "unittest", Verbs: "discover", Switches: "-[vqfbc] --verbose --quiet --failfast --buffer --catch --locals", Dropped: "-f --failfast",
	}

	needsPytest = lazy.Regexp(`(?m)^(async )?def test|^(import|from) pytest\b|^class Test\w*:`)
)

func pythonSuites(p Project) (suites []Suite) {
	for _, dir := range pythonRoots(p) {
		tests := p.pythonTestsIn(dir)
		switch {
		case len(tests) == 0:
		case p.usesPytest(dir, tests):
			suites = append(suites, pytest.suite(dir, "python3", "-m", "pytest"))
		default:
			suites = append(suites, p.unittestSuites(dir, tests)...)
		}
	}
	return suites
}

func (p Project) pythonTestsIn(dir string) []string {
	return p.testsIn(dir, func(l *lang.Language) bool { return l == lang.Of("a.py") })
}

func (p Project) usesPytest(dir string, tests []string) bool {
	mentions := func(name string) bool { return strings.Contains(string(p.Read(path.Join(dir, name))), "pytest") }
	return slices.ContainsFunc([]string{"pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"}, mentions) ||
		slices.ContainsFunc(tests, func(name string) bool { return path.Base(name) == "conftest.py" || needsPytest().Match(p.Read(name)) })
}

// unittestSuites has one for each folder that discovery must start from, since it enters only packages.
func (p Project) unittestSuites(dir string, tests []string) (suites []Suite) {
	for _, name := range tests {
		start, pattern := path.Dir(name), "test*.py"
		for start != dir && p.Has(path.Join(start, "__init__.py")) {
			start = path.Dir(start)
		}
		if !named(name, pattern) {
			pattern = "*_test.py"
		}
		if named(name, pattern) && strings.Contains(string(p.Read(name)), "unittest") {
			s := unittest.suite(dir, "python3", "-m", "unittest", "discover")
			from, _ := filepath.Rel(dir, start) // both are relative
			s.Flags = []string{"-s", shell.Quoted("./" + from), "-p", shell.Quoted(pattern)}
			suites = append(suites, s)
		}
	}
	return suites
}

// pythonLacks can tell that pytest is missing only from an environment that is the project's own.
func pythonLacks(p Project, s Suite) string {
	settings := p.nearest(s.Dir, ".venv/pyvenv.cfg", "venv/pyvenv.cfg")
	if settings == "" {
		if _, err := shell.LookPath("python3"); err != nil {
			return "python3 is not installed: put it on PATH"
		}
		return ""
	}
	venv := In(filepath.Dir(settings))
	if s.Runner == pytest.Name && !venv.Has("bin/pytest") && !strings.Contains(string(venv.Read("pyvenv.cfg")), "site-packages = true") {
		return "pytest is not installed: install it in the project's " + filepath.Base(venv.Root)
	}
	return ""
}
