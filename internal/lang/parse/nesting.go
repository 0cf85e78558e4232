package parse

import (
	"bytes"
	"errors"
	"slices"

	"mechanic/internal/lang/lex"
)

// MaxNesting is how deep a file may nest.
const MaxNesting = 1000

const (
	// Parsers also recurse on chains with no brackets: "!!!x", "a = b = c", "else if".
	// Real code has long ones, so they are refused only where the stack is at risk.
	maxChain = 20 * MaxNesting
	// In a script, "a, b, c" is such a chain unless it is an array, though its links cost little.
	maxCommas = 1 << 20
	// A smaller file cannot overflow the stack, whatever is in it.
	stackSafeSize = 64 << 10
)

// ErrNesting refuses what is past MaxNesting.
var ErrNesting = errors.New("nesting is deeper than the limit of 1,000")

// NestingError is ErrNesting, with the place where the limit was passed.
type NestingError struct{ Offset int }

func (*NestingError) Error() string { return ErrNesting.Error() }

// CheckNesting must run before a recursive parser does, since Go cannot recover from a
// stack overflow. The parsers of YAML, shell and Python have limits of their own.
func CheckNesting(src []byte, dialect lex.Dialect) error {
	if dialect == lex.Plain || dialect == lex.Python || len(src) <= stackSafeSize && !mayNestDeeply(src) {
		return nil
	}
	if at := deepToken(src, dialect); at >= 0 {
		return &NestingError{at}
	}
	return nil
}

func mayNestDeeply(src []byte) bool {
	opened := 0
	for _, open := range []string{"(", "[", "{", "<"} {
		opened += bytes.Count(src, []byte(open))
	}
	return opened > MaxNesting
}

// A level is the inside of one bracket or element, or the file. Its lengths count from the top of the file.
type level struct {
	base, chain int // the length of the chain where it opened, and now
	atIf        int // and at its latest "if", which an "else" goes on from
	angles      int // each "<" still open may hold type arguments, which a comma does not leave
	commas      int
	hasTernary  bool // the statement has a "?", so what follows a ":" need not be a type
	isList      bool // its commas separate items, and are not operators
	isCondition bool // it is the condition of an if or a loop, whose body comes next
}

// deepToken returns the offset at which src nests too deeply, or -1.
func deepToken(src []byte, dialect lex.Dialect) int {
	script := dialect == lex.JSX || dialect == lex.TS
	levels := []level{{}}
	var last lex.Token
	unfinished := false // last cannot end a statement
	for t := range lex.All(src, dialect) {
		top, afterCondition := &levels[len(levels)-1], false
		switch {
		case t.Kind == lex.Comment:
			continue
		case t.Kind == lex.Open, t.Kind == lex.Tag && t.Is(src, "<"):
			if t.Is(src, "(") || t.Is(src, "[") {
				top.chain++ // f()()()
			}
			levels = append(levels, level{base: top.chain, chain: top.chain, isList: t.Is(src, "["), isCondition: t.Is(src, "(") && takesCondition(last.In(src))})
		case len(levels) > 1 && (t.Kind == lex.Close || t.Kind == lex.Tag && !t.Is(src, ">")):
			levels, afterCondition = levels[:len(levels)-1], top.isCondition
		case t.Is(src, ";"), (t.Kind == lex.Word || src[t.Start] == '\'' || src[t.Start] == '"') && (t.First || last.Is(src, "}")) && !unfinished && !isInfixWord(t.In(src)):
			top.chain, top.angles, top.commas, top.hasTernary = top.base, 0, 0, false // A new statement starts.
			fallthrough
		default:
			top.link(t.Kind, src[t.Start:t.End])
		}
		if len(levels)-1 > MaxNesting || top.chain > maxChain || top.commas > maxCommas && script && !top.isList {
			return t.Start
		}
		isType := t.Is(src, "void") && last.Is(src, ":") && !top.hasTernary
		last, unfinished = t, afterCondition || t.Kind == lex.Punct || t.Kind == lex.Word && isPrefixWord(t.In(src)) && !isType
	}
	return -1
}

func (l *level) link(kind lex.Kind, text []byte) {
	switch string(text) {
	case ",":
		l.chain, l.commas = l.base+l.angles, l.commas+1
	case "?":
		l.hasTernary = true
	case "<":
		l.angles++
	case ">":
		l.angles = max(l.angles-1, 0)
	case "if":
		l.atIf = l.chain
	case "else":
		l.chain = max(l.chain, l.atIf)
	}
	if kind == lex.Word || kind == lex.Punct || text[0] == '`' {
		l.chain++
	}
}

func takesCondition(word string) bool {
	return slices.Contains([]string{"if", "for", "while", "with", "await"}, word)
}

// isInfixWord reports whether a word needs something on each side of it.
func isInfixWord(word string) bool {
	return slices.Contains([]string{"extends", "implements", "in", "instanceof", "as", "satisfies", "is"}, word)
}

// isPrefixWord reports whether a word needs something after it.
func isPrefixWord(word string) bool {
	return slices.Contains([]string{"do", "else", "new", "class", "await", "typeof", "void", "delete", "keyof", "readonly", "infer", "unique", "abstract"}, word) ||
		isInfixWord(word) || takesCondition(word)
}
