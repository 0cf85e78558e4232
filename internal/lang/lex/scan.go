package lex

import (
	"bytes"
	"iter"
	"strings"

	"mechanic/internal/text/bom"
)

// A mode says how the bytes ahead are read. Modes nest: an expression inside a
// template inside an element.
type mode uint8

const (
	inCode mode = iota
	inTemplate
	inTag
	inClosingTag
	inChildren
)

type scanner struct {
	src     []byte
	dialect Dialect
	pos     int
	modes   []mode
	last    Token  // the latest token that is not a comment
	operand bool   // last ended an operand, so that "/" divides and "<" compares
	heads   []bool // for each open "(", whether it follows if, for or while
	newline bool
	// noRegexpBefore keeps a line full of stray slashes from being read once for each.
	noRegexpBefore int
}

// All yields every token of src, comments included.
func All(src []byte, d Dialect) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := scanner{src: src, dialect: d, modes: []mode{inCode}, newline: true}
		s.skip(bom.Mark)
		for s.skipSpace(); s.pos < len(src); s.skipSpace() {
			t := Token{Start: s.pos, First: s.newline}
			t.Kind, t.Unclosed = s.next()
			t.End = s.pos
			if t.Kind != Comment {
				s.operand = s.endsOperand(t)
				s.last, s.newline = t, false
			}
			if !yield(t) {
				return
			}
		}
	}
}

func (s *scanner) mode() mode  { return s.modes[len(s.modes)-1] }
func (s *scanner) push(m mode) { s.modes = append(s.modes, m) }
func (s *scanner) pop()        { s.modes = s.modes[:max(1, len(s.modes)-1)] }

// peek returns the byte n places ahead, or 0 past the end.
func (s *scanner) peek(n int) byte {
	if s.pos+n < len(s.src) {
		return s.src[s.pos+n]
	}
	return 0
}

// skip moves past text if that is what comes next.
func (s *scanner) skip(text string) bool {
	found := len(s.src)-s.pos >= len(text) && string(s.src[s.pos:s.pos+len(text)]) == text
	if found {
		s.pos += len(text)
	}
	return found
}

// through moves past the next end, or to the end of the source if there is none.
func (s *scanner) through(end string) (unclosed bool) {
	i := bytes.Index(s.src[s.pos:], []byte(end))
	if i < 0 {
		s.pos = len(s.src)
		return true
	}
	s.pos += i + len(end)
	return false
}

// endsLine allows for Go, in which a carriage return is only a space.
func (s *scanner) endsLine(c byte) bool { return c == '\n' || c == '\r' && s.dialect != Go }

func (s *scanner) skipSpace() {
	if s.mode() == inTemplate {
		return
	}
	for ; s.pos < len(s.src) && s.src[s.pos] <= ' '; s.pos++ {
		s.newline = s.newline || s.endsLine(s.src[s.pos])
	}
}

func (s *scanner) next() (kind Kind, unclosed bool) {
	switch s.mode() {
	case inTemplate:
		return s.template()
	case inChildren:
		return s.child(), false
	case inTag, inClosingTag:
		return s.inTag()
	}
	return s.code()
}

func (s *scanner) code() (kind Kind, unclosed bool) {
	c := s.src[s.pos]
	script := s.dialect == JSX || s.dialect == TS
	switch {
	case isDigit(c):
		s.word('.')
		return Number, false
	case IsWordByte(c):
		s.word('_')
		return Word, false
	case c == '(' || c == '[' || c == '{':
		return s.open(), false
	case c == ')' || c == ']' || c == '}':
		if s.pos++; c == '}' {
			s.pop()
		}
		return Close, false
	case s.dialect == Plain:
	case s.dialect == Python && (s.skip(`"""`) || s.skip(`'''`)):
		return String, s.through(string([]byte{c, c, c}))
	case c == '"' || c == '\'':
		return String, s.quoted(c)
	case c == '`' && script:
		s.pos++
		s.push(inTemplate)
		return Text, s.templateText()
	case c == '`':
		s.pos++
		return String, s.through("`")
	case s.atComment():
		return Comment, s.comment()
	case c == '/' && script && !s.operand && s.regexp():
		return Regexp, false
	case c == '<' && s.dialect == JSX && !s.operand && s.atElement():
		s.pos++
		s.push(inTag)
		return Tag, false
	}
	s.operator()
	return Punct, false
}

func (s *scanner) word(also byte) {
	for s.pos < len(s.src) && (IsWordByte(s.src[s.pos]) || s.src[s.pos] == also) {
		s.pos++
	}
}

func (s *scanner) open() Kind {
	switch s.src[s.pos] {
	case '{':
		s.push(inCode)
	case '(':
		s.heads = append(s.heads, s.last.Is(s.src, "if") || s.last.Is(s.src, "for") || s.last.Is(s.src, "while"))
	}
	s.pos++
	return Open
}

func (s *scanner) quoted(quote byte) (unclosed bool) {
	for s.pos++; s.pos < len(s.src); s.pos++ {
		switch s.src[s.pos] {
		case quote:
			s.pos++
			return false
		case '\n', '\r':
			return true
		case '\\':
			if s.pos++; s.peek(0) == '\r' && s.peek(1) == '\n' {
				s.pos++
			}
		}
	}
	s.pos = len(s.src)
	return true
}

func (s *scanner) atComment() bool {
	c, next := s.peek(0), s.peek(1)
	if s.dialect == Python {
		return c == '#'
	}
	return c == '/' && (next == '/' || next == '*') || c == '#' && next == '!' && s.last.Kind == 0
}

func (s *scanner) comment() (unclosed bool) {
	if s.skip("/*") {
		return s.through("*/")
	}
	for s.pos < len(s.src) && !s.endsLine(s.src[s.pos]) {
		s.pos++
	}
	return false
}

func (s *scanner) regexp() bool {
	if s.last.Is(s.src, "<") || s.last.Is(s.src, "}") && s.peek(1) == '>' {
		return false // what is left of a tag, in a line read on its own
	}
	if s.pos < s.noRegexpBefore {
		return false
	}
	i, inClass := s.pos+1, false
	for ; i < len(s.src) && !s.endsLine(s.src[i]); i++ {
		switch c := s.src[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			s.pos = i + 1
			s.word('_')
			return true
		}
	}
	s.noRegexpBefore = i
	return false
}

// operator reads one operator. Each ">" stands alone, since it may close a type.
func (s *scanner) operator() {
	c := s.src[s.pos]
	if c == '.' && s.skip("...") || c == '=' && s.skip("=>") || c == '?' && !isDigit(s.peek(2)) && s.skip("?.") {
		return
	}
	s.pos++
	if s.peek(0) == c && strings.IndexByte("+-*&|?<", c) >= 0 {
		s.pos++
	}
	for s.peek(0) == '=' && strings.IndexByte("+-*/%&|^?<>!=:", c) >= 0 {
		s.pos++
	}
}

func (s *scanner) endsOperand(t Token) bool {
	text := s.src[t.Start:t.End]
	switch t.Kind {
	case Word:
		switch string(text) {
		case "return", "typeof", "case", "in", "of", "else", "do", "yield", "await", "void", "delete", "throw", "default", "instanceof":
			return s.last.Is(s.src, ".")
		}
	case Open:
		return false
	case Close:
		if n := len(s.heads); text[0] == ')' && n > 0 {
			head := s.heads[n-1]
			s.heads = s.heads[:n-1]
			return !head
		}
		return text[0] != '}'
	case Punct:
		return s.operand && (string(text) == "++" || string(text) == "--" || string(text) == "!" && !t.First)
	}
	return true
}
