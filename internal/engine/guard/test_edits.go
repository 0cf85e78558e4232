package guard

import (
	"slices"
	"strings"

	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

// TestEdit is a place where a diff changes what an existing test does, rather than adding a test.
type TestEdit struct {
	Path     string
	Line     int // in the new file, counted from 1
	Was, Now []string
}

var (
	importLine = lazy.Regexp(`^\s*(import\b|from \S+ import\b|(const|let|var) .*\brequire\()`)
	// skipping matches a statement that keeps the rest of a test, or other tests, from running.
	skipping = lazy.Regexp(`^(if\b.*)?\b(return|continue|break)\b|\b(skip\w*|Skip\w*|xfail|expectedFailure|only|exit|Exit)\b[\s(]*(\(|$)`)
	// testHeading matches a Python test's first line, since a second of one name replaces the first.
	testHeading = lazy.Regexp(`^(def test\w*\(|class \w+)`)
)

// TestEdits lists where some changes alter existing tests. New tests, rows, imports and comments are not such places.
func TestEdits(files []diff.File) (edits []TestEdit) {
	for _, f := range files {
		if !IsTest(f.Path) || f.Before == nil {
			continue
		}
		before, after := diff.Shown(f.Before), diff.Shown(f.After)
		for _, s := range diff.Lines(before, after) {
			was, now := before[s.Start:s.End], after[s.ReplStart:s.ReplEnd]
			if dropsAny(was, now) || skipsAny(now) || redefines(now, before, after) {
				edits = append(edits, TestEdit{f.Path, s.ReplStart + 1, was, now})
			}
		}
	}
	return edits
}

// dropsAny reports whether a line of code that was there is not among those that replace it.
func dropsAny(was, now []string) bool {
	code := func(line string) string { return strings.Trim(comment().ReplaceAllString(line, ""), " \t,;") }
	return slices.ContainsFunc(was, func(old string) bool {
		return code(old) != "" && !importLine().MatchString(old) && !slices.ContainsFunc(now, func(line string) bool { return code(line) == code(old) })
	})
}

// skipsAny looks only at the outermost of the added lines, since a deeper one belongs to something that is new itself.
func skipsAny(added []string) bool {
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	added = slices.DeleteFunc(slices.Clone(added), func(line string) bool { return strings.TrimSpace(line) == "" })
	return slices.ContainsFunc(added, func(line string) bool {
		outermost := !slices.ContainsFunc(added, func(other string) bool { return depth(other) < depth(line) })
		return outermost && skipping().MatchString(strings.TrimSpace(line))
	})
}

func redefines(added, before, after []string) bool {
	count := func(lines []string, heading string) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return testHeading().FindString(line) != heading }))
	}
	return slices.ContainsFunc(added, func(line string) bool {
		heading := testHeading().FindString(line)
		return heading != "" && count(before, heading) > 0 && count(after, heading) > count(before, heading)
	})
}
