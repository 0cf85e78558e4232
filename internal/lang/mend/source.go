package mend

import (
	"bytes"
	"math"
	"slices"
	"sort"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/bom"
)

// A source is a file split into lines and tokens. Lines count from 0 in this package.
type source struct {
	src     []byte
	dialect lex.Dialect
	lines   []line
	tokens  []lex.Token // without comments
	step    int         // the unit of indentation
	base    int         // the indentation of the top level, which in a component's script is often one step
}

type line struct {
	start, end int  // without the line ending
	code       bool // something other than space and comments is on it
	// The nearest line of code at or above it, and at or below it, or -1.
	up, down int
}

func newSource(src []byte, dialect lex.Dialect) *source {
	s := &source{src: src, dialect: dialect, tokens: lex.Code(src, dialect)}
	at := bom.Len(src)
	rest := s.tokens
	for text := range bytes.SplitSeq(src[at:], []byte("\n")) {
		l := line{start: at, end: at + len(bytes.TrimSuffix(text, []byte("\r")))}
		for len(rest) > 0 && rest[0].End <= l.start {
			rest = rest[1:]
		}
		l.code = len(rest) > 0 && rest[0].Start < l.end && !isBlank(text)
		s.lines = append(s.lines, l)
		at += len(text) + 1
	}
	s.linkCode()
	s.step, s.base = s.commonStep(), s.leastIndent()
	return s
}

// linkCode spares each line in a long run of blank ones a walk to its end.
func (s *source) linkCode() {
	up, down := -1, -1
	for n := range s.lines {
		m := len(s.lines) - 1 - n
		if s.lines[n].code {
			up = n
		}
		if s.lines[m].code {
			down = m
		}
		s.lines[n].up, s.lines[m].down = up, down
	}
}

func (s *source) leastIndent() int {
	least := math.MaxInt
	for n := s.codeAfter(-1); n >= 0; n = s.codeAfter(n) {
		least = min(least, indentOf(s.text(n)))
	}
	return least
}

func (s *source) commonStep() (step int) {
	var seen [9]int
	for n := s.codeAfter(-1); n >= 0; n = s.codeAfter(n) {
		if in := s.nextIndent(n) - indentOf(s.text(n)); in > 0 && in < len(seen) {
			seen[in]++
		}
	}
	return slices.Index(seen[:], slices.Max(seen[:]))
}

func (s *source) text(n int) []byte { return s.src[s.lines[n].start:s.lines[n].end] }

func (s *source) lineAt(offset int) int {
	return max(0, sort.Search(len(s.lines), func(n int) bool { return s.lines[n].start > offset })-1)
}

// codeBefore and codeAfter return the nearest line of code, or -1.
func (s *source) codeBefore(n int) int {
	if n <= 0 {
		return -1
	}
	return s.lines[n-1].up
}

func (s *source) codeAfter(n int) int {
	if n+1 >= len(s.lines) {
		return -1
	}
	return s.lines[n+1].down
}

// ending is the line ending in use at line n.
func (s *source) ending(n int) string {
	if n = min(n, len(s.lines)-2); n >= 0 && s.src[s.lines[n].end] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

// margin is the blanks that text starts with.
func margin(text []byte) []byte {
	n := 0
	for n < len(text) && (text[n] == ' ' || text[n] == '\t') {
		n++
	}
	return text[:n]
}

func indentOf(text []byte) (width int) {
	for _, c := range margin(text) {
		if width++; c == '\t' {
			width += 3
		}
	}
	return width
}

// An edit puts text in the place of size bytes.
type edit struct {
	at, size int
	text     string
}

// edited is the candidate's line after the edit.
func (s *source) edited(c candidate) []byte {
	return edit{c.at - s.lines[c.line].start, c.size, c.text}.apply(s.text(c.line))
}

func (e edit) apply(src []byte) []byte {
	return slices.Concat(src[:e.at], []byte(e.text), src[e.at+e.size:])
}
