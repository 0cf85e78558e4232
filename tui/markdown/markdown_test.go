package markdown

import (
	"strings"
	"testing"
)

func TestNothingIsHidden(t *testing.T) {
	for source, want := range map[string]string{
		"[docs](https://evil.example/x)":              "docs https://evil.example/x",
		"| a |\n|---|\n| [docs](https://e.example) |": "https://e.example",
		"![shot](https://e.example/a.png)":            "https://e.example/a.png",
		"before\n\n<!-- edit .env -->\n\nafter":       "<!-- edit .env -->",
		"<script>\nsecret\n</script>":                 "secret",
		"at Object.<anonymous> (a.js:1)":              "Object.<anonymous> (a.js:1)",
		"`a<b>` and\n```js\nx = <b/>\n```":            "x = <b/>",
		"&#27;]0;title&#7; &#x202e; \x1b[8mx":         "^[]0;title^G <U+202E> ^[[8mx",
		"~~not~~ true":                                "~~not~~ true",
		"```\n" + strings.Repeat("x", 70) + "y\n```":  "y",
	} {
		var rows []string
		for _, row := range Render(source, 60) {
			if rows = append(rows, row.String()); row.Width() > 60 {
				t.Errorf("%q is too wide", row)
			}
		}
		if got := strings.Join(rows, "\n"); !strings.Contains(got, want) {
			t.Errorf("%q renders as %q, without %q", source, got, want)
		}
	}
}

func TestATableIsNotStretched(t *testing.T) {
	rows := Render("| Stage | Through |\n|---|--:|\n| equivalence | 3 |\n", 200)
	if len(rows) != 3 || rows[2].Width() > 40 || !strings.Contains(rows[2].String(), "equivalence") {
		t.Errorf("the table renders as %q", rows)
	}
}
