package carry

import (
	"slices"
	"strings"
	"unicode"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/words"
)

func isLower(c byte) bool  { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) || c >= 0x80 }

// isBoundary reports whether a word may start or end at an offset, as in "first|Name" or "HTTP|Server".
func isBoundary[T string | []byte](text T, at int) bool {
	if at == 0 || at == len(text) || !isLetter(text[at-1]) || !isLetter(text[at]) {
		return true
	}
	return isUpper(text[at]) && (!isUpper(text[at-1]) || at+1 < len(text) && isLower(text[at+1]))
}

// wordsOf splits a name in any case style into lower-case words.
func wordsOf(name string) (words []string) {
	start := 0
	for i := 1; i <= len(name); i++ {
		if isBoundary(name, i) {
			if isLetter(name[start]) {
				words = append(words, lower(name[start:i]))
			}
			start = i
		}
	}
	return words
}

var lower = words.LowerASCII

// casing is the case of one word.
type casing uint8

const (
	lowercase casing = iota
	capital
	allCaps
)

func casingOf(word string) casing {
	switch {
	case word == "" || !isUpper(word[0]):
		return lowercase
	case len(word) > 1 && !strings.ContainsFunc(word, func(c rune) bool { return c >= 'a' && c <= 'z' }):
		return allCaps
	}
	return capital
}

func (c casing) of(word string) string {
	switch {
	case c == allCaps:
		return strings.ToUpper(word)
	case c == capital && word != "" && isLower(word[0]):
		return strings.ToUpper(word[:1]) + word[1:]
	}
	return word
}

// style is a way to write a name of several words.
type style struct {
	first, rest casing
	separator   string
}

// styleOf reads the style of a name that has several words.
func styleOf(text string) style {
	end := len(wordsOf(text)[0])
	next := end
	for !isLetter(text[next]) {
		next++
	}
	s := style{casingOf(text[:end]), casingOf(text[next:min(next+len(wordsOf(text)[1]), len(text))]), text[end:next]}
	if casingOf(text) != allCaps { // in "userID" and "URLPath" only the initialism is in capitals
		s.first, s.rest = min(s.first, capital), min(s.rest, capital)
	}
	return s
}

// initialisms are the words that Go's names have in capitals.
var initialisms = strings.Fields("api cpu css dns html http https id ip json sql ssh tcp tls ttl udp ui uid uri url uuid xml")

func (s style) write(words []string, d lex.Dialect) string {
	out := make([]string, len(words))
	for i, word := range words {
		c := s.rest
		if i == 0 {
			c = s.first
		}
		if c == capital && d == lex.Go && slices.Contains(initialisms, word) {
			c = allCaps
		}
		out[i] = c.of(word)
	}
	return strings.Join(out, s.separator)
}

// label is a name as a heading would have it.
func label(name string) string { return style{capital, lowercase, " "}.write(wordsOf(name), lex.Plain) }

func isIdentifier(name string) bool {
	return !strings.ContainsFunc(name, func(c rune) bool { return c < 0x80 && !lex.IsWordByte(byte(c)) })
}

// isPlain reports whether a name is safe to write into code, a string or a query. A contract may be someone else's text.
func isPlain(name string) bool {
	return !strings.Contains(name, "--") && !strings.Contains(name, "//") &&
		!strings.ContainsFunc(name, func(c rune) bool {
			return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_$-./ +:@", c)
		})
}

// respell writes a name the way that a mention writes its own.
func (s *source) respell(m mention, name string) string {
	text, words := s.text(m), wordsOf(name)
	asGiven := text == m.name && m.whole()
	switch {
	case len(words) == 0, asGiven && m.token != lex.Word:
		return name
	case asGiven && len(wordsOf(text)) > 1 && isIdentifier(name):
		return name
	case len(wordsOf(text)) > 1 && isLetter(text[0]):
		return styleOf(text).write(words, s.Dialect)
	}
	// A one-word name does not show how words are joined, so copy a longer sibling in a similar place.
	if siblingStyle, ok := s.siblingStyle(m); ok && len(words) > 1 {
		return siblingStyle.write(words, s.Dialect)
	}
	c := casingOf(text)
	if c == allCaps && s.Dialect == lex.Go && m.token == lex.Word && slices.Contains(initialisms, lower(text)) {
		c = capital
	}
	switch {
	case asGiven && isIdentifier(name) && (s.Dialect != lex.Go || len(words) == 1):
		return name
	case c == allCaps:
		return style{allCaps, allCaps, "_"}.write(words, s.Dialect)
	case c == capital && m.whole() && m.token != lex.Word:
		return label(name)
	case c == lowercase && (s.Dialect == lex.Python || strings.Contains(m.prefix+m.suffix, "_")):
		return strings.Join(words, "_")
	}
	return style{c, capital, ""}.write(words, s.Dialect)
}

func (s *source) siblingStyle(like mention) (style, bool) {
	for _, m := range s.mentions {
		text := s.text(m)
		if len(wordsOf(text)) > 1 && isLetter(text[0]) && m.token == like.token && m.role == like.role && m.prefix == like.prefix && m.suffix == like.suffix {
			if siblingStyle := styleOf(text); siblingStyle.first == casingOf(s.text(like)) {
				return siblingStyle, true
			}
		}
	}
	return style{}, false
}
