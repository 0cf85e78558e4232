package stack

import (
	"path"
	"slices"

	"mechanic/internal/config"
)

// serves reports whether a call is part of generating: it changes nothing, or tidies the output, or is a companion.
func (p *Project) serves(c call, f flow) bool {
	if among(`echo printf set export true exit test \[ which command popd mkdir`, c.program()) {
		return true
	}
	if _, writes := p.companion(c, f); writes != nil {
		return true
	}
	at := c.launching("rm rimraf prettier eslint biome gofmt gofumpt goimports")
	if at < 0 || c.downloads(at) {
		return false
	}
	words := filter(c.from(at).operands(""), func(word string) bool { return !among("check format", word) })
	paths := p.resolve(c.dir, words...)
	return words != nil && len(paths) == len(words) && !slices.ContainsFunc(paths, func(name string) bool {
		isOutput := config.Paths(f.outputs).Match
		found := slices.Concat(p.matching(name), p.under(name))
		return slices.ContainsFunc(found, func(file string) bool { return !isOutput(file) })
	})
}

// companion returns what a call writes, if it is a second generator, and whether it reads what a flow wrote.
func (p *Project) companion(c call, f flow) (follows bool, writes []string) {
	for _, second := range companions {
		at := c.launching(second.program)
		if at < 0 || c.downloads(at) {
			continue
		}
		for _, read := range second.reads(c.from(at)) {
			for _, name := range append(p.resolve(c.dir, read), p.goFolder(read)) {
				if path.Ext(name) == ".go" { // a file's interfaces may embed those beside it
					name = path.Dir(name)
				}
				follows = follows || slices.ContainsFunc(f.outputs, func(output string) bool { return output == name || path.Dir(output) == name && name != "." })
			}
		}
		return follows, p.resolve(c.dir, second.writes(c.from(at))...)
	}
	return false, nil
}

// addCompanions notes what the second generators in a generator's command write, and adds those that it should run too.
func (p *Project) addCompanions(g *generator) {
	add := func(command string, calls ...call) {
		g.command += command
		for _, c := range calls {
			_, writes := p.companion(c, g.flow)
			g.second = append(g.second, writes...)
		}
	}
	isMissing := func(c call) bool {
		follows, writes := p.companion(c, g.flow)
		return follows && writes != nil && !config.Paths(g.second).Overlaps(writes)
	}
	add("", g.calls...)
	for _, t := range p.tasks {
		if t.line != "" && slices.ContainsFunc(t.own, isMissing) && !slices.ContainsFunc(t.calls, func(c call) bool { return !p.serves(c, flow{}) }) {
			add(" && "+in(t.dir, t.line), t.calls...)
		}
	}
	for _, t := range p.tasks {
		for _, c := range t.own {
			if c.written != nil && isMissing(c) {
				add(" && "+c.line(c.written[0]), c)
			}
		}
	}
}
