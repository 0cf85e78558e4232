package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/liquid"
	"mechanic/internal/lang/outline"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/text/diff"
)

// longestPassage is in bytes, and is as much as a small model is asked to write back.
const longestPassage = 2400

// IsTemplate reports whether a file has passages in the place of functions.
func IsTemplate(path string) bool { return lang.Of(path).IsTemplate }

// Outline lists a script's functions or a template's passages, which are named for their lines. The error says why it does not parse.
func Outline(path string, src []byte) (passages []outline.Function, err error) {
	if !IsTemplate(path) {
		return outline.Of(path, src)
	}
	if problem := syntax.Parse(path, src); problem != nil {
		return nil, fmt.Errorf("%s:%s", path, problem)
	}
	for _, p := range liquid.Passages(path, src, longestPassage) {
		passages = append(passages, outline.Function{
			Name: fmt.Sprintf("lines %d-%d", p.Line, p.LastLine), Span: outline.Span{Start: p.Start, End: p.End}, Line: p.Line, LastLine: p.LastLine,
		})
	}
	return passages, nil
}

// reachInTemplate is Reach for an edit of a template. A shop's saved settings depend on the schema, so that may not change.
func reachInTemplate(files []diff.File) (touched []Touched, err error) {
	f := files[0]
	if len(files) > 1 {
		return nil, errors.New("it changes a template and another file")
	}
	passages, err := Outline(f.Path, f.Before)
	if err != nil {
		return nil, err
	}
	before, after := diff.Shown(f.Before), diff.Shown(f.After)
	words := func(lines []string) string { return strings.Join(strings.Fields(strings.Join(lines, " ")), " ") }
	changes := diff.Lines(before, after)
	for _, c := range changes {
		for line := c.Start + 1; line <= c.End; line++ {
			if !slices.ContainsFunc(passages, func(p outline.Function) bool { return p.Line <= line && line <= p.LastLine }) {
				return nil, fmt.Errorf("it changes line %d, which is in the schema or among lines with no Liquid", line)
			}
		}
		if !slices.ContainsFunc(passages, func(p outline.Function) bool { return reaches(c, p) }) {
			return nil, fmt.Errorf("it adds after line %d, which is in the schema or among lines with no Liquid", c.Start)
		}
	}
	for _, p := range passages {
		var removed, added []string
		for _, c := range changes {
			if reaches(c, p) {
				removed, added = append(removed, before[c.Start:c.End]...), append(added, after[c.ReplStart:c.ReplEnd]...)
			}
		}
		if words(removed) != words(added) {
			was := words(before[p.Line-1 : p.LastLine])
			touched = append(touched, Touched{Function: Function{f.Path, p.Name}, Before: was, After: words(removed) + " → " + words(added)})
		}
	}
	return touched, nil
}

// reaches reports whether a change replaces some of a passage's lines, or adds lines in or next to it.
func reaches(c diff.Span, p outline.Function) bool {
	if c.Start == c.End {
		return p.Line-1 <= c.Start && c.Start <= p.LastLine
	}
	return c.Start < p.LastLine && p.Line-1 < c.End
}
