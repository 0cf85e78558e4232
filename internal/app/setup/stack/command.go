package stack

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// inTask returns a task as one generator if it does nothing else, and otherwise each of its calls of a stack.
func (p *Project) inTask(s *stack, t *task) (lifted []*generator) {
	if !slices.ContainsFunc(t.calls, func(c call) bool { return s.at(c) >= 0 }) {
		return nil
	}
	whole := &generator{stack: s, dir: t.dir, command: in(t.dir, t.line), calls: t.calls}
	if !slices.ContainsFunc(t.own, func(c call) bool { return s.at(c) >= 0 && p.startedBy(c) == nil }) {
		whole.origin = outerTask
	}
	var others []call
	liftable := true
	for _, c := range whole.calls {
		at := s.at(c)
		if at < 0 || c.downloads(at) {
			others = append(others, c)
		}
		if at >= 0 {
			g := p.alone(s, c, at)
			lifted, liftable = append(lifted, g), liftable && g.command != ""
			whole.flow = whole.with(g.flow)
		}
	}
	switch extra := slices.IndexFunc(others, func(c call) bool { return !p.serves(c, whole.flow) }); {
	case extra < 0 && t.line != "":
		return []*generator{whole}
	case liftable:
		return lifted
	case t.line == "":
		return nil
	default:
		whole.doubt = fmt.Sprintf(`Its "generate" also runs %q: see that it is safe to repeat`, strings.ReplaceAll(others[extra].program(), unknown, "…"))
		return []*generator{whole}
	}
}

// alone returns the generator of one call, whose program is at an argument. It has no command if the call needs its script.
func (p *Project) alone(s *stack, c call, at int) *generator {
	bare := c.from(at)
	settings := cmp.Or(append(p.resolve(c.dir, bare.flag(s.configFlag)), p.configIn(c.dir, s.configs))...)
	g := &generator{stack: s, dir: c.dir, origin: loneCall, flow: p.written(s, s.read(p, bare, settings))}
	switch {
	case c.written == nil:
	case p.dependsOn(c.dir, s.npm):
		g.command = bare.line(p.npx("") + " " + shell.Word(bare.program()))
	case c.downloads(at) || among("npx bunx", c.program()):
		g.command = bare.line(shell.Word(bare.program()))
	default:
		g.command = c.line(c.written[0])
	}
	return g
}

func (p *Project) configIn(dir, patterns string) string {
	return cmp.Or(filter(p.under(dir), func(name string) bool { return path.Dir(name) == dir && among(patterns, path.Base(name)) })...)
}

// npx starts a program that is installed for a folder, or for the current one, and never downloads it.
func (p *Project) npx(dir string) string {
	dir = p.nearest(path.Join(dir, "package.json"), "package.json")
	switch {
	case p.npm.Has(".pnp.cjs"): // Yarn's Plug'n'Play has no node_modules
		return "yarn run --top-level"
	case dir == "" || dir == ".":
		return "npx --no-install"
	}
	return "npx --no-install --prefix " + quotePath(dir)
}

// dependsOn reports whether the package in a folder, or one above it, installs a dependency.
func (p *Project) dependsOn(dir, dependency string) bool {
	for above := range pathname.FoldersAbove(path.Join(dir, "package.json")) {
		if m := p.packages[above]; m.Dependencies[dependency] != "" || m.DevDependencies[dependency] != "" {
			return true
		}
	}
	return false
}
