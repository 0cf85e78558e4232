package plain

import (
	"strings"
	"testing"

	"mechanic/internal/dev/plaintest"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"café 世界 ⚠\ufe0f\tx\r\ny\n": "café 世界 ⚠\ufe0f\tx\ny\n",
		"\x1b[2Jgone\rover\x7f\x00": "^[[2Jgone^Mover^?^@",
		"a\u202eb\u200bc\u009b":     "a<U+202E>b<U+200B>c<U+009B>",
		"\u3164\U000e0041x\ufe0f":   "<U+3164><U+E0041>x<U+FE0F>",
		"f\xfcr \ufffd":             `f\xfcr ` + "\ufffd",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzLineIsPrintableAndStable(f *testing.F) {
	f.Add("a\tb\r\n\x1b\xff\u2066")
	f.Add("\r\r\n⚠\ufe0f\ufe0f\xc2\x9b\u061c\u2028")
	f.Add("\xa0\ufe0f")
	f.Fuzz(func(t *testing.T, text string) {
		line, whole := Line(text), Text(text)
		if !plaintest.Safe(line) || Line(line) != line {
			t.Fatalf("Line(%q) = %q", text, line)
		}
		if !plaintest.Safe(strings.NewReplacer("\n", "", "\t", "").Replace(whole)) || Text(whole) != whole {
			t.Fatalf("Text(%q) = %q", text, whole)
		}
	})
}
