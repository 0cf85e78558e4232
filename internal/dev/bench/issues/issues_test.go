package main

import (
	"slices"
	"strings"
	"testing"

	"mechanic/internal/text/diff"
)

func TestUnshownLines(t *testing.T) {
	const first, second = "func a() {\n\treturn 1\n}\n", "func b() {\n\treturn 1\n}\n"
	const before = first + "\n" + second
	changed := first + "\n" + strings.Replace(second, "1", "2", 1)
	for _, c := range []struct {
		name, after, shown string
		want               []string
	}{
		{"the whole file", changed, before, nil},
		{"the right function", changed, second, nil},
		{"the same line elsewhere", changed, first, []string{"a.go:6"}},
		{"both sides of an insertion", first + "\nvar c int\n\n" + second, before, nil},
		{"one side of an insertion", first + "\nvar c int\n\n" + second, first, []string{"a.go:5"}},
		{"an insertion at the end", before + "var c int\n", first, []string{"a.go:7"}},
	} {
		fix := []diff.File{{Path: "a.go", Before: []byte(before), After: []byte(c.after)}}
		if got := unshown(fix, "```go\n"+c.shown+"```\n"); !slices.Equal(got, c.want) {
			t.Errorf("%s: left out %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTheAnalysisNamesOnlyListedFiles(t *testing.T) {
	c := change{source: []diff.File{{Path: "a.js"}, {Path: "b.js"}, {Path: "c.js"}}}
	if got := c.analysis("The likeliest files:\na.js\nlib/b.js\nc.json\n"); !strings.Contains(got, `"files":["a.js"]`) {
		t.Fatalf("the analysis is %s", got)
	}
}
