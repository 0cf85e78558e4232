package stack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mechanic/internal/config"
)

// generator is a stack as one project uses it.
type generator struct {
	flow
	stack   *stack
	dir     string
	command string
	origin  origin
	doubt   string
	calls   []call   // all that the command runs, if it is one of the project's tasks
	second  []string // what its companions write
}

// origin is where a generator's command comes from, the best first.
type origin int

const (
	ownTask   origin = iota
	outerTask        // one that starts its own task
	loneCall
)

// generators takes each from the project's own command for it, and otherwise from its config.
func (p *Project) generators() (found []*generator) {
	var candidates []*generator
	for _, t := range p.tasks {
		for _, s := range table {
			candidates = append(candidates, p.inTask(s, t)...)
		}
	}
	// Of several commands for one generator, the best is safe and does least.
	slices.SortStableFunc(candidates, func(a, b *generator) int {
		return cmp.Or(cmp.Compare(a.doubt, b.doubt), cmp.Compare(a.origin, b.origin), cmp.Compare(len(a.calls), len(b.calls)))
	})
	for _, s := range table {
		for _, c := range p.signsOf(s) {
			candidates = append(candidates, p.alone(s, c, 0))
		}
	}
	for _, g := range candidates {
		if g.inputs != nil && (g.outputs != nil || g.module != "") && !slices.ContainsFunc(found, g.repeats) {
			found = append(found, g)
		}
	}
	slices.SortStableFunc(found, func(a, b *generator) int { return slices.Index(table, a.stack) - slices.Index(table, b.stack) })
	return found
}

func (g *generator) repeats(other *generator) bool {
	return g.stack == other.stack && config.Paths(g.inputs).Overlaps(other.inputs) &&
		(g.outputs == nil || config.Paths(g.outputs).Overlaps(other.outputs))
}

// signsOf returns the calls that a stack's files imply.
func (p *Project) signsOf(s *stack) (calls []call) {
	for _, name := range p.named(s.configs) {
		calls = append(calls, newCall(path.Dir(name), strings.Fields(s.usualProgram()+" "+s.verb)...))
	}
	if s.sign != nil {
		for _, name := range p.files {
			if c, ok := s.sign(p, name); ok {
				calls = append(calls, c)
			}
		}
	}
	return calls
}

func (s *stack) usualProgram() string { return strings.Fields(s.programs)[0] }

// at returns the index of the stack's program in a call that generates once and ends, or -1.
func (s *stack) at(c call) int {
	at := c.launching(s.programs)
	if at < 0 || s.verb != "" && !c.from(at).hasFlag(s.verb) || c.from(at).hasFlag("--watch -w --check --version --help") {
		return -1
	}
	return at
}

func (f flow) with(other flow) flow {
	return flow{
		inputs: outermost(f.inputs, other.inputs), outputs: outermost(f.outputs, other.outputs),
		queries: outermost(f.queries, other.queries), module: other.module,
	}
}
