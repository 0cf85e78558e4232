package mend

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"mechanic/internal/lang/lex"
)

// A symbol is a token or a line break, as the style model sees it.
type symbol struct {
	class uint64  // one for all names, one for all strings; each keyword and mark has its own
	text  uint64  // equal to class where that says it all
	space uint64  // blanks before it: 0, 1, or 2 for more
	spell float64 // the cost of its text, if the file has never had it
}

// Classes below lineBreak are kinds of token.
const (
	capitalised = iota + 16
	lineBreak   = 32
)

// symbols appends the tokens of one line, and then the break that leads to a line
// indented by next. Lines are read on their own so that trying an edit costs one line.
func symbols(out []symbol, text []byte, next int, dialect lex.Dialect) []symbol {
	if dialect == lex.JSX {
		dialect = lex.TS
	}
	end := len(margin(text))
	if len(text) > maxLine {
		text = text[:end]
	}
	for t := range lex.All(text, dialect) {
		s := symbolOf(t.Kind, text[t.Start:t.End])
		s.space = uint64(min(max(t.Start-end, 0), 2))
		out, end = append(out, s), t.End
	}
	step := stepOf(indentOf(text), next)
	return append(out, symbol{class: step, text: step, space: uint64(min(max(len(text)-end, 0), 2))})
}

// stepOf is the class of a line break: the next line steps in, steps out, or stays level.
func stepOf(indent, next int) uint64 { return uint64(lineBreak + 1 + cmp.Compare(next, indent)) }

func symbolOf(kind lex.Kind, text []byte) symbol {
	s := symbol{class: uint64(kind), text: xxhash.Sum64(text)}
	switch {
	case kind == lex.Open, kind == lex.Close, kind == lex.Punct, kind == lex.Word && isKeyword(text):
		s.class = s.text
	case kind == lex.Word, kind == lex.Number:
		if s.spell = costNewWord + costLetter*float64(len(text)); text[0] >= 'A' && text[0] <= 'Z' {
			s.class = capitalised
		}
	case kind == lex.String && len(text) > 2: // Hashed without its quotes, since it may name something.
		s.text, s.spell = xxhash.Sum64(text[1:len(text)-1]), spellLiteral(text)
	default:
		s.spell = spellLiteral(text)
	}
	return s
}

// The cost of spelling out a word or a literal that the file has not had before.
const (
	costNewWord   = 5.0
	costLetter    = 0.9
	costNewString = 5.0
	costProse     = 0.8
	costSign      = 5.0
	costBlank     = 5.0
	costCodeLike  = 4.0
)

// spellLiteral prices a string, dearly if it looks as though it has swallowed code.
func spellLiteral(text []byte) float64 {
	cost := costNewString
	body := bytes.Trim(text, quotes)
	for _, c := range body {
		switch {
		case c == ' ':
			cost += costBlank
		case lex.IsWordByte(c) || c == '-' || c == '.' || c == '/':
			cost += costProse
		default:
			cost += costSign
		}
	}
	if !isBalanced(string(body)) || bytes.Contains(body, []byte("= ")) || bytes.Contains(body, []byte(" && ")) {
		cost += 2 * costCodeLike
	}
	if n := len(body); n > 0 && body[n-1] == ';' || n > 1 && (isOneOf(",+", body[n-1]) || body[0] == ' ' && body[n-1] != ' ') {
		cost += costCodeLike
	}
	return cost
}

func isBalanced(text string) bool {
	even := func(open, shut string) bool { return strings.Count(text, open) == strings.Count(text, shut) }
	return even("(", ")") && even("[", "]") && even("{", "}")
}

func isKeyword(word []byte) bool {
	switch string(word) {
	case "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "throw", "try", "catch", "finally",
		"function", "class", "extends", "const", "let", "var", "new", "this", "typeof", "instanceof", "in", "of", "as", "async", "await",
		"import", "export", "from", "require", "interface", "func", "range", "struct", "defer", "map":
		return true
	}
	return false
}
