package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

func planPython(p Project) Plan {
	var plans []Plan
	core := p.core()
	for _, dir := range pythonRoots(core) {
		plans = append(plans, readPythonProject(core, dir).plans()...)
	}
	all := join(plans)
	all.Pins = func(name string) bool {
		return named(name, "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", ".python-version") || isRequirementsFile(name)
	}
	return all
}

// plans has the project's own plan or, if all its code is in projects below it, theirs.
func (py pythonProject) plans() (plans []Plan) {
	inner := outermost(py.foldersWith(func(name string) bool {
		return named(name, "pyproject.toml", "setup.py") && path.Dir(name) != py.dir && pathname.IsUnder(name, py.dir)
	}))
	isOwnCode := func(name string) bool {
		return Tool{Dir: py.dir, Extensions: pythonSources}.Covers(name) && !named(name, "setup.py", "noxfile.py", "tasks.py") &&
			!slices.ContainsFunc(inner, func(dir string) bool { return pathname.IsUnder(name, dir) })
	}
	if slices.ContainsFunc(py.Files, isOwnCode) {
		return []Plan{py.plan()}
	}
	for _, dir := range inner {
		plans = append(plans, readPythonProject(py.Project, dir).plans()...)
	}
	return plans
}

func (py pythonProject) plan() Plan {
	plan := Plan{HasCode: true, Checks: map[Check][]Command{}}
	var tools []string
	uses := func(tool string, folders []string) bool {
		return py.hookVersion(tool) != "" || slices.ContainsFunc(folders, func(dir string) bool { return dir == py.dir || dir == "." })
	}
	if uses("mypy", mypyFolders(py.Project)) {
		line := strings.Join(append([]string{"mypy --no-pretty"}, shell.Words(py.mypyTargets())...), " ")
		tools, plan.Checks[Types] = append(tools, "mypy"), []Command{{Dir: py.dir, Line: line, Guessed: true}}
	}
	if uses("ruff", ruffFolders(py.Project)) {
		tools, plan.Checks[Lint] = append(tools, "ruff"), []Command{{Dir: py.dir, Line: "ruff check --no-fix .", Guessed: true}}
	}
	tests := py.pythonTestsIn(py.dir)
	if len(tests) > 0 && py.usesPytest(py.dir, tests) {
		tools = append(tools, "pytest")
		if py.measuresCoverage() {
			tools = append(tools, "pytest-cov")
		}
	}
	sets := py.setsFor(tools)
	switch {
	case slices.Contains(tools, "pytest"):
		plan.Checks[Tests] = []Command{py.pytestCommand(sets)}
	case len(tests) > 0 && strings.Contains(py.text("manage.py"), "django"):
		plan.Checks[Tests] = []Command{{Dir: py.dir, Line: "python3 manage.py test", Claims: "**/*.py"}}
	default:
		plan.Checks[Tests] = py.unittestCommands(tests)
	}
	plan.Install = Command{Dir: py.dir, Line: py.install(sets)}
	return plan
}

// mypyTargets are the project's packages. Given ".", mypy stops at two scripts of one name.
func (py pythonProject) mypyTargets() (targets []string) {
	if mypyHasTargets(py.Project, py.dir) {
		return nil
	}
	for _, name := range py.own {
		top, rest, _ := strings.Cut(name, "/")
		if top == "src" && path.Ext(name) == ".py" || rest == "__init__.py" && !MayBeTest(name) {
			targets = append(targets, "./"+top)
		}
	}
	if targets == nil {
		return []string{"."}
	}
	return slices.Compact(targets)
}

func (py pythonProject) measuresCoverage() bool {
	// The options go on for as long as their lines are indented.
	options := regexp.MustCompile(`(?m)^(?:[\w.]+\.)?addopts\s*[=:](?:.*\n[ \t])*.*--cov\b`)
	return slices.ContainsFunc([]string{"pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini"}, func(name string) bool {
		return options.MatchString(py.text(name))
	})
}

// pytestCommand lists every failure, whatever the project's options say, so that old ones can be told from new.
func (py pythonProject) pytestCommand(sets []requirementSet) Command {
	line := "python3 -m pytest -rfE --tb=short --maxfail=0 --continue-on-collection-errors"
	if py.measuresCoverage() { // a run of one file would miss the project's minimum
		line += " --no-cov"
	}
	if anyLists(sets, "pytest-benchmark") {
		line += " --benchmark-disable"
	}
	return Command{Dir: py.dir, Line: line, Claims: "**/*.py"}
}

func (py pythonProject) unittestCommands(tests []string) (commands []Command) {
	for _, s := range py.unittestSuites(py.dir, tests) {
		c := s.Command()
		c.Claims = path.Join(shell.Unquoted(s.Flags[1]), "**", shell.Unquoted(s.Flags[3]))
		if !slices.Contains(commands, c) {
			commands = append(commands, c)
		}
	}
	return commands
}

func narrowPython(c Command, paths []string) (Command, bool) {
	only, ok := pytest.narrowed(c, func(s *Suite) bool {
		s.Paths = shell.Words(paths)
		return true
	})
	if ok {
		return only, true
	}
	// Discovery stays, since it decides what the tests are called. The last pattern wins.
	return unittest.narrowed(c, func(s *Suite) bool {
		s.Flags = append(s.Flags, "-p", shell.Word(path.Base(paths[0])))
		return len(paths) == 1 && len(s.Paths) == 0 && slices.Contains(s.Program, "discover")
	})
}
