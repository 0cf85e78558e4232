package toolchain

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// purposes are the words in a set's name that say what it is for. A tool's name stands for itself.
var purposes = map[string]string{
	"run": "base common main prod production", "dev": "dev develop development local",
	"test": "test tests testing unit pytest", "mypy": "mypy typing types type typecheck",
}

// isFor reports whether a set's name says that, and nothing more. "test-oldest" may clash with "test".
func (s requirementSet) isFor(purpose string) bool {
	words := strings.FieldsFunc(strings.ToLower(s.name), func(c rune) bool { return strings.ContainsRune("-_./", c) })
	words = slices.DeleteFunc(words, func(word string) bool { return among("requirements txt hatch", word) })
	if purpose == "run" && s.kind != fileSet {
		return false
	}
	return (len(words) > 0 || purpose == "run") && !slices.ContainsFunc(words, func(word string) bool { return !among(purposes[purpose], word) })
}

func anyLists(sets []requirementSet, name string) bool {
	return slices.ContainsFunc(sets, func(s requirementSet) bool {
		return slices.ContainsFunc(s.requirements, func(requirement string) bool { return packageOf(requirement) == name })
	})
}

// setsFor chooses what the tests and some tools need. Not everything: extras may clash, or weigh gigabytes.
func (py pythonProject) setsFor(tools []string) (chosen []requirementSet) {
	all := py.requirementSets()
	if py.installer() != "pip" { // a requirements file is then an export of the lock file, or the docs'
		all = slices.DeleteFunc(all, func(s requirementSet) bool { return s.kind == fileSet })
	}
	where := func(keep func(requirementSet) bool) []requirementSet {
		return slices.DeleteFunc(slices.Clone(all), func(s requirementSet) bool { return !keep(s) })
	}
	meantFor := func(purpose string) []requirementSet {
		return where(func(s requirementSet) bool { return s.isFor(purpose) })
	}
	chosen = meantFor("test")
	if py.installer() == "pip" {
		chosen = append(chosen, py.toxSets(all)...)
	}
	if len(chosen) == 0 || py.installer() != "pip" {
		chosen = append(chosen, meantFor("dev")...)
	}
	chosen = append(meantFor("run"), chosen...)
	if slices.Contains(tools, "mypy") { // for its stubs
		chosen = append(chosen, meantFor("mypy")...)
	}
	for _, tool := range tools {
		if anyLists(chosen, tool) {
			continue
		}
		if listing := where(func(s requirementSet) bool { return anyLists([]requirementSet{s}, tool) }); len(listing) > 0 {
			chosen = append(chosen, slices.MinFunc(listing, func(a, b requirementSet) int { return cmp.Compare(len(a.requirements), len(b.requirements)) }))
		} else {
			chosen = append(chosen, requirementSet{looseSet, tool, []string{strings.TrimSuffix(tool+"=="+py.hookVersion(tool), "==")}})
		}
	}
	return chosen
}

func (py pythonProject) installer() string {
	poetry := py.manifest.Tool.Poetry
	switch {
	case py.has("uv.lock"), py.uvWorkspace() != "":
		return "uv"
	case py.has("poetry.lock"), poetry != nil && poetry.Dependencies != nil:
		return "poetry"
	}
	return "pip"
}

// uvWorkspace is the folder of the uv workspace that the project is or lies in, or "".
func (py pythonProject) uvWorkspace() string {
	for dir := range pathname.FoldersAbove(path.Join(py.dir, "pyproject.toml")) {
		if bytes.Contains(py.Read(path.Join(dir, "pyproject.toml")), []byte("[tool.uv.workspace]")) {
			return dir
		}
	}
	return ""
}

// install makes a .venv in which the project is editable, so that it imports the code as it is changed.
func (py pythonProject) install(sets []requirementSet) string {
	names, requirements := map[setKind][]string{}, map[setKind][]string{}
	for _, s := range sets {
		if !slices.Contains(names[s.kind], s.name) {
			names[s.kind] = append(names[s.kind], s.name)
		}
		requirements[s.kind] = append(requirements[s.kind], s.requirements...)
	}
	var steps []string
	step := func(program string, args ...string) {
		if len(args) > 0 {
			steps = append(steps, program+" "+strings.Join(shell.Words(args), " "))
		}
	}
	const pip = ".venv/bin/python -m pip install"
	switch py.installer() {
	case "uv":
		args := []string{"sync"}
		workspace := py.uvWorkspace()
		if py.Has(path.Join(cmp.Or(workspace, py.dir), "uv.lock")) {
			args = append(args, "--frozen")
		}
		if workspace != "" { // whose members share one environment
			args = append(args, "--all-packages", "--inexact")
		}
		step("uv", slices.Concat(args, each("--group", names[groupSet]), each("--extra", names[extraSet]))...)
		step("uv pip install", requirements[looseSet]...)
	case "poetry":
		args := slices.Concat([]string{"install", "--no-interaction"}, each("--with", names[groupSet]), each("--extras", names[extraSet]))
		step("POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry", args...)
		step(pip, requirements[looseSet]...)
	default:
		// One at a time, since two files may pin one package differently, and one with hashes admits nothing else.
		for _, name := range names[fileSet] {
			step(pip, "-r", name)
		}
		// The project comes last, in case a file installed a fixed copy of it.
		rest := slices.Concat(requirements[groupSet], requirements[looseSet])
		if py.isPackage() {
			rest = append(rest, "-e", strings.TrimSuffix(".["+strings.Join(names[extraSet], ",")+"]", "[]"))
		} else {
			rest = slices.Concat(rest, py.manifest.Project.Dependencies, requirements[extraSet])
		}
		if step(pip, rest...); steps == nil {
			return "python3 -m venv --without-pip .venv"
		}
		steps = slices.Insert(steps, 0, "python3 -m venv .venv")
	}
	return strings.Join(steps, " && ")
}

// isPackage is false of an application, which runs from its folder and which setuptools may refuse to build.
func (py pythonProject) isPackage() bool {
	inSrc := slices.ContainsFunc(py.own, func(name string) bool { return strings.HasPrefix(name, "src/") })
	return py.has("setup.py") || py.manifest.BuildSystem != nil || py.manifest.Project.Name != "" && inSrc
}

func each(flag string, values []string) (args []string) {
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}
