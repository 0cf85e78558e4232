package plain

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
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
	f.Fuzz(func(t *testing.T, text string) {
		got := Line(text)
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unicode.IsControl) || Line(got) != got {
			t.Fatalf("Line(%q) = %q", text, got)
		}
	})
}
