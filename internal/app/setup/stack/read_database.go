package stack

import (
	"cmp"
	"path"
	"slices"

	"mechanic/internal/text/lazy"
)

var (
	prismaGenerator = lazy.Regexp(`(?ms)^\s*generator\s+\w+\s*\{.*?^\s*\}`)
	prismaOutput    = lazy.Regexp(`(?m)^\s*output\s*=\s*"([^"]+)"`)
)

// prismaSign starts Prisma in the package of a schema, and names the schema if Prisma would not find it.
func prismaSign(p *Project, file string) (call, bool) {
	if path.Ext(file) != ".prisma" || !prismaGenerator().Match(p.read(file)) {
		return call{}, false
	}
	c := newCall(cmp.Or(p.nearest(file, "package.json"), "."), "prisma", "generate")
	if !slices.ContainsFunc(p.prismaSchema(c, ""), func(schema string) bool { return within(schema, file) }) {
		c = newCall(c.dir, "prisma", "generate", "--schema", relative(c.dir, file))
	}
	return c, true
}

// prismaSchema returns the schema's file or folder, looking where Prisma does and in its order.
func (p *Project) prismaSchema(c call, config string) []string {
	config = cmp.Or(config, p.configIn(c.dir, "prisma.config.*"))
	usual := filter(p.resolve(c.dir, "prisma/schema.prisma", "schema.prisma", "prisma/schema"), func(name string) bool {
		return p.has(name) || len(p.under(name)) > 0
	})
	var configured []string
	if parts := p.settings(config).get("schema"); parts != nil { // several, in path.join("prisma", "schema")
		configured = p.resolve(path.Dir(config), path.Join(parts...))
	}
	return firstOf(p.resolve(c.dir, c.flag("--schema")), configured,
		p.resolve(c.dir, p.settings(path.Join(c.dir, "package.json")).get("prisma.schema")...), usual[:min(1, len(usual))])
}

func readPrisma(p *Project, c call, config string) flow {
	f := flow{inputs: p.contracts(p.prismaSchema(c, config), "**/*.prisma"), module: "@prisma/client"}
	for _, input := range f.inputs {
		for _, file := range p.matching(input) {
			for _, block := range prismaGenerator().FindAll(p.read(file), -1) {
				if output := prismaOutput().FindSubmatch(block); output != nil {
					f.outputs = append(f.outputs, p.resolve(path.Dir(file), string(output[1]))...)
				}
			}
		}
	}
	return f
}

// readSQLC reads both versions of the config.
func readSQLC(p *Project, _ call, config string) flow {
	dir, s := path.Dir(config), p.settings(config)
	return flow{
		inputs:  p.contracts(p.resolve(dir, s.get("sql.schema", "packages.schema")...), "*.sql"),
		queries: p.contracts(p.resolve(dir, s.get("sql.queries", "packages.queries")...), "*.sql"),
		shared:  p.resolve(dir, s.get("gen.*.out", "codegen.out", "packages.path")...),
		unseen:  []string{"*.sql.go", "{db,models,querier}.go"},
	}
}
