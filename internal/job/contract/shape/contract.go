package shape

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"mechanic/internal/job/contract/shape/schema"
	"mechanic/internal/lang/syntax"
)

// Contract is one version of a contract, in all its files.
type Contract struct {
	consumed  []string         // the files that a node names, in order
	names     []string         // those, and then the ones that they refer to
	files     map[string]*File // nil for one that is referred to and missing
	documents *value           // the JSON and YAML, by file
	reached   [][]string       // the parts of documents that count
	decls     []*schema.Decl
	asText    map[string]bool
}

// Problem is why a contract cannot be followed.
type Problem struct {
	File string
	syntax.Problem
}

// Parse reads a contract of one file, or says where it is invalid. It follows no $ref to another.
func Parse(name string, content []byte) (*Contract, *Problem) {
	return Join([]*File{ParseFile(name, content)}, nil)
}

// Join makes a contract of the files that a node names, and those that they refer to. Among
// the latter, nil stands for a missing file. A $ref to one that is not listed is not followed.
func Join(consumed []*File, referred map[string]*File) (*Contract, *Problem) {
	c := &Contract{files: map[string]*File{}, asText: map[string]bool{}}
	maps.Copy(c.files, referred)
	for _, f := range consumed {
		if f.Problem != nil {
			return nil, &Problem{f.Path, *f.Problem}
		}
		c.consumed, c.files[f.Path] = append(c.consumed, f.Path), f
		if f.document == nil && f.schema == nil {
			c.asText[f.Path] = true
		}
	}
	c.names = slices.Concat(c.consumed, slices.Sorted(maps.Keys(referred)))
	names, documents := []string{}, []*value{}
	for _, name := range c.names {
		if f := c.files[name]; f != nil && f.document != nil {
			names, documents = append(names, name), append(documents, f.document)
		}
	}
	c.documents, c.decls = container(names, documents), c.declarations(nil)
	c.reached = scopes(c.starts(nil), c)
	if problem := c.brokenRef(); problem != nil {
		return nil, problem
	}
	return c, nil
}

func (c *Contract) consumes(name string) bool { return slices.Contains(c.consumed, name) }

// declarations returns what the schema files declare, leaving some out.
func (c *Contract) declarations(except map[string]bool) []*schema.Decl {
	if c.decls != nil && maps.Equal(except, c.asText) {
		return c.decls
	}
	var files []*schema.File
	for _, name := range c.consumed {
		if f := c.files[name]; f.schema != nil && !except[name] {
			files = append(files, f.schema)
		}
	}
	return schema.Join(files)
}

func (f *File) content() []byte {
	if f == nil {
		return nil
	}
	return f.text
}

func (f *File) rejection() error {
	if f == nil {
		return nil
	}
	return f.rejected
}

// Fingerprint is the same for versions that differ only in form.
func (c *Contract) Fingerprint() string {
	sum := sumOf(c.decls)
	add := func(name string, part uint64) {
		if len(c.names) > 1 {
			part = mix(xxhash.Sum64String(name), part)
		}
		sum += part
	}
	for _, scope := range c.reached {
		if v := c.documents.at(scope...); v != nil {
			add(strings.Join(scope, "\x00"), v.sum)
		}
	}
	for name := range c.asText {
		add(name, xxhash.Sum64(c.files[name].text))
	}
	return fmt.Sprintf("%016x", sum)
}

// Has reports whether a path of keys exists. It is always true of a contract that is compared as text.
func (c *Contract) Has(path []string) bool {
	return len(path) == 0 || len(c.asText) > 0 || len(c.starts(path)) > 0 || len(declaredAt(c.decls, path)) > 0
}

// Section returns what is at a path, if it fits in limit bytes.
func (c *Contract) Section(path []string, limit int) string {
	var parts []string
	for _, start := range c.starts(path) {
		json, whole := c.documents.at(start...).render(limit)
		if !whole {
			return ""
		}
		parts = append(parts, json)
	}
	for _, d := range declaredAt(c.decls, path) {
		if d.Kind != schema.Settings && !d.Harmless {
			parts = append(parts, d.Lines()...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.asText)) {
		parts = append(parts, string(c.files[name].text))
	}
	if section := strings.Join(parts, "\n"); len(section) <= limit {
		return section
	}
	return ""
}
