// Package clip shortens text, and ends it with "…" when it has. Text that is not masked yet
// must go through Words: the mask does not recognise half a secret.
package clip

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Words keeps the whole words in the first limit bytes.
func Words(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:strings.LastIndexAny(text[:limit], " \t\n\"',")+1] + "…"
}

// Chars returns at most limit characters, the "…" included. It may cut a word, so mask first.
func Chars(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// Line is Chars for a title or a list: one line, with no escape sequences or control characters.
func Line(text string, limit int) string {
	words := strings.FieldsFunc(ansi.Strip(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return Chars(strings.Join(words, " "), limit)
}
