package mend

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"mechanic/internal/lang/lex"
)

// What each kind of slip costs as an explanation, beside a lost closer, comma or quote.
const (
	costOpener   = 1.0  // People type an opener and forget its closer, seldom the reverse.
	costStray    = 4.0  // It could have been any mark in any place, so each one is rare.
	costDoubled  = -1.0 // The editor had closed the bracket already.
	costMistyped = 7.0
	costLostLine = 3.0
	costMadeUp   = 4.0 // The repair relies on a name, or a use of one, that the file does not have.
)

// isGap reports whether a mark may have stood at this offset. Losing one can join two
// words, as "f(x" becomes "fx", but only into a word that the file has nowhere else.
func (s *search) isGap(at int) bool {
	if bytes.HasPrefix(s.src[max(0, at-1):], []byte("${")) {
		return false // Anything there turns code into text, which always parses.
	}
	head, tail := s.wordsAround(at, at)
	return len(head) == 0 || len(tail) == 0 || utf8.RuneStart(tail[0]) && s.style.uses(s.src[at-len(head):at+len(tail)]) < 2
}

// lostCost prices the theory that mark was lost from this offset.
func (s *search) lostCost(at int, mark byte) float64 {
	head, tail := s.wordsAround(at, at)
	madeUp := 0
	switch {
	case len(head) > 0 && len(tail) > 0:
		madeUp = count(s.style.uses(head) == 0) + count(s.style.uses(tail) == 0)
	case mark == '(' && len(head) > 0 && s.style.uses(head) > 1:
		madeUp = count(!bytes.Contains(s.src, slices.Concat(head, []byte("(")))) // It is never called.
	}
	return costMadeUp*float64(madeUp) + costOpener*float64(count(isOneOf(openers, mark)))
}

// strayCost prices the theory that the mark at this offset should not be there.
func (s *search) strayCost(at int) float64 {
	head, tail := s.wordsAround(at, at+1)
	word, mark := slices.Concat(head, tail), s.src[at]
	switch {
	case len(head) > 0 && len(tail) > 0 && s.style.uses(word) == 0:
		return costStray + 3*costMadeUp
	case isOneOf(quotes, mark) && len(word) > 0 && s.style.uses(word) == 1:
		return costStray + costMadeUp // A string would become a name that nothing defines.
	case (mark == '(' || mark == ')') && s.followsMethod(at):
		return costStray + 3*costMadeUp
	case isOneOf(closers, mark) && bytes.HasSuffix(bytes.TrimSpace(s.src[:at]), []byte{mark}):
		return costDoubled
	}
	return costStray + costOpener*float64(count(isOneOf(openers, mark)))
}

// followsMethod reports whether a well-known method that takes no arguments comes before
// the parentheses at this offset. Without a pair of its own it would go uncalled.
func (s *search) followsMethod(at int) bool {
	at = len(bytes.TrimRight(s.src[:at], ") "))
	name, _ := s.wordsAround(at, at)
	switch string(name) {
	case "keys", "values", "entries", "next", "pop", "shift", "slice", "sort", "reverse", "join", "flat", "clear", "clone",
		"trim", "toString", "toLowerCase", "toUpperCase", "toISOString", "toJSON", "getTime", "now", "random", "cwd", "json",
		"String", "Error", "Bytes", "Len", "Close", "Now":
		return bytes.HasSuffix(s.src[:at-len(name)], []byte("."))
	}
	return false
}

// wordsAround returns the letters that lead up to start and those that follow end.
func (s *source) wordsAround(start, end int) (head, tail []byte) {
	from, to := start, end
	for from > max(0, start-maxLine) && lex.IsWordByte(s.src[from-1]) {
		from--
	}
	for to < min(len(s.src), end+maxLine) && lex.IsWordByte(s.src[to]) {
		to++
	}
	return s.src[from:start], s.src[end:to]
}
