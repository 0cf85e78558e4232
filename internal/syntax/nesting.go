package syntax

import (
	"bytes"

	"mechanic/internal/syntax/lex"
)

const (
	maxNesting = 1000
	// Parsers also recurse on chains with no brackets: "!!!x", "a = b = c", "else if".
	// Real code has long ones, so they are refused only where the stack is at risk.
	maxChain = 20 * maxNesting
	// A smaller file cannot overflow the stack, whatever is in it.
	stackSafeSize = 64 << 10
)

type nestingError struct{ offset int }

func (*nestingError) Error() string { return "nesting is deeper than the limit of 1,000" }

// checkNesting runs before a recursive parser does, since Go cannot recover from a
// stack overflow. YAML's and Python's parsers have limits of their own.
func checkNesting(path string, src []byte) error {
	dialect, lexable := Dialect(path)
	at := -1
	switch {
	case lexable && (len(src) > stackSafeSize || mayNestDeeply(src)):
		at = deepToken(src, dialect)
	case languageOf(path) == shellScript:
		at = deepShell(src)
	}
	if at >= 0 {
		return &nestingError{at}
	}
	return nil
}

func mayNestDeeply(src []byte) bool {
	opened := 0
	for _, open := range []string{"(", "[", "{", "<"} {
		opened += bytes.Count(src, []byte(open))
	}
	return opened > maxNesting
}

// deepToken returns the offset at which src nests too deeply, or -1.
func deepToken(src []byte, dialect lex.Dialect) int {
	var outer []int // the chain's length at each open bracket or element
	var last lex.Token
	chain, base := 0, 0
	for t := range lex.All(src, dialect) {
		switch {
		case t.Kind == lex.Comment:
			continue
		case t.Kind == lex.Open, t.Kind == lex.Tag && t.Is(src, "<"):
			outer, base = append(outer, chain), chain
		case len(outer) > 0 && (t.Kind == lex.Close || t.Kind == lex.Tag && !t.Is(src, ">")):
			chain, outer, base = outer[len(outer)-1], outer[:len(outer)-1], 0
			if len(outer) > 0 {
				base = outer[len(outer)-1]
			}
		case endsChain(src, last, t):
			chain = base
		case isLink(src, t):
			chain++
		}
		if len(outer) > maxNesting || chain > maxChain {
			return t.Start
		}
		last = t
	}
	return -1
}

func endsChain(src []byte, last, t lex.Token) bool {
	newStatement := last.Is(src, ";") || t.Kind == lex.Word && last.Is(src, "}") ||
		t.Kind == lex.Word && t.First && last.Kind != lex.Punct
	return t.Is(src, ",") || newStatement && !t.Is(src, "else")
}

func isLink(src []byte, t lex.Token) bool {
	return t.Kind == lex.Word || t.Kind == lex.Punct && !t.Is(src, ";")
}

// deepShell counts roughly, by words and brackets: no real script comes near the limit.
func deepShell(src []byte) int {
	depth, word := 0, 0
	for i, c := range src {
		if lex.IsWordByte(c) {
			continue
		}
		switch string(src[word:i]) {
		case "then", "do", "case":
			depth++
		case "fi", "elif", "done", "esac":
			depth--
		}
		switch c {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if word, depth = i+1, max(depth, 0); depth > maxNesting {
			return i
		}
	}
	return -1
}
