package styled

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"mechanic/themes"
)

func TestLinesKeepToTheirWidth(t *testing.T) {
	line := Cat(Text("wide 世界 and e\u0301 ⚠"), Line{{"\ufe0f ", Style{Bold: true}}}, Bold(themes.Bad, "unbrokenunbrokenunbroken"), Muted(" end"))
	squeeze := func(text string) string { return strings.ReplaceAll(text, " ", "") }
	for width := 2; width < 50; width++ {
		for _, exact := range []Line{line.Fit(width), Spread(line, Text("right"), width)} {
			if ansi.StringWidth(exact.String()) != width {
				t.Errorf("%q is not %d wide", exact, width)
			}
		}
		rows := line.Wrap(width)
		for _, row := range append(rows, line.Cut(width), line.CutLeft(width)) {
			if row.Width() > width {
				t.Errorf("%q is wider than %d", row, width)
			}
		}
		if squeeze(Cat(rows...).String()) != squeeze(line.String()) {
			t.Errorf("wrapping at %d lost text: %q", width, rows)
		}
	}
}

func TestAWordIsSplitOnlyIfNoRowCanHoldIt(t *testing.T) {
	for text, want := range map[string]string{
		"a = withoutTrailingSlash;":    "a = |withoutTrailingSlash|;",
		"this.props.currentUserName":   "this.props.|currentUserName",
		"        configurationValue":   "        |configurationValue",
		"x=größenänderung_größe":       "x=|größenänderung_größe",
		"a " + strings.Repeat("b", 21): "a " + strings.Repeat("b", 18) + "|bbb",
	} {
		var rows []string
		for _, row := range Text(text).Wrap(20) {
			rows = append(rows, row.String())
		}
		if got := strings.Join(rows, "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
