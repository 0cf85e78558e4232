package lex

import "slices"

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
