package schema

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/syntax"
)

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
	{[]string{".py"}, readPython},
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
