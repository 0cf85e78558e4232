package syntax

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

var fstringStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[\s(\[{=,+:])(?:r?f|fr)("""|'''|"|')`)
})

// hasModernFString reports whether src holds a well-formed f-string that only Python 3.12
// reads. An older one calls it unterminated, in the same words as it does a real slip.
func hasModernFString(src []byte) bool {
	for _, m := range fstringStart().FindAllSubmatchIndex(src, -1) {
		if isModernFString(src[m[1]:min(len(src), m[1]+4<<10)], src[m[2]:m[3]]) {
			return true
		}
	}
	return false
}

// isModernFString reads what follows an opening quote, by the rules of PEP 701.
func isModernFString(text, quote []byte) (modern bool) {
	var open []byte // the closers that are due; none outside a field
	for i := 0; i < len(text); i++ {
		c, endsLine := text[i], text[i] == '\n' && len(quote) == 1
		switch inField := len(open) > 0; {
		case !inField && bytes.HasPrefix(text[i:], quote):
			return modern
		case !inField && endsLine:
			return false
		case !inField && (c == '\\' || bytes.HasPrefix(text[i:], []byte("{{"))):
			i++
		case c == '{', inField && (c == '(' || c == '['):
			open = append(open, "})]"[strings.IndexByte("{([", c)])
		case !inField:
		case c == '}', c == ')', c == ']':
			if c != open[len(open)-1] {
				return false
			}
			open = open[:len(open)-1]
		case c == '"', c == '\'':
			length := bytes.IndexAny(text[i+1:], string(c)+"\n")
			if length < 0 || text[i+1+length] == '\n' {
				return false
			}
			modern = modern || bytes.HasPrefix(text[i:], quote)
			i += 1 + length
		case endsLine:
			modern = true
		}
	}
	return false
}
