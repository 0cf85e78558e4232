package stack

import (
	"path"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/engine/guard"
	"mechanic/internal/text/lazy"
)

// pythonExport is the step before a generator, in a project whose API description is printed by its Python app.
var pythonExport = &stack{name: "Python app", id: "backend"}

var (
	pythonModel = lazy.Regexp(`(?m)^class \w+\(.*\b(SQLModel|BaseModel|\w*Schema|\w*Serializer)\b`)
	pythonRoute = lazy.Regexp(`(?m)^\s*@\w+\.(get|post|put|patch|delete|route)\(`)
)

// withExports puts before each generator the export that writes its contract, and drops those with no contract here.
func (p *Project) withExports(generators []*generator) (all []*generator) {
	for _, g := range generators {
		export := p.exportOf(g.inputs[0])
		if export != nil && !slices.ContainsFunc(all, export.repeats) {
			all = append(all, export)
		}
		present := slices.ContainsFunc(g.inputs, func(input string) bool {
			return p.matching(input) != nil || p.npm.Has(input) ||
				slices.ContainsFunc(generators, func(maker *generator) bool { return config.Paths(maker.outputs).Match(input) })
		})
		switch {
		case present:
			all = append(all, g)
		case export != nil: // With no description to compare, the models are the contract.
			g.inputs, g.command, g.second = export.inputs, export.command+" && "+g.command, append(g.second, export.outputs...)
			all = append(all, g)
		}
	}
	return all
}

// exportOf returns the Python command that writes a file, as a generator whose contract is the app's models.
func (p *Project) exportOf(file string) *generator {
	for _, t := range p.tasks {
		for i, c := range t.own {
			if c.written == nil || c.launching("python python3") < 0 {
				continue
			}
			if p.endsUpAs(file, p.resolve(c.dir, c.stdout), t.own[i+1:]) {
				c.stdout = relative(c.dir, file)
			} else if !slices.Contains(p.resolve(c.dir, c.operands("")...), file) {
				continue
			}
			if strings.Join(c.written[:min(2, len(c.written))], " ") == "uv run" && !c.hasFlag("--no-sync") {
				c.written = slices.Insert(slices.Clone(c.written), 2, "--no-sync")
			}
			if models := p.pythonModels(c.dir); models != nil {
				return &generator{stack: pythonExport, dir: c.dir, command: c.line(c.written[0]), flow: flow{inputs: models, outputs: []string{file}}}
			}
		}
	}
	return nil
}

// endsUpAs reports whether a call's output is a file, or is moved there by one of the calls after it.
func (p *Project) endsUpAs(file string, output []string, after []call) bool {
	return slices.Contains(output, file) || output != nil && slices.ContainsFunc(after, func(c call) bool {
		paths := p.resolve(c.dir, c.operands("")...)
		return among("mv cp", c.program()) && len(paths) == 2 && paths[0] == output[0] &&
			(paths[1] == file || path.Join(paths[1], path.Base(paths[0])) == file)
	})
}

// pythonModels returns patterns for the files that declare an app's models. Those with routes
// count only if there are no others, since a contract is never edited, and routes must follow the models.
func (p *Project) pythonModels(dir string) []string {
	var models, routes []string
	for _, name := range p.under(dir) {
		if path.Ext(name) != ".py" || guard.IsTest(name) {
			continue
		}
		if text := p.read(name); pythonRoute().Match(text) {
			routes = append(routes, name)
		} else if pythonModel().Match(text) {
			models = append(models, name)
		}
	}
	files := firstOf(models, routes)
	return p.cover(files, path.Ext, func(name string) bool { return path.Base(name) != "__init__.py" && !slices.Contains(files, name) })
}

// provides returns the code whose users a generator's node keeps in step.
func (g *generator) provides() []string {
	if g.stack == pythonExport {
		return g.inputs
	}
	return g.outputs
}
