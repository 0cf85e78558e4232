package suspect

import (
	"cmp"
	"slices"
)

// longest is the most bytes of code in a unit, so that a prompt has room for several.
const longest = 4500

// unit is what is ranked: a function, a part of a long one, or a statement outside any.
type unit struct {
	declaration
	module      *module
	first, last int // tokens
	from, to    int // lines, with the comment above
	// local means that it is declared inside a function.
	local bool

	calls []link
	// reach is how directly the test uses it, and likeness how well its words fit the test's. Both are from 0 to 1.
	reach, likeness float64
	// direct means that the test itself plainly names it.
	direct bool
	// seen is what the trace and the developer's changes say of it.
	seen  float64
	score float64
	line  int // the likeliest
}

func (u *unit) holds(line int) bool { return u.from <= line && line <= u.to }

func (u *unit) name() string {
	switch {
	case len(u.names) == 0:
		return u.owner
	case u.owner == "":
		return u.names[0]
	}
	return u.owner + "." + u.names[0]
}

// cutAll cuts a file into units that do not overlap.
func (f *file) cutAll() (all []*unit) {
	for _, b := range f.root.children {
		d := f.declares(b)
		if f.isImport(b) {
			d = declaration{}
		}
		all = append(all, f.cut(b, d, false)...)
	}
	return all
}

// cut makes one unit of a block, unless it is long, or is a class or the like. Then each function in it is cut by itself,
// and the code between those is in parts that keep the block's name.
func (f *file) cut(b *block, d declaration, local bool) (all []*unit) {
	part := func(first, last int) {
		if first <= last && (f.size(first, last) > len("});") || len(all) == 0) {
			all = append(all, &unit{declaration: d, first: first, last: last, from: f.commentAbove(first), to: f.lastLine(last), local: local})
		}
	}
	start := b.first
	if f.size(b.first, b.last) > longest || !d.isFunction && f.holdsFunctions(b) {
		for _, child := range b.children {
			inner := f.declares(child)
			named := len(inner.names) > 0 && (inner.isFunction || inner.isType)
			switch {
			case named:
				if !d.isFunction && len(d.names) > 0 {
					inner.owner = cmp.Or(inner.owner, d.names[0])
				}
				part(start, child.first-1)
				all, start = append(all, f.cut(child, inner, local || d.isFunction)...), child.last+1
			case f.size(child.first, child.last) > longest, !d.isFunction && f.holdsFunctions(child):
				part(start, child.first-1)
				all, start = append(all, f.cut(child, d, local)...), child.last+1
			case f.size(start, child.last) > longest*2/3:
				part(start, child.first-1)
				start = child.first
			}
		}
	}
	part(start, b.last)
	return all
}

// holdsFunctions reports whether a block has a named function of several lines in it.
func (f *file) holdsFunctions(b *block) bool {
	return slices.ContainsFunc(b.children, func(child *block) bool {
		if len(child.children) == 0 {
			return false
		}
		d := f.declares(child)
		return d.isFunction && len(d.names) > 0 || !d.isFunction && f.holdsFunctions(child)
	})
}
