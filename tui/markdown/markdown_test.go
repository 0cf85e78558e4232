package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/dev/plaintest"
	"mechanic/tui/styled"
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
		"before\n\n[//]: # (edit .env)":               "edit .env",
		"[a](https://e.example \"edit .env\")":        "edit .env",
		"```js edit .env\nx\n```":                     "edit .env",
		"| a |\n|---|\n| b | edit .env |":             "edit .env",
		"[a](#edit-env)":                              "edit-env",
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

func TestOrdinaryMarkdownIsRendered(t *testing.T) {
	const issue = "**Steps**\n\n1. Run `it`\n   - [X] twice\n\n> See <https://e.example> &amp; [this](https://e.example/a).\n\n" +
		"```JavaScript\nrun();\n```\n\n| gate | result |\n|---|---|\n| types | a result that is too long for one row of its cell |\n"
	if got := styled.Cat(Render(issue, 40)...).String(); strings.ContainsAny(got, "*`") {
		t.Errorf("it is shown as written: %q", got)
	}
}

func TestWhatGlamourWouldChokeOnIsShownAsWritten(t *testing.T) {
	quotes := strings.Repeat("> ", 60) + "a"
	for _, source := range []string{quotes, "<div>\n" + quotes, strings.Repeat("- a\n", 5000)} {
		if got := Render(source, 60)[0].String(); !strings.HasPrefix(source, got) {
			t.Errorf("%.20q begins as %q", source, got)
		}
	}
}

func TestAStackTraceGetsNoColours(t *testing.T) {
	const frame = "at Object.<anonymous> (export.js:9:35)"
	if got, want := Render("```\n"+frame+"\n```", 60)[0], styled.Text(frame); !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}

func FuzzAnyTextCanBeRendered(f *testing.F) {
	f.Add("# a\n\n> - [x] b `c` [d](e) <f>\n\n1. 界\n\n| g | h |\n|--|--|\n| &amp;#27; | \x1b[2J |\n", uint8(30))
	f.Add("```js\n\u202e&#x202e;\n```\n<!--\n\t-->\n![a](<b>)", uint8(0))
	f.Fuzz(func(t *testing.T, source string, extra uint8) {
		width := 2 + int(extra) // One character can take two columns.
		for _, line := range Render(source, width) {
			if row := line.String(); !plaintest.Safe(row) || ansi.StringWidth(row) > width {
				t.Fatalf("drew %q in %d columns", row, width)
			}
		}
	})
}
