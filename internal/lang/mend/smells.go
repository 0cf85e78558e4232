package mend

import (
	"bytes"

	"mechanic/internal/lang/lex"
)

const costSmell = 6.0

// smellCost is the price of what the edit adds to the smells of its line.
func (s *search) smellCost(c candidate) float64 {
	if c.restores || len(s.text(c.line)) > maxLine {
		return 0
	}
	return costSmell * float64(max(0, smells(s.edited(c), s.dialect)-smells(s.text(c.line), s.dialect)))
}

// smells counts, on one line, what parses but hardly anyone writes. A misplaced
// parenthesis tends to produce these, and n-grams are too short to see them.
func smells(text []byte, dialect lex.Dialect) (found int) {
	if dialect == lex.JSON {
		return 0
	}
	tokens := lex.Code(text, lex.TS)
	is := func(i int, what string) bool { return i >= 0 && i < len(tokens) && tokens[i].Is(text, what) }
	var open []group
	outside := group{}
	for i, t := range tokens {
		inner := &outside
		if len(open) > 0 {
			inner = &open[len(open)-1]
		}
		switch {
		case t.Kind == lex.Open:
			found += count(is(i-1, ")") && is(i, "(") && dialect != lex.Go) // f(a)(b)
			open = append(open, group{at: i, groups: is(i, "(") && i > 0 && !takesArguments(text, tokens[i-1])})
		case t.Kind == lex.Close && len(open) > 0:
			isParameters := is(i+1, "=>") || is(i+1, ":") || is(i+1, "{")
			doubled := is(inner.at-1, "(") && is(i+1, ")")
			found += count(inner.groups && !isParameters && (inner.commas || !inner.operators || doubled)) // (a, b) (a) f((a + b))
			open = open[:len(open)-1]
		case is(i, ","):
			inner.commas = true
			found += count(is(i+1, ")")) // f(a,)
		case is(i, ";") && inner == &outside:
			found += count(outside.commas && !listsNames(text, tokens[0])) // f(a), b;
		case t.Kind == lex.Punct && !is(i, ".") && !is(i, "?."), t.Kind == lex.Word && isKeyword(text[t.Start:t.End]) && !is(i, "this"):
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
