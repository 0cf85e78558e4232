package liquid

import (
	"bytes"
	"slices"
	"strings"

	"mechanic/internal/lang/parse"
)

// block says how a tag that needs an end tag is read.
type block struct {
	known bool
	// branches are the tags that divide it.
	branches string
	// opaque means that its body is not Liquid.
	opaque bool
}

func (t *template) blockOf(g tag) block {
	switch g.name {
	case "if", "unless":
		return block{known: true, branches: "elsif else"}
	case "case":
		return block{known: true, branches: "when else"}
	case "for":
		return block{known: true, branches: "else"}
	case "capture", "tablerow", "ifchanged", "liquid":
		return block{known: true}
	case "raw", "comment":
		return block{known: true, opaque: true}

	// The rest are Shopify's. With an argument, as in jekyll-assets' {% javascript app %}, the last four are another's.
	case "form", "paginate", "style":
		return block{known: !t.ofSite}
	case "schema", "doc", "javascript", "stylesheet":
		return block{known: !t.ofSite && g.bare, opaque: !t.ofSite && g.bare}
	}
	return block{}
}

func isBranch(g tag) bool { return g.name == "else" || g.name == "elsif" || g.name == "when" }

// nesting is the state of a walk through the tags.
type nesting struct {
	*template
	// open has the blocks that the walk is in. One of an unknown tag need never be closed.
	open []tag
	// suspects were closed by an end tag that is indented like the block around them.
	suspects []tag
}

// nest matches each block with its end tag.
func (t *template) nest() (*parse.Problem, error) {
	ended := map[string]bool{}
	for _, g := range t.tags {
		if name, isEnd := strings.CutPrefix(g.name, "end"); isEnd {
			ended[name] = true
		}
	}
	n := nesting{template: t}
	for _, g := range t.tags {
		var problem *parse.Problem
		switch name, isEnd := strings.CutPrefix(g.name, "end"); {
		case isEnd:
			problem = n.close(name, g)
		case isBranch(g):
			problem = n.branch(g)
		case t.blockOf(g).known, ended[g.name]:
			n.open = append(n.open, g)
		}
		if problem != nil {
			return problem, nil
		}
		if len(n.open) > parse.MaxNesting {
			return nil, &parse.NestingError{Offset: g.start}
		}
	}
	if i := n.innermost(n.isKnown); i >= 0 {
		return t.neverClosed(n.blame(n.open[i])), nil
	}
	return nil, nil
}

func (n *nesting) isKnown(g tag) bool { return n.blockOf(g).known }

// innermost is the index of the last open block that fits, or -1.
func (n *nesting) innermost(fits func(tag) bool) int {
	for i, g := range slices.Backward(n.open) {
		if fits(g) {
			return i
		}
	}
	return -1
}

func (n *nesting) close(name string, end tag) *parse.Problem {
	i, known := n.innermost(func(g tag) bool { return g.name == name }), n.innermost(n.isKnown)
	switch {
	case i >= 0 && i >= known:
		closed := n.open[i]
		n.open = n.open[:i]
		n.noteIndent(closed, end)
		return nil
	case !n.isKnown(tag{name: name, bare: true}):
		return nil // It may be a tag of its own, such as {% endpoint %}.
	case i < 0 || end.isLine && !n.open[i].isLine:
		return n.problem(end.start, "%s has no %s to close", end, tag{name: name, isLine: end.isLine})
	}
	unclosed := n.blame(n.open[known])
	if name == "liquid" {
		return n.problem(unclosed.start, "%s is not closed by %s within its {%% liquid %%} tag", unclosed, unclosed.closer())
	}
	return n.problem(unclosed.start, "%s is not closed by %s before the %s on line %d", unclosed, unclosed.closer(), end, n.lineOf(end))
}

func (n *nesting) branch(g tag) *parse.Problem {
	if len(n.open) == 0 {
		return n.problem(g.start, "%s is not inside a block", g)
	}
	inner := n.open[len(n.open)-1]
	if b := n.blockOf(inner); b.known && !slices.Contains(strings.Fields(b.branches), g.name) {
		return n.problem(g.start, "%s does not belong in the %s on line %d", g, inner, n.lineOf(inner))
	}
	return nil
}

// noteIndent remembers a block that may have taken another's end tag, having lost its own.
func (n *nesting) noteIndent(closed, end tag) {
	if len(n.open) == 0 {
		return
	}
	outer := n.open[len(n.open)-1]
	if indent := n.indent(end); outer.name == closed.name && indent >= 0 && indent == n.indent(outer) && indent < n.indent(closed) {
		n.suspects = append(n.suspects, closed)
	}
}

// indent is the width of the blanks before a tag, or -1 if it does not start its line.
func (t *template) indent(g tag) int {
	before := bytes.TrimRight(t.src[:g.start], " \t")
	if len(before) > 0 && before[len(before)-1] != '\n' {
		return -1
	}
	return g.start - len(before)
}

// blame goes from the block that is left open to the one inside it that, by the layout, lacks its end tag.
func (n *nesting) blame(unclosed tag) tag {
	if i := slices.IndexFunc(n.suspects, func(g tag) bool { return g.name == unclosed.name && g.start > unclosed.start }); i >= 0 {
		return n.suspects[i]
	}
	return unclosed
}

func (t *template) neverClosed(g tag) *parse.Problem {
	return t.problem(g.start, "%s is never closed by %s", g, g.closer())
}
