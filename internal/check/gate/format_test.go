package gate

import (
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/text/diff"
)

func TestOnlyTheChangedLinesAreFormatted(t *testing.T) {
	t.Parallel()
	const (
		source = "package sample\n\nvar   untidy = 1\n\ntype T struct {\n\ta int\n}\n\nfunc F() int {\n\treturn 1\n}\n"
		spaced = "package sample\n\nfunc G() int {\n  a := 1\n  b := 2\n  return a + b\n}\n"
	)
	edit := func(text, old, with string) []byte { return []byte(strings.Replace(text, old, with, 1)) }
	project := testenv.Repository(t, map[string]string{"go.mod": "module sample\n", "a.go": source, "b.go": spaced})
	f := open(t, project.Dir, config.Gates{Setup: "true", Types: "true", Lint: "true", Test: "true"})
	for name, c := range map[string]struct {
		diff.File
		want []byte
	}{
		"a line":                    {diff.File{Path: "a.go", Before: []byte(source), After: edit(source, "\treturn 1", "  return 1+2")}, edit(source, "return 1", "return 1 + 2")},
		"a neighbour that lines up": {diff.File{Path: "a.go", Before: []byte(source), After: edit(source, "a int\n", "a int\nlonger int\n")}, edit(source, "a int\n", "a      int\n\tlonger int\n")},
		"a new file":                {diff.File{Path: "new dir/-c.go", After: []byte("package  c\n")}, []byte("package c\n")},
		"a file in another style":   {diff.File{Path: "b.go", Before: []byte(spaced), After: edit(spaced, "b := 2", "b := 3")}, edit(spaced, "b := 2", "b := 3")},
		"a file with no formatter":  {diff.File{Path: "notes.txt", After: []byte("a  b\n")}, []byte("a  b\n")},
	} {
		if got := f.Copy(f.base, f.base).Format(t.Context(), []diff.File{c.File})[0].After; string(got) != string(c.want) {
			t.Errorf("%s became\n%s", name, got)
		}
	}

	f.cfg.Gates.Format = "tr a-z A-Z < notes.txt > upper && mv upper notes.txt"
	if got := f.Copy(f.base, f.base).Format(t.Context(), []diff.File{{Path: "notes.txt", After: []byte("a\n")}})[0].After; string(got) != "A\n" {
		t.Errorf("gates.format gave %q", got)
	}
}
