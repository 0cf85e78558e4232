package diffview

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/dev/plaintest"
)

func drawn(v *View, colours *Colours) string {
	var rows []string
	for i := range v.Len() {
		rows = append(rows, v.Row(i, Marks{}, colours).Trim().String())
	}
	return strings.Join(rows, "\n")
}

func TestDiffsAsTheyCome(t *testing.T) {
	const head = "--- a/x.sql\n+++ b/x.sql\n"
	for name, c := range map[string]struct{ diff, want string }{
		"lines that look like a header": {head + "@@ -1 +1 @@\n--- old\n+++ new\n", " 1 - -- old\n 1 + ++ new"},
		"CRLF throughout":               {head + "@@ -1 +1 @@\n-a\r\n+b\r\n", " 1 - a\n 1 + b"},
		"only the line ending changes":  {head + "@@ -1 +1 @@\n-a\r\n+a\n", " 1 - a^M\n 1 + a"},
		"only the indent changes":       {head + "@@ -1 +1 @@\n-\ta\n+    a\n", " 1 - →   a\n 1 +     a"},
		"tabs throughout":               {head + "@@ -1 +1 @@\n-\ta\n+\tb\n", " 1 -     a\n 1 +     b"},
		"long context in a narrow pane": {head + "@@ -1 +1,2 @@\n " + strings.Repeat("a", 50) + "\n+b\n", "aa…\n 2 + b"},
		"no final newline":              {head + "@@ -1 +1 @@\n-a\n+b\n\\ No newline at end of file\n", `\ No newline at end of file`},
		"grouped by node":               {"# api\n" + head + "@@ -1 +1 @@\n-a\n+b\n# sdk\n" + head + "@@ -1 +1 @@\n-a\n+b\n", " 1 + b\n\nsdk › x.sql"},
		"still arriving":                {head + "@@ -0,0 +0,0 @@\n-a\n+b", "   - a\n   + b"},
		"a new file with a quoted name": {"--- /dev/null\n+++ \"b/caf\\303\\251.js\"\n@@ -0,0 +1 @@\n+a\n", "café.js"},
	} {
		if got := drawn(New(c.diff, 40), &Colours{}); !strings.Contains(got, c.want) {
			t.Errorf("%s: want %q in\n%s", name, c.want, got)
		}
	}
}

func TestALongLineIsShownWhole(t *testing.T) {
	for _, length := range []int{100, 3000} {
		diff := "--- a/x.js\n+++ b/x.js\n@@ -1 +1 @@\n-short\n+" + strings.Repeat("界 ", length) + "\n"
		for _, width := range []int{20, 70, 160} {
			if got := strings.Count(drawn(New(diff, width), &Colours{}), "界"); got != length {
				t.Errorf("at %d columns, %d of %d characters show", width, got, length)
			}
		}
	}
}

func TestColoursChangeNoTextAndAreAskedForOnce(t *testing.T) {
	v, colours := New("--- a/x.js\n+++ b/x.js\n@@ -1,2 +1,2 @@\n /* open\n-const a = `1;\n+const a = 2;\n", 80), &Colours{}
	before := drawn(v, colours)
	colours.Learn(colours.Job()())
	if after := drawn(v, colours); after != before || colours.Job() != nil {
		t.Fatalf("before:\n%s\nafter:\n%s", before, after)
	}
}

func FuzzAnyTextCanBeDrawn(f *testing.F) {
	f.Add("--- a/x\n+++ b/x\n@@ -1,2 +1 @@\n-a b\n\n+a 界\n\\ x\n@@\n+", uint8(150), false)
	f.Add("@@ -1 +1 @@\n-\n+\xff", uint8(0), false)
	f.Add("--- \"a/\\033[2J\"\n+++ \"b/\\u202e.js\"\n@@ -9999999999 +1 @@\n-⚠ a\n+⚠\ufe0f\te\u0301\n@@ -1 +1 @@\n \x1b[8m", uint8(12), true)
	f.Add("--- a/x.js\n+++ b/x.js\n@@ -1 +1 @@\n+⚠\ufe0f", uint8(62), true)
	f.Fuzz(func(t *testing.T, diff string, width uint8, coloured bool) {
		v, colours := New(diff, int(width)), &Colours{}
		if drawn(v, colours); coloured && colours.wanted != nil {
			colours.Learn(colours.Job()())
		}
		for i := range v.Len() {
			row := v.Row(i, Marks{Choosing: true, Skipped: map[int]bool{1: true}}, colours).String()
			if !plaintest.Safe(row) || ansi.StringWidth(row) > int(width) {
				t.Fatalf("drew %q in %d columns", row, width)
			}
		}
	})
}
