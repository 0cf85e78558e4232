package stack

import (
	"path"
	"slices"
	"strings"
)

func readGraphQL(p *Project, c call, config string) flow {
	s := p.settings(config)
	paths := func(values []string) []string {
		return p.resolve(c.dir, filter(values, func(value string) bool { return !strings.HasPrefix(value, "!") })...)
	}
	f := flow{inputs: paths(slices.Concat(s.get("schema"), s.keys("schema.*"))), queries: paths(s.get("documents")), unseen: []string{"**/*.generated.*"}}
	for _, output := range s.keys("generates.*") {
		// These presets write beside each hand-written file.
		beside := slices.ContainsFunc(s, func(item setting) bool {
			return slices.Contains(item.keys, output) && item.endsIn("preset") && among("near-operation-file* graphql-modules*", item.value)
		})
		if beside {
			f.shared = append(f.shared, p.resolve(c.dir, output)...)
		} else {
			f.outputs = append(f.outputs, p.resolve(c.dir, output)...)
		}
	}
	return f
}

func readHeyAPI(p *Project, c call, config string) flow {
	s := p.settings(config)
	return flow{
		inputs:  p.resolve(c.dir, firstOf(c.flags("-i --input"), s.get("input", "input.path"))...),
		outputs: p.resolve(c.dir, firstOf(c.flags("-o --output"), s.get("output", "output.path"))...),
	}
}

func readOpenAPITypeScript(p *Project, c call, config string) flow {
	if inputs := c.operands("-o --output -c --redocly"); inputs != nil {
		return flow{inputs: p.resolve(c.dir, inputs[0]), outputs: p.resolve(c.dir, c.flag("-o --output"), c.stdout)}
	}
	dir, s := path.Dir(config), p.settings(config)
	return flow{inputs: p.resolve(dir, s.get("apis.*.root")...), outputs: p.resolve(dir, s.get("x-openapi-ts.output")...)}
}

func readOrval(p *Project, c call, config string) flow {
	dir, s := c.dir, p.settings(config)
	if config != "" {
		dir = path.Dir(config)
	}
	f := flow{inputs: p.resolve(dir, firstOf(c.flags("-i --input"), s.get("input", "input.target"))...)}
	if workspaces := p.resolve(dir, s.get("output.workspace")...); workspaces != nil {
		dir = workspaces[0]
	}
	// In its modes that split, it writes more files beside the target.
	for _, target := range p.resolve(dir, firstOf(c.flags("-o --output"), s.get("output", "output.target", "output.schemas"))...) {
		if path.Ext(target) != "" {
			f.outputs, target = append(f.outputs, target), path.Dir(target)
		}
		f.shared = append(f.shared, target)
	}
	return f
}

func readOpenAPIGenerator(p *Project, c call, config string) flow {
	s := p.settings(config)
	paths := func(flags string, routes ...string) []string {
		values := firstOf(c.flags(flags), s.get(routes...))
		for i, value := range values {
			values[i] = strings.ReplaceAll(value, "#{cwd}", ".")
		}
		return p.resolve(c.dir, values...)
	}
	return flow{
		inputs:  paths("-i --input-spec", "inputSpec", "generators.*.glob"),
		outputs: paths("-o --output", "outputDir", "generators.*.output"),
	}
}

func readOAPICodegen(p *Project, c call, config string) flow {
	return flow{
		inputs:  p.resolve(c.dir, c.args[len(c.args)-1]),
		outputs: firstOf(p.resolve(c.dir, c.flag("-o --o"), c.stdout), p.resolve(c.dir, p.settings(config).get("output")...)),
	}
}
