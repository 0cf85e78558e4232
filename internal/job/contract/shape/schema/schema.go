// Package schema reads Prisma, GraphQL, protobuf, SQL and Python's classes into one tree of declarations, so that they are compared alike.
// Comments, layout and order are dropped. Whatever a reader does not understand is kept as it is written, so it still counts.
package schema

import (
	"maps"
	"slices"
	"strings"
)

// Kind is what a declaration declares.
type Kind uint8

const (
	Statement Kind = iota // has no name: it is only there or not
	Settings              // a named block of statements, such as a Prisma generator
	Record                // a model, type, message, service or table
	Enum
	Field // also an argument or an RPC
	Value // of an enum
)

// Use is what a consumer does with a field, which decides the changes that break it.
type Use uint8

const (
	Read Use = 1 << iota
	Written
)

// The facts that mean the same in each format.
const (
	Required   = "required"
	Default    = "default"  // a literal
	Computed   = "computed" // a default that is an expression
	Size       = "size"
	Deprecated = "deprecated"
	Wire       = "wire" // how it is encoded or called
	Rest       = "rest" // all else that is said of it
)

// Decl is a declaration. Its Name, Type, Facts and Members hold all that it means.
type Decl struct {
	Kind    Kind
	Scope   string // tells it from a namesake, as a package does
	Name    string // for a Statement, its words
	Type    string
	Facts   map[string]string
	Members []*Decl

	Text     string   // as the format writes it, without a block's members
	Brackets string   // around those members
	Uses     []string // the types that it names, besides Type
	Use      Use
	// ID is what stays the same when it is renamed, if anything does. With Certain, only that can show a rename.
	ID      string
	Certain bool
	// Harmless marks a statement that no code depends on, such as an index.
	Harmless bool
}

// Key tells a declaration from its siblings.
func (d *Decl) Key() string { return d.Scope + "\x00" + d.Name }

// SameHead reports whether two declarations say the same, apart from their names and members.
func (d *Decl) SameHead(other *Decl) bool {
	return d.Kind == other.Kind && d.Type == other.Type && maps.Equal(d.Facts, other.Facts)
}

// set records a fact, unless it is empty.
func (d *Decl) set(fact, value string) {
	if value == "" {
		return
	}
	if d.Facts == nil {
		d.Facts = map[string]string{}
	}
	d.Facts[fact] = value
}

func (d *Decl) setIf(holds bool, fact string) {
	if holds {
		d.set(fact, "true")
	}
}

// sorted joins attributes whose order means nothing.
func sorted(attributes ...string) string {
	lines := strings.FieldsFunc(strings.Join(attributes, "\n"), func(c rune) bool { return c == '\n' })
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// Lines writes a declaration out, with its members.
func (d *Decl) Lines() []string {
	if d.Brackets == "" || len(d.Members) == 0 {
		return []string{d.Text}
	}
	lines := []string{d.Text + " " + d.Brackets[:1]}
	for _, member := range d.Members {
		for _, line := range member.Lines() {
			lines = append(lines, "  "+line)
		}
	}
	return append(lines, d.Brackets[1:])
}
