package mend

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What a word processor, a phone or another keyboard puts for a quote.
const (
	curlyDoubles = "“”„‟″＂«»"
	curlySingles = "‘’‚‛′´＇"
	curlyQuotes  = curlyDoubles + curlySingles
)

// curlyAt is the size of the curly quote that text starts with, or 0.
func curlyAt(text []byte) int {
	if c, size := utf8.DecodeRune(text); strings.ContainsRune(curlyQuotes, c) {
		return size
	}
	return 0
}

// keepsOddQuote reports whether the edit pairs one kind of quote and leaves another kind
// unpaired on its line. The two were likely meant for a pair, and one would end up in the value.
func (s *search) keepsOddQuote(c candidate) bool {
	mark := c.text + string(s.src[c.at:c.at+c.size])
	if c.restores || !strings.ContainsAny(mark, quotes) || len(s.text(c.line)) > maxLine {
		return false
	}
	line := []rune(" " + string(s.edited(c)) + " ")
	for _, kind := range []string{`"`, "'", "`", curlyDoubles, curlySingles} {
		seen := 0
		for i, r := range line {
			if strings.ContainsRune(kind, r) && !strings.Contains(mark, kind) {
				isApostrophe := (r == '\'' || r == '’') && unicode.IsLetter(line[i-1]) && unicode.IsLetter(line[i+1])
				isAlone := string(line[i-1]) == mark && line[i+1] == line[i-1] // '"'
				seen += count(!isApostrophe && !isAlone)
			}
		}
		if seen%2 == 1 {
			return true
		}
	}
	return false
}

// flattensTemplate reports whether the edit trades a backtick for a quote on a line that interpolates.
func (s *search) flattensTemplate(c candidate) bool {
	return !c.restores && c.size > 0 && s.src[c.at] == '`' && c.text != "" && bytes.Contains(s.text(c.line), []byte("${"))
}

// tradesQuotes reports whether the edit puts one straight quote for another, which
// may as well be the string's last character, with the closing quote lost.
func (s *search) tradesQuotes(c candidate) bool {
	return c.size == 1 && c.text != "" && isOneOf(quotes, s.src[c.at])
}

// quoteCost is the price of a repair that parses by changing what a string holds.
func (s *search) quoteCost(c candidate) float64 {
	return 3 * costMistyped * float64(count(s.keepsOddQuote(c) || s.flattensTemplate(c)))
}
