// Package liquid checks the structure of a Liquid template: its delimiters, how its blocks nest,
// and the JSON of a Shopify schema. Shopify, Jekyll and Eleventy each add tags and differ on
// expressions, so an unknown tag is no error, and expressions and HTML are not read.
package liquid

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"mechanic/internal/lang/parse"
)

// Parse returns a template's first problem. It is a parse.Func.
func Parse(ctx context.Context, f parse.File) (*parse.Problem, error) {
	t := newTemplate(f.Path, f.Src)
	if problem := t.scan(); problem != nil {
		return problem, nil
	}
	if problem, err := t.nest(); problem != nil || err != nil {
		return problem, err
	}
	return t.checkSchemas(ctx)
}

// template is a file, and the tags that scan found in it.
type template struct {
	src []byte
	// start is past any front matter.
	start int
	// ofSite means that it belongs to a site generator, where Shopify's tags may be the site's own.
	ofSite bool
	tags   []tag
}

// tag is one {% … %}, or one line of a {% liquid %} tag.
type tag struct {
	name       string
	start, end int
	// bare means that nothing follows its name.
	bare bool
	// isLine means that it is within a {% liquid %} tag, and so has no delimiters.
	isLine bool
}

func (t tag) String() string {
	if t.isLine {
		return `"` + t.name + `"`
	}
	return "{% " + t.name + " %}"
}

// closer is the tag that would end t's block.
func (t tag) closer() tag { return tag{name: "end" + t.name, isLine: t.isLine} }

func newTemplate(name string, src []byte) *template {
	t := &template{src: src, start: frontMatterEnd(src)}
	underscored := func(folder string) bool { return strings.HasPrefix(folder, "_") } // _includes, _layouts
	t.ofSite = t.start > 0 || slices.ContainsFunc(strings.Split(path.Dir(name), "/"), underscored)
	return t
}

func frontMatterEnd(src []byte) int {
	if !bytes.HasPrefix(src, []byte("---")) {
		return 0
	}
	return bytes.Index(src, []byte("\n---")) + 1
}

func (t *template) problem(offset int, format string, args ...any) *parse.Problem {
	return parse.ProblemAt(t.src, offset, fmt.Sprintf(format, args...))
}

func (t *template) lineOf(g tag) int { return parse.ProblemAt(t.src, g.start, "").Line }

// isSchema reports whether the tag at i opens a schema, whose end tag is then the next one.
func (t *template) isSchema(i int) bool {
	g := t.tags[i]
	return g.name == "schema" && !g.isLine && t.blockOf(g).opaque
}

// checkSchemas reads each schema as Shopify does, which allows comments and trailing commas.
func (t *template) checkSchemas(ctx context.Context) (*parse.Problem, error) {
	for i := range t.tags {
		if !t.isSchema(i) {
			continue
		}
		start := t.tags[i].end
		body := bytes.TrimRight(t.src[start:t.tags[i+1].start], space)
		problem, err := parse.JSON(ctx, parse.File{Path: "schema.jsonc", Src: body})
		if problem != nil {
			return t.problem(start+problem.Offset(body), "the schema is not valid JSON: %s", problem.Message), nil
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}
