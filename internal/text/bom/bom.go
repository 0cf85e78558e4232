// Package bom handles the byte order mark, which some editors put at the start of a UTF-8 file and most parsers refuse.
package bom

// Mark is the byte order mark in UTF-8.
const Mark = "\uFEFF"

// Len is the length of the mark that text starts with, or 0.
func Len[T string | []byte](text T) int {
	if len(text) >= len(Mark) && string(text[:len(Mark)]) == Mark {
		return len(Mark)
	}
	return 0
}

// Trim returns text without its mark.
func Trim[T string | []byte](text T) T { return text[Len(text):] }
