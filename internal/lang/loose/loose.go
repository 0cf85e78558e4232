// Package loose finds the lists in a source file: statements, branches, arguments, operands,
// elements, and those inside strings and comments. It knows brackets, separators and
// indentation, and no grammar, so it reads any language, and never fails.
package loose

import (
	"bytes"
	"iter"
	"sort"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
)

// Kind says how a node's children are related.
type Kind uint8

const (
	Leaf     Kind = iota // one token
	Sequence             // parts that are not alike
	Brackets             // what is between a pair of brackets or tags, with them
	Quoted               // a string, template, pattern or comment, with what its text holds

	// The children of the rest are items, which can be added and removed.

	Statements
	Branches // of if … else if, without those words
	Commas
	Operands // of one operator
	Markup   // the attributes or children of an element
)

// Node is a part of the source.
type Node struct {
	Kind       Kind
	Start, End int
	Parent     *Node
	Children   []*Node
	// Token is a Leaf's or a Quoted's kind.
	Token lex.Kind
}

// IsList reports whether the node's children are items.
func (n *Node) IsList() bool { return n.Kind >= Statements }

// Holds reports whether an offset is in the node.
func (n *Node) Holds(at int) bool { return n.Start <= at && at < n.End }

// Outward yields the node, and then each one that it is in.
func (n *Node) Outward() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil && yield(at); at = at.Parent {
		}
	}
}

// Item returns the innermost item that the node is, or is in, of a list of one of the kinds.
func (n *Node) Item(kinds ...Kind) *Node {
	for at := range n.Outward() {
		for _, kind := range kinds {
			if at.Parent != nil && at.Parent.Kind == kind {
				return at
			}
		}
	}
	return nil
}

// Leaves returns the node's tokens, less its brackets and separators. A string is one.
func (n *Node) Leaves() (leaves []*Node) {
	if n.Kind == Leaf || n.Kind == Quoted {
		return []*Node{n}
	}
	for _, child := range n.Children {
		leaves = append(leaves, child.Leaves()...)
	}
	return leaves
}

// File is a parsed source.
type File struct {
	Src     []byte
	Dialect lex.Dialect
	Tokens  []lex.Token // with the comments
	Root    *Node
	// Comments are outside Root, so that they are no part of any item.
	Comments []*Node
}

// Parse reads a file.
func Parse(name string, src []byte) *File {
	f := &File{Src: src, Dialect: lang.Of(name).Dialect}
	p := parser{src: src, dialect: f.Dialect}
	for t := range lex.All(src, f.Dialect) {
		f.Tokens = append(f.Tokens, t)
		if t.Kind == lex.Comment {
			f.Comments = append(f.Comments, p.quoted(t.Start, t.End, t.Kind))
		} else {
			p.tokens = append(p.tokens, t)
		}
	}
	f.Root = &Node{Kind: Sequence, End: len(src)}
	f.Root.adopt(p.all())
	return f
}

// At returns the innermost node that holds an offset.
func (f *File) At(at int) *Node {
	n, among := f.Root, f.Root.Children
	if comment := holding(f.Comments, at); comment != nil {
		n, among = comment, comment.Children
	}
	for child := holding(among, at); child != nil; child = holding(child.Children, at) {
		n = child
	}
	return n
}

func holding(nodes []*Node, at int) *Node {
	if i := sort.Search(len(nodes), func(i int) bool { return nodes[i].End > at }); i < len(nodes) && nodes[i].Holds(at) {
		return nodes[i]
	}
	return nil
}

// TokenAt returns the index of the first token that ends after an offset.
func (f *File) TokenAt(at int) int {
	return sort.Search(len(f.Tokens), func(i int) bool { return f.Tokens[i].End > at })
}

// Text returns a node's source.
func (f *File) Text(n *Node) string { return string(f.Src[n.Start:n.End]) }

// LineStart returns where the line that holds an offset starts.
func LineStart(src []byte, at int) int { return bytes.LastIndexByte(src[:at], '\n') + 1 }

// LineEnd returns where the line after the one that holds an offset starts.
func LineEnd(src []byte, at int) int {
	if i := bytes.IndexByte(src[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(src)
}

// LineAt returns the number of the line that holds an offset, counted from 1.
func LineAt(src []byte, at int) int { return bytes.Count(src[:at], []byte("\n")) + 1 }

// StartOfLine returns where a line, counted from 1, starts.
func StartOfLine(src []byte, line int) (at int) {
	for range line - 1 {
		at = LineEnd(src, at)
	}
	return at
}

// Indent returns the space that starts the line which holds an offset.
func Indent(src []byte, at int) string {
	line := src[LineStart(src, at):]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// StartsLine reports whether only the indentation comes before an offset on its line.
func StartsLine(src []byte, at int) bool { return LineStart(src, at)+len(Indent(src, at)) == at }

func (n *Node) adopt(children ...*Node) *Node {
	for _, child := range children {
		if child != nil {
			child.Parent, n.Children = n, append(n.Children, child)
		}
	}
	return n
}

// join returns a node of some children, or nil for none. A sequence of one is that one.
func join(kind Kind, children ...*Node) *Node {
	n := (&Node{Kind: kind}).adopt(children...)
	switch {
	case len(n.Children) == 0:
		return nil
	case len(n.Children) == 1 && kind == Sequence:
		return n.Children[0]
	}
	n.Start, n.End = n.Children[0].Start, n.Children[len(n.Children)-1].End
	return n
}
