package toolchain

import (
	"path"
	"slices"

	"mechanic/internal/shell"
)

// planGo covers the module at the top, and each module that has tests. One without is often a list of tools, or an example.
func planGo(p Project) Plan {
	p.Files = slices.DeleteFunc(slices.Clone(p.Files), GoIgnores)
	suites := goSuites(p)
	modules := p.core().foldersHolding("go.mod")
	var plans []Plan
	for _, dir := range modules {
		tested := slices.ContainsFunc(suites, func(s Suite) bool { return s.Dir == dir })
		if tested || slices.Contains(outermost(modules), dir) && p.hasGoIn(dir) {
			plans = append(plans, planGoModule(p, dir, tested))
		}
	}
	all := join(plans)
	all.Pins = func(name string) bool { return named(name, "go.mod", "go.sum", "go.work") }
	return all
}

func (p Project) hasGoIn(dir string) bool {
	return slices.ContainsFunc(p.core().Files, Tool{Dir: dir, Extensions: []string{".go"}}.Covers)
}

func planGoModule(p Project, dir string, tested bool) Plan {
	plan := Plan{HasCode: true, Checks: map[Check][]Command{
		Types: {{Dir: dir, Line: "go build -o /dev/null ./..."}}, // or a lone program is written, perhaps over a folder
		Lint:  {{Dir: dir, Line: "go vet ./..."}},
	}}
	if !p.Has(path.Join(dir, "vendor/modules.txt")) {
		plan.Install = Command{Dir: dir, Line: "go mod download"}
	}
	if tested {
		plan.Checks[Tests] = []Command{{Dir: dir, Line: "go test -v -fullpath ./...", Verbose: true, Claims: "**/*.go"}}
	}
	return plan
}

// narrowGo runs the files' packages, which is the least that Go can build.
func narrowGo(c Command, paths []string) (Command, bool) {
	return goTest.narrowed(c, func(s *Suite) bool {
		s.Paths = nil
		for _, name := range paths {
			s.Paths = append(s.Paths, shell.Word("./"+path.Dir(name)))
		}
		s.Paths = slices.Compact(slices.Sorted(slices.Values(s.Paths)))
		return true
	})
}
