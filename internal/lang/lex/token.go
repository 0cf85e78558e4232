// Package lex splits JavaScript, TypeScript, JSON, Go and Python into tokens, and never
// fails. A parser stops at the first error, and the files that matter here are
// the broken ones: what they export, and where a bracket went missing.
package lex

import (
	"slices"
)

// Dialect settles what the languages disagree on: backticks, slashes and "<".
type Dialect uint8

const (
	Plain Dialect = iota // any text: it has words, brackets and marks, and no strings or comments
	JSX                  // JavaScript or TypeScript in which "<" may open an element
	TS                   // TypeScript, in which it never does
	JSON
	Go
	Python
)

// Kind is the class of a token.
type Kind uint8

const (
	Word    Kind = iota + 1 // identifier or keyword
	Number                  // digits and all that sticks to them
	String                  // with its quotes
	Regexp                  // with its slashes and flags
	Text                    // the literal part of a template or of a JSX element
	Open                    // ( [ { ${
	Close                   // ) ] }
	Punct                   // any other operator or separator
	Tag                     // < > </ /> around a JSX tag
	Comment                 // a shebang too
)

// Token is a span of the source.
type Token struct {
	Start, End int
	Kind       Kind
	First      bool // nothing but space and comments precedes it on its line
	Unclosed   bool // a string, template or comment that never ends
}

// In returns the token's text.
func (t Token) In(src []byte) string { return string(src[t.Start:t.End]) }

// Is reports whether the token's text is text.
func (t Token) Is(src []byte, text string) bool { return string(src[t.Start:t.End]) == text }

// Code returns the tokens of src that are not comments.
func Code(src []byte, d Dialect) []Token {
	tokens := make([]Token, 0, len(src)/6)
	for t := range All(src, d) {
		if t.Kind != Comment {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// IsWordByte reports whether c can be part of an identifier or a number.
func IsWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// Closer is the bracket that ends the one that open, its last byte, begins.
func Closer(open byte) byte {
	if open == '(' {
		return ')'
	}
	return open + 2 // ASCII puts one character between [ and ], and between { and }.
}

// Nesting is how the token changes the depth of brackets.
func (t Token) Nesting() int {
	switch t.Kind {
	case Open:
		return 1
	case Close:
		return -1
	}
	return 0
}

// Tokens reads a source's tokens by index. An index outside them gives an empty token,
// so looking ahead or back needs no bounds check.
type Tokens struct {
	Src  []byte
	List []Token
}

// Split reads src, without its comments.
func Split(src []byte, d Dialect) *Tokens { return &Tokens{src, Code(src, d)} }

// Len is the number of tokens.
func (t *Tokens) Len() int { return len(t.List) }

// At returns a token.
func (t *Tokens) At(i int) Token {
	if i < 0 || i >= len(t.List) {
		return Token{}
	}
	return t.List[i]
}

// Text returns a token's text.
func (t *Tokens) Text(i int) string { return t.At(i).In(t.Src) }

// Between returns the source from the start of one token to the end of another.
func (t *Tokens) Between(first, last int) string {
	if last < first {
		return ""
	}
	return string(t.Src[t.At(first).Start:t.At(last).End])
}

// IsWord reports whether a token is an identifier or a keyword.
func (t *Tokens) IsWord(i int) bool { return t.At(i).Kind == Word }

// Index returns the first token that starts at or after a byte.
func (t *Tokens) Index(offset int) int {
	i, _ := slices.BinarySearchFunc(t.List, offset, func(token Token, offset int) int { return token.Start - offset })
	return i
}

// Is reports whether a token is code, not a template's text or a tag, that reads as one of texts.
func (t *Tokens) Is(i int, texts ...string) bool {
	token := t.At(i)
	return token.Kind != Text && token.Kind != Tag && slices.ContainsFunc(texts, func(text string) bool { return token.Is(t.Src, text) })
}

// Are reports whether the tokens from i on are texts, in that order.
func (t *Tokens) Are(i int, texts ...string) bool {
	for n, text := range texts {
		if !t.Is(i+n, text) {
			return false
		}
	}
	return true
}
