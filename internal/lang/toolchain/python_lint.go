package toolchain

import (
	"path"
	"regexp"
	"slices"
)

var (
	pythonSources = []string{".py", ".pyi"}
	mypySettings  = []string{"mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"}
)

func ruffFolders(p Project) []string {
	return outermost(pythonFoldersUsing(p, "ruff", "ruff.toml", ".ruff.toml"))
}

func mypyFolders(p Project) []string { return pythonFoldersUsing(p, "mypy", mypySettings[:2]...) }

// mypyHasTargets reports whether mypy's settings say what to check. It then refuses to be given files.
func mypyHasTargets(p Project, dir string) bool {
	targets := regexp.MustCompile(`(?m)^\[(tool\.)?mypy\]\s*\n(?:[^\[\n].*\n|\n)*?\s*(files|packages|modules)\s*[=:]`)
	return slices.ContainsFunc(mypySettings, func(name string) bool { return targets.Match(p.Read(path.Join(dir, name))) })
}

func pythonLinters(p Project) (tools []Tool) {
	for _, dir := range ruffFolders(p) {
		tools = append(tools, pythonCommand(p, Tool{Name: "ruff", Check: Lint, Dir: dir, Settings: []string{"pyproject.toml", "ruff.toml", ".ruff.toml"}}))
	}
	return tools
}

// pythonWithoutServer checks types with mypy, where the project uses it or has installed it.
func pythonWithoutServer(p Project) (tools []Tool) {
	dirs := mypyFolders(p)
	if len(dirs) == 0 && (p.Has(".venv/bin/mypy") || p.Has("venv/bin/mypy")) {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		t := pythonCommand(p, Tool{Name: "mypy", Check: Types, Dir: dir, Settings: mypySettings, Scope: Whole})
		// One that is installed elsewhere must still see the project's packages.
		if python := p.nearest(dir, ".venv/bin/python", "venv/bin/python"); python != "" && path.Dir(python) != path.Dir(t.Args[0]) {
			t.Args = append(t.Args, "--python-executable="+python)
		}
		if !mypyHasTargets(p, dir) {
			t.Args = append(t.Args, `--exclude=(^|/)(venv|build|dist)/`, ".")
		}
		tools = append(tools, t)
	}
	return tools
}

// pythonFoldersUsing lists the folders that configure a tool, and the outermost of those that only depend on it.
func pythonFoldersUsing(p Project, tool string, configs ...string) []string {
	section := regexp.MustCompile(`(?m)^\[(tool\.)?` + tool + `[\].]`)
	requirement := regexp.MustCompile(`(?m)(^\s*|["'])` + tool + `\s*($|["'\[<>=~!;#])`)
	manifests := []string{"pyproject.toml", "setup.cfg"}
	dirs := p.foldersWith(func(name string) bool {
		return named(name, configs...) || named(name, manifests...) && section.Match(p.Read(name))
	})
	if len(dirs) > 0 {
		return dirs
	}
	dirs = p.foldersWith(func(name string) bool {
		isList := named(name, "pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "*requirements*.txt") || path.Base(path.Dir(name)) == "requirements"
		return isList && requirement.Match(p.Read(name))
	})
	for i, dir := range dirs {
		if path.Base(dir) == "requirements" {
			dirs[i] = path.Dir(dir)
		}
	}
	return outermost(dirs)
}

func pythonCommand(p Project, t Tool) Tool {
	t.Protocol, t.Extensions = t.Name, pythonSources
	return p.withPythonProgram(t, []string{t.Name})
}

// withPythonProgram gives a tool its command, or says that it is missing. more are other folders that may have the program.
func (p Project) withPythonProgram(t Tool, command []string, more ...string) Tool {
	program := p.program(t.Dir, command[0], append([]string{".venv/bin", "venv/bin"}, more...)...)
	if t.Args = append([]string{program}, command[1:]...); program == "" {
		t.Missing = t.Name + " is not installed: install it in the project's .venv, or on PATH"
	}
	return t
}
