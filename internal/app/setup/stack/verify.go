package stack

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"mechanic/internal/config"
	"mechanic/internal/lang/toolchain"
)

// goCompile builds every package and its tests, with all their errors, and runs none: a test may need a database.
const goCompile = "go test -vet=off -gcflags=-e -exec=true ./..."

// verify returns the type checks of the projects that hold some consumers or, with none of those, the generated code.
func (p *Project) verify(ctx context.Context, consumers []string, outputs config.Paths) string {
	if command := p.typeCheck(consumers); command != "" {
		return command
	}
	return p.typeCheck(filter(slices.Sorted(maps.Keys(p.code(ctx))), outputs.Match))
}

func (p *Project) typeCheck(files []string) string {
	var commands []string
	checkers := []struct {
		applies  func(name string) bool
		manifest string
		commands func(dir string, files []string) []string
	}{
		{func(name string) bool { return path.Ext(name) == ".go" }, "go.mod", func(dir string, _ []string) []string { return []string{in(dir, goCompile)} }},
		{isScript, "tsconfig.json", p.typeScriptCheck},
		{func(name string) bool { return path.Ext(name) == ".py" }, "pyproject.toml", p.pythonCheck},
	}
	for _, checker := range checkers {
		byProject := map[string][]string{}
		for _, name := range filter(files, checker.applies) {
			if dir := p.nearest(name, checker.manifest); dir != "" {
				byProject[dir] = append(byProject[dir], name)
			}
		}
		for _, dir := range slices.Sorted(maps.Keys(byProject)) {
			commands = append(commands, checker.commands(dir, byProject[dir])...)
		}
	}
	return strings.Join(commands, " && ")
}

func (p *Project) typeScriptCheck(dir string, _ []string) (commands []string) {
	if script := p.npm.Command(toolchain.Types, dir); script != "" {
		_, name, _ := strings.Cut(script, " run ")
		// A script named "types" may well be the generator.
		if tasks := p.find(packageScript, []string{dir}, []string{name}); p.runs(tasks, "tsc tsgo vue-tsc svelte-check astro nuxt nuxi") {
			return []string{in(dir, tasks[0].line)}
		}
	}
	compiler := "tsc"
	if p.dependsOn(dir, "vue-tsc") {
		compiler = "vue-tsc"
	}
	for _, project := range p.typeScriptProjects(dir) {
		commands = append(commands, p.npx(dir)+" "+compiler+" --noEmit -p "+quotePath(project))
	}
	return commands
}

// typeScriptProjects returns a folder, or the projects that its config refers to if it has no files: that would always pass.
func (p *Project) typeScriptProjects(dir string) (projects []string) {
	var settings struct {
		Files, Include []string
		References     []struct{ Path string }
	}
	plain, _ := hujson.Standardize(append(p.read(path.Join(dir, "tsconfig.json")), '\n'))
	_ = json.Unmarshal(plain, &settings) // the compiler will say what is wrong with it
	if settings.Files == nil && settings.Include == nil || len(settings.Files)+len(settings.Include) > 0 {
		return []string{dir}
	}
	for _, reference := range settings.References {
		if path.Base(reference.Path) != "tsconfig.node.json" { // the bundler's config
			projects = append(projects, p.resolve(dir, reference.Path)...)
		}
	}
	return projects
}

// pythonCheck runs a type checker that the project has settings for, on the packages that hold some files.
func (p *Project) pythonCheck(dir string, files []string) []string {
	var tops []string
	for _, name := range files {
		top, _, _ := strings.Cut(relative(dir, name), "/")
		tops = append(tops, quotePath(top))
	}
	manifest, launcher := path.Join(dir, "pyproject.toml"), ""
	if p.nearest(manifest, "uv.lock") != "" {
		launcher = "uv run --no-sync "
	} else if p.nearest(manifest, "poetry.lock") != "" {
		launcher = "poetry run "
	}
	// The quickest is first. Tests are checked too, and the project may never have held them to its warnings.
	for _, checker := range []string{"ty check -c terminal.error-on-warning=false", "pyright", "mypy"} {
		name, _, _ := strings.Cut(checker, " ")
		if text := string(p.read(manifest)); tops != nil && (strings.Contains(text, "[tool."+name+"]") || strings.Contains(text, "[tool."+name+".")) {
			return []string{in(dir, launcher+checker+" "+strings.Join(sortedSet(tops), " "))}
		}
	}
	return nil
}

func (p *Project) runs(tasks []*task, programs string) bool {
	return slices.ContainsFunc(tasks, func(t *task) bool {
		return slices.ContainsFunc(t.calls, func(c call) bool { return c.launching(programs) >= 0 })
	})
}

// TestsNeedServices reports whether the test script at the root seems to need a browser or a database.
func (p *Project) TestsNeedServices() bool {
	const services = "playwright cypress wdio nightwatch testcafe karma ng docker docker-compose start-server-and-test prisma"
	return p.runs(p.find(packageScript, []string{"."}, []string{"test"}), services) ||
		p.named("*.prisma") != nil && p.dependsOn(".", "prisma")
}

// TypeCheck returns a command that compiles the code of the project at the root, or "".
func (p *Project) TypeCheck() string {
	switch {
	case p.has("go.mod"):
		return goCompile
	case p.has("tsconfig.json"):
		return strings.Join(p.typeScriptCheck(".", nil), " && ")
	}
	return ""
}
