// Package schema reads Prisma, GraphQL, protobuf and SQL into one tree of declarations, so that they are compared alike.
// Comments, layout and order are dropped. Whatever a reader does not understand is kept as it is written, so it still counts.
package schema

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/syntax"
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

// format reads one language. An error is an *Invalid if the file is surely wrong.
type format struct {
	extensions []string
	read       func(name string, src []byte) (*File, error)
}

var formats = []format{
	{[]string{".prisma"}, readPrisma},
	{[]string{".graphql", ".graphqls", ".gql"}, readGraphQL},
	{[]string{".proto"}, readProto},
	{[]string{".sql"}, readSQL},
}

func formatOf(name string) int {
	extension := strings.ToLower(path.Ext(name))
	return slices.IndexFunc(formats, func(f format) bool { return slices.Contains(f.extensions, extension) })
}

// Knows reports whether a file's name is that of a format read here.
func Knows(name string) bool { return formatOf(name) >= 0 }

// File is what one file says.
type File struct {
	decls      []*Decl
	statements []phrase // of SQL, whose meaning depends on the files before it
}

// Invalid is a fault that no dialect allows, such as a bracket that never closes.
type Invalid struct{ *syntax.Problem }

func (e *Invalid) Error() string { return e.String() }

// Parse reads a file that Knows accepts. An error other than *Invalid may be the reader's fault, and not the file's.
func Parse(name string, src []byte) (*File, error) { return formats[formatOf(name)].read(name, src) }

// Join returns what some files declare together. SQL is applied in the order given.
func Join(files []*File) []*Decl {
	var all []*Decl
	var db database
	for _, f := range files {
		all = append(all, f.decls...)
		for _, statement := range f.statements {
			db.apply(statement)
		}
	}
	return merged(append(all, db.decls()...))
}

// merged joins the blocks that share a key, as GraphQL's `extend` asks, and gives any other repeat a key of its own.
func merged(decls []*Decl) (result []*Decl) {
	first, repeats := map[string]*Decl{}, map[string]int{}
	for _, original := range decls {
		d := *original // the file is cached, so it is not changed
		d.Facts, d.Members = maps.Clone(d.Facts), slices.Clone(d.Members)
		earlier := first[d.Key()]
		switch {
		case earlier == nil:
			first[d.Key()] = &d
		case earlier.Kind == d.Kind && earlier.Type == d.Type && d.Brackets != "":
			earlier.Members = append(earlier.Members, d.Members...)
			earlier.set(Rest, sorted(earlier.Facts[Rest], d.Facts[Rest]))
			continue
		default:
			repeats[d.Key()]++
			d.Scope += fmt.Sprint("#", repeats[d.Key()])
		}
		result = append(result, &d)
	}
	for _, d := range result {
		d.Members = merged(d.Members)
	}
	return result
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
