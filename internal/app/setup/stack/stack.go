// Package stack finds a project's code generators, and proposes a node for each: its contract, its command,
// what it writes, the hand-written code that uses that, and a check of that code. It reads files, and runs nothing.
package stack

import (
	"context"
	"fmt"
	"path"
	"slices"

	"mechanic/internal/config"
)

// Node is a proposal for one of a config's nodes.
type Node struct {
	config.Node
	// Stack is the generator's name, for people.
	Stack string
	// Doubt says what a person must settle before the node is switched on, if anything.
	Doubt string
}

// Nodes proposes a node for each generator whose contract is in the project.
func (p *Project) Nodes(ctx context.Context) []Node {
	generators := p.generators()
	for _, g := range generators {
		p.addCompanions(g)
	}
	generators = p.withExports(generators)
	var nodes []Node
	var reserved config.Paths // contracts and generated files, which no node may own
	for _, g := range generators {
		reserved = slices.Concat(reserved, g.inputs, g.outputs, g.second)
	}
	for _, g := range generators {
		consumers := p.consumers(ctx, g, reserved)
		n := Node{Stack: g.stack.name, Doubt: g.doubt, Node: config.Node{
			ID: uniqueID(nodes, g), Consumes: g.inputs, Generate: g.command, Generates: outermost(g.outputs, g.second),
			Owns:   p.ownable(ctx, consumers, reserved),
			Verify: p.verify(ctx, consumers, g.outputs),
		}}
		if n.Doubt == "" && n.Verify == "" && n.Owns != nil {
			n.Doubt = `No type checker was found: give it a "verify" that can fail`
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// uniqueID is the stack's own id, then that with the generator's folder, and then with a number.
func uniqueID(taken []Node, g *generator) string {
	id := g.stack.id
	for n := 1; slices.ContainsFunc(taken, func(other Node) bool { return other.ID == id }); n++ {
		if n > 1 {
			id = fmt.Sprint(g.stack.id, "-", n)
		} else if g.dir != "." {
			id = g.stack.id + "-" + path.Base(g.dir)
		}
	}
	return id
}
