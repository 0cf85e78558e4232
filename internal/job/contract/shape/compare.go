package shape

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/model/prompt"
	"mechanic/internal/text/diff"
)

// Difference is what changed between two versions.
type Difference struct {
	// Lines read as a diff: `+ fields.age  {"type": "number"}`. None means no change.
	Lines []string
	// Changes say what happened to each field or value. A text contract has none.
	Changes []Change
	// Grades say of each change whether it breaks a consumer.
	Grades []Grade
	// Summary is a few words: "+age −email".
	Summary string
	// Terms are the names that code affected by the change is likely to hold.
	Terms []string
	// Files are those whose text differs.
	Files []string
	// Outside means that nothing changed at the path, or in what it refers to.
	Outside bool
}

// comparison gathers the differences in each of a contract's formats.
type comparison struct {
	Difference
	before, after *Contract
	marks         []string // for the summary
	near          []string // terms that are beside a change
}

// Compare tells what changed at a path of keys or, if nothing did, anywhere else.
func Compare(before, after *Contract, path []string) Difference {
	d := compareAt(before, after, path)
	if len(d.Lines) == 0 && len(path) > 0 {
		d = compareAt(before, after, nil)
		d.Outside, d.Changes, d.Grades = true, nil, nil
	}
	return d
}

func compareAt(before, after *Contract, path []string) Difference {
	c := comparison{before: before, after: after}
	for _, name := range slices.Concat(after.names, before.names) {
		if !slices.Equal(before.files[name].content(), after.files[name].content()) && !slices.Contains(c.Files, name) {
			c.Files = append(c.Files, name)
		}
	}
	// A file that one version has only as text is compared as text.
	asText := maps.Clone(before.asText)
	maps.Copy(asText, after.asText)
	c.documents(path)
	c.schemas(before.declarations(asText), after.declarations(asText), path)
	for _, name := range c.Files {
		if asText[name] {
			c.text(name)
		}
	}
	if len(c.Changes) > mostClassified {
		c.Changes = nil
	}
	c.Summary, c.Terms = summarise(c.marks), distinct(append(c.Terms, c.near...), mostTerms)
	return c.Difference
}

// text compares a file line by line.
func (c *comparison) text(name string) {
	old, now := c.before.files[name], c.after.files[name]
	file := diff.File{Before: old.content(), After: now.content()}
	lines := strings.Split(strings.TrimSuffix(diff.Unified([]diff.File{file}), "\n"), "\n")
	lines = lines[max(0, slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "@@") })):]
	if !c.isOnlyFile(name) {
		c.Lines = append(c.Lines, "  "+name)
	}
	c.Lines = append(c.Lines, lines...)
	var removed, added int
	for _, h := range file.Hunks() {
		was, is := h.Lines()
		removed, added = removed+len(was), added+len(is)
		c.Terms = append(c.Terms, prompt.Names(strings.Join(slices.Concat(was, is), ""))...)
	}
	c.marks = append(c.marks, fmt.Sprintf("+%d −%d lines", added, removed))
	c.near = append(c.near, prompt.Names(strings.Join(lines[:min(len(lines), 50)], " "))...)
	why := "is compared as text"
	if err := cmp.Or(now.rejection(), old.rejection()); err != nil {
		why += fmt.Sprintf(", since it could not be read: %v", err)
	}
	c.grade(Unjudged, name, why)
	if len(c.Changes) > 0 { // or the rules would seem to have made every change
		c.Changes = append(c.Changes, Change{})
	}
}

const mostTerms = 24

func summarise(marks []string) string {
	const shown = 3
	marks = distinct(marks, shown+1)
	if len(marks) > shown {
		marks[shown] = "…"
	}
	return strings.Join(marks, " ")
}

// distinct returns the first few different strings.
func distinct(all []string, most int) (kept []string) {
	for _, s := range all {
		if len(kept) < most && !slices.Contains(kept, s) {
			kept = append(kept, s)
		}
	}
	return kept
}
