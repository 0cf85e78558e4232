package shape

import (
	"fmt"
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
	// Summary is a few words: "+age −email".
	Summary string
	// Terms are the names that code affected by the change is likely to hold.
	Terms []string
	// Outside means that nothing changed at the path, or in what it reaches by $ref.
	Outside bool
}

// Compare tells what changed at a path of keys or, if nothing did, anywhere else.
func Compare(before, after *Contract, path []string) Difference {
	if before.root == nil || after.root == nil {
		return compareText(before.text, after.text)
	}
	var d differ
	var classified classifier
	for _, scope := range scopes(path, before.root, after.root) {
		d.compare(slices.Clone(scope), before.root.at(scope...), after.root.at(scope...), nil)
		holder, key := scope[:max(len(scope)-1, 0)], strings.Join(scope[max(len(scope)-1, 0):], "")
		classified.record = ""
		classified.nameRecord(strings.Join(holder[max(len(holder)-1, 0):], ""), after.root.at(holder...))
		classified.walk(key, before.root.at(scope...), after.root.at(scope...), [2]*value{before.root.at(holder...), after.root.at(holder...)})
	}
	result := Difference{Outside: len(d.changes) == 0}
	if len(classified.changes) <= mostClassified {
		result.Changes = classified.changes
	}
	if result.Outside {
		d.compare(nil, before.root, after.root, nil)
	}

	const longestValue = 1200
	var marks, near []string
	for _, c := range d.changes {
		for i, side := range []*value{c.before, c.after} {
			if side != nil {
				json, _ := side.render(longestValue)
				result.Lines = append(result.Lines, fmt.Sprintf("%c %s  %s", "-+"[i], strings.Join(c.path, "."), json))
			}
		}
		for _, each := range c.items() {
			mark, name := each.label()
			marks, result.Terms = append(marks, mark+name), append(result.Terms, name)
		}
		near = append(near, c.siblings[max(0, len(c.siblings)-4):]...)
	}
	result.Summary, result.Terms = summarise(marks), distinct(append(result.Terms, near...), mostTerms)
	return result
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

const mostTerms = 24

func compareText(before, after []byte) (d Difference) {
	file := diff.File{Before: before, After: after}
	if !file.Changed() {
		return d
	}
	d.Lines = strings.Split(strings.TrimSuffix(diff.Unified([]diff.File{file}), "\n"), "\n")[2:]
	var removed, added int
	for _, h := range file.Hunks() {
		old, now := h.Lines()
		removed, added = removed+len(old), added+len(now)
		d.Terms = append(d.Terms, prompt.Names(strings.Join(slices.Concat(old, now), ""))...)
	}
	d.Summary = fmt.Sprintf("+%d −%d lines", added, removed)
	d.Terms = distinct(append(d.Terms, prompt.Names(strings.Join(d.Lines[:min(len(d.Lines), 50)], " "))...), mostTerms)
	return d
}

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
