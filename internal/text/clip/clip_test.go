package clip

import "testing"

func TestShortening(t *testing.T) {
	for _, c := range []struct{ name, got, want string }{
		{"words that fit", Words("key hunter2", 11), "key hunter2"},
		{"no half of a secret", Words("key hunter2", 10), "key …"},
		{"one long word", Words("hunter2", 6), "…"},
		{"characters that fit", Chars("größe", 5), "größe"},
		{"the mark counts", Chars("größer", 5), "größ…"},
		{"one plain line", Line(" a\n\x1b[31mb\x00c  d e", 7), "a b c …"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}
