package shape

import (
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
)

// documents compares the JSON and YAML.
func (c *comparison) documents(keys []string) {
	before, after := c.before.documents, c.after.documents
	var d differ
	var classified classifier
	grader := documentGrader{comparison: c}
	for _, scope := range scopes(slices.Concat(c.after.starts(keys), c.before.starts(keys)), c.before, c.after) {
		old, now := before.at(scope...), after.at(scope...)
		if old.equal(now) && scope[len(scope)-1] != "properties" { // whose `required` is beside it
			continue
		}
		d.compare(slices.Clone(scope), old, now, nil)
		// The first key is the file, which names a record only if a $ref led to it.
		names := slices.Concat([]string{"", ""}, scope[1:])
		holder, known := scope[:len(scope)-1], len(classified.changes)
		classified.record = ""
		if !c.after.consumes(scope[0]) {
			classified.record = pathname.Stem(scope[0])
		}
		if len(holder) > 0 {
			classified.nameRecord(names[len(names)-2], after.at(holder...))
		}
		classified.walk(names[len(names)-1], old, now, [2]*value{before.at(holder...), after.at(holder...)})
		if !old.equal(now) {
			grader.gradeScope(scope, classified.changes[known:])
		}
	}
	c.Changes = append(c.Changes, classified.changes...)

	const longestValue = 1200
	for _, change := range d.changes {
		for i, side := range []*value{change.before, change.after} {
			if side != nil {
				json, _ := side.render(longestValue)
				c.Lines = append(c.Lines, fmt.Sprintf("%c %s  %s", "-+"[i], c.place(change.path), json))
			}
		}
		if change.path = slices.Clone(change.path); c.isOnlyFile(change.path[0]) {
			change.path = change.path[1:]
		} else {
			change.path[0] = pathname.Stem(change.path[0])
		}
		for _, each := range change.items() {
			mark, name := each.label()
			c.marks, c.Terms = append(c.marks, mark+name), append(c.Terms, name)
		}
		c.near = append(c.near, change.siblings[max(0, len(change.siblings)-4):]...)
	}
}

// isOnlyFile reports whether a file is all that a node names, so that its name goes without saying.
func (c *comparison) isOnlyFile(name string) bool {
	return slices.Equal(c.before.consumed, []string{name}) && slices.Equal(c.after.consumed, []string{name})
}

// place writes a path whose first key is a file.
func (c *comparison) place(path []string) string {
	keys := strings.Join(path[1:], ".")
	if c.isOnlyFile(path[0]) {
		return keys
	}
	return strings.TrimSuffix(path[0]+"#"+keys, "#")
}

// items splits a change to a short list of words into one change for each word that was added or removed.
func (c valueChange) items() (each []valueChange) {
	if c.before != nil && c.after != nil && c.before.kind == list && c.after.kind == list {
		for _, item := range c.before.items {
			if !slices.ContainsFunc(c.after.items, item.equal) {
				each = append(each, valueChange{path: []string{item.text}, before: item})
			}
		}
		for _, item := range c.after.items {
			if !slices.ContainsFunc(c.before.items, item.equal) {
				each = append(each, valueChange{path: []string{item.text}, after: item})
			}
		}
	}
	if each == nil {
		return []valueChange{c}
	}
	return each
}

// label returns the sign and the name for a change's summary. A replaced value is named by its parent.
func (c valueChange) label() (mark, name string) {
	path := slices.DeleteFunc(slices.Clone(c.path), func(key string) bool { return strings.Trim(key, "0123456789") == "" })
	switch {
	case len(path) == 0:
		return "~", "all"
	case c.before == nil:
		return "+", path[len(path)-1]
	case c.after == nil:
		return "−", path[len(path)-1]
	}
	return "~", path[max(0, len(path)-2)]
}
