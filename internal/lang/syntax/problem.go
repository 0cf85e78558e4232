package syntax

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// Problem is the first thing wrong with a file. Line and Column count from 1, and
// Column counts characters.
type Problem struct {
	Line, Column int
	Message      string
}

func (p Problem) String() string { return fmt.Sprintf("%d:%d: %s", p.Line, p.Column, p.Message) }

// Offset is the problem's place in src, in bytes. It counts lines by their line feeds: see WithLF.
func (p Problem) Offset(src []byte) int {
	at := len(src) - len(bytes.TrimPrefix(src, bom))
	for line := 1; line < p.Line; line++ {
		i := bytes.IndexByte(src[at:], '\n')
		if i < 0 {
			return len(src)
		}
		at += i + 1
	}
	for column := 1; column < p.Column && at < len(src) && src[at] != '\n'; column++ {
		_, size := utf8.DecodeRune(src[at:])
		at += size
	}
	return at
}

func problemAt(src []byte, offset int, message string) *Problem {
	before := src[:max(0, min(offset, len(src)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &Problem{bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(line) + 1, message}
}

var bom = []byte("\ufeff")

// lineOf returns the problem's line and its place there in bytes.
func lineOf(src []byte, p Problem) (line []byte, column int) {
	at := p.Offset(src)
	start := bytes.LastIndexByte(src[:at], '\n') + 1
	line, _, _ = bytes.Cut(src[start:], []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), at - start
}

// EndsLinesInCR reports whether every line of src ends in a carriage return alone.
func EndsLinesInCR(src []byte) bool {
	return bytes.IndexByte(src, '\n') < 0 && bytes.IndexByte(src, '\r') >= 0
}

// WithLF gives such a file line feeds, which moves no byte. Any other is returned as it is.
func WithLF(src []byte) []byte {
	if !EndsLinesInCR(src) {
		return src
	}
	return bytes.ReplaceAll(src, []byte("\r"), []byte("\n"))
}
