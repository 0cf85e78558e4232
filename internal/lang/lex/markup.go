package lex

import "bytes"

func (s *scanner) template() (kind Kind, unclosed bool) {
	if s.skip("${") {
		s.push(inCode)
		return Open, false
	}
	return Text, s.templateText()
}

// templateText reads up to the next "${" or through the closing backtick.
func (s *scanner) templateText() (unclosed bool) {
	for ; s.pos < len(s.src); s.pos++ {
		switch c := s.src[s.pos]; {
		case c == '\\':
			s.pos++
		case c == '$' && s.peek(1) == '{':
			return false
		case c == '`':
			s.pos++
			s.pop()
			return false
		}
	}
	s.pos = len(s.src)
	return true
}

// lookAhead bounds the search for a closing tag, to keep scanning linear.
const lookAhead = 4096

// atElement tells "<div" from the type parameters in "<T,>(x)" and "<T>(x: T) => T".
func (s *scanner) atElement() bool {
	rest := s.src[s.pos+1 : min(len(s.src), s.pos+lookAhead)]
	n := 0
	for n < len(rest) && IsWordByte(rest[n]) {
		n++
	}
	name, after := rest[:n], rest[n:]
	switch {
	case n == 0:
		return s.peek(1) == '>'
	case bytes.HasPrefix(after, []byte(">(")):
		return bytes.Contains(after, append([]byte("</"), name...))
	}
	for _, generic := range []string{",", " extends ", " = ", ": "} {
		if bytes.HasPrefix(after, []byte(generic)) {
			return false
		}
	}
	return true
}

func (s *scanner) inTag() (kind Kind, unclosed bool) {
	c := s.src[s.pos]
	switch {
	case IsWordByte(c):
		s.word('-')
		return Word, false
	case c == '"' || c == '\'':
		s.pos++
		return String, s.through(string(c))
	case c == '{':
		return s.open(), false
	case c == '<' && s.last.Kind == Word: // type arguments: <List<Row> />
		s.typeArguments()
		return Text, false
	case s.atComment():
		return Comment, s.comment()
	case s.skip("/>"):
		s.pop()
		return Tag, false
	case s.skip(">"):
		closing := s.mode() == inClosingTag
		if s.pop(); !closing {
			s.push(inChildren)
		}
		return Tag, false
	}
	if s.pos++; c == '}' {
		return Close, false
	}
	return Punct, false
}

// typeArguments moves past a "<" and its ">", which is not that of an inner pair or an arrow.
func (s *scanner) typeArguments() {
	for depth := 0; s.pos < len(s.src); {
		switch {
		case s.skip("=>"):
		case s.skip("<"):
			depth++
		case s.skip(">"):
			if depth--; depth == 0 {
				return
			}
		default:
			s.pos++
		}
	}
}

func (s *scanner) child() Kind {
	switch {
	case s.peek(0) == '{':
		return s.open()
	case s.skip("}"):
		return Close
	case s.skip("</"):
		s.pop()
		s.push(inClosingTag)
		return Tag
	case s.skip("<"):
		s.push(inTag)
		return Tag
	}
	if i := bytes.IndexAny(s.src[s.pos:], "{}<\r\n"); i >= 0 {
		s.pos += i
	} else {
		s.pos = len(s.src)
	}
	return Text
}
