// Package plain makes other people's text safe to print. Files, logs, models and
// issues can hold characters that move the cursor, reorder a line or take no room,
// and a person must not approve what they could not see.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text shows control, direction and invisible characters, and bytes that are not
// UTF-8, as ^[, <U+202E> and \xfc. It keeps tabs and line breaks, CRLF as LF.
func Text(text string) string {
	return show(strings.ReplaceAll(text, "\r\n", "\n"), "\t", "\n")
}

// Line is Text for one row of a screen: a line break is shown too, and a tab is four spaces.
func Line(text string) string { return show(text, "    ", "^J") }

func show(text, tab, newline string) string {
	var out strings.Builder
	var copied, size int
	for i := 0; i < len(text); i += size {
		r := rune(text[i])
		size = 1
		if ' ' <= r && r <= '~' {
			continue
		}
		var shown string
		r, size = utf8.DecodeRuneInString(text[i:])
		switch {
		case r == '\t':
			shown = tab
		case r == '\n':
			shown = newline
		case r < utf8.RuneSelf:
			shown = "^" + string(r^0x40)
		case size == 1:
			shown = fmt.Sprintf(`\x%02x`, text[i])
		case invisible(r) && !stylesEmoji(r, text[:i]):
			shown = fmt.Sprintf("<U+%04X>", r)
		default:
			continue
		}
		out.WriteString(text[copied:i])
		out.WriteString(shown)
		copied = i + size
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func invisible(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// stylesEmoji reports whether r is the one selector that follows a symbol such as
// ⚠ to colour it. A run of selectors can carry hidden data, so any other is shown.
func stylesEmoji(r rune, before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return r == '\ufe0f' && last != utf8.RuneError && unicode.Is(unicode.So, last)
}
