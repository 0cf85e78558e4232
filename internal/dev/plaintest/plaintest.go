// Package plaintest checks what reaches a terminal. It shares no code with plain,
// so that a mistake there cannot pass its own test.
package plaintest

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe reports whether a row is UTF-8 with no control, direction or line-breaking character.
func Safe(row string) bool {
	return utf8.ValidString(row) && !strings.ContainsFunc(row, func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	})
}
