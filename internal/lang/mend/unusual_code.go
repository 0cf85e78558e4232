package mend

import (
	"bytes"

	"mechanic/internal/lang/lex"
)

const costUnusual = 6.0

// unusualCost is the price of what the edit adds to the unusual code on its line.
func (s *search) unusualCost(c candidate) float64 {
	if c.restores || len(s.text(c.line)) > maxLine {
		return 0
	}
	return costUnusual * float64(max(0, countUnusual(s.edited(c), s.dialect)-countUnusual(s.text(c.line), s.dialect)))
}

// countUnusual counts, on one line, what parses but hardly anyone writes. A misplaced
// parenthesis tends to produce these, and n-grams are too short to see them.
func countUnusual(text []byte, dialect lex.Dialect) (found int) {
	if dialect == lex.JSON {
		return 0
	}
	tokens := lex.Split(text, lex.TS)
	var open []group
	outside := group{}
	for i, t := range tokens.List {
		inner := &outside
		if len(open) > 0 {
			inner = &open[len(open)-1]
		}
		switch {
		case t.Kind == lex.Open:
			found += count(tokens.Is(i-1, ")") && tokens.Is(i, "(") && dialect != lex.Go) // f(a)(b)
			open = append(open, group{at: i, groups: tokens.Is(i, "(") && i > 0 && !takesArguments(text, tokens.At(i-1))})
		case t.Kind == lex.Close && len(open) > 0:
			isParameters := tokens.Is(i+1, "=>", ":", "{")
			doubled := tokens.Is(inner.at-1, "(") && tokens.Is(i+1, ")")
			found += count(inner.groups && !isParameters && (inner.commas || !inner.operators || doubled)) // (a, b) (a) f((a + b))
			open = open[:len(open)-1]
		case tokens.Is(i, ","):
			inner.commas = true
			found += count(tokens.Is(i+1, ")")) // f(a,)
		case tokens.Is(i, ";") && inner == &outside:
			found += count(outside.commas && !listsNames(text, tokens.At(0))) // f(a), b;
		case t.Kind == lex.Punct && !tokens.Is(i, ".", "?."), t.Kind == lex.Word && isKeyword(text[t.Start:t.End]) && !tokens.Is(i, "this"):
			inner.operators = true
		}
	}
	return found
}

// A group is what lies directly inside one pair of brackets.
type group struct {
	at                int
	groups            bool // its parentheses group an expression, and are no call's or statement's
	commas, operators bool
}

func takesArguments(text []byte, t lex.Token) bool {
	if t.Kind == lex.Word {
		return !t.Is(text, "return") && !t.Is(text, "await") && !t.Is(text, "typeof") && !t.Is(text, "throw")
	}
	return t.Kind == lex.Close || t.Is(text, ">") || t.Is(text, "?.")
}

// listsNames reports whether a statement that starts with t may have commas of its own.
func listsNames(text []byte, t lex.Token) bool {
	switch t.In(text) {
	case "const", "let", "var", "import", "export", "for", "if":
		return true
	}
	return t.Kind != lex.Word || bytes.ContainsRune(text, '<')
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
