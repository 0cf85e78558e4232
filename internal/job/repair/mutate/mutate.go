// Package mutate lists the slips of one token that some code may hold: the wrong operator,
// a number that is off by one, the wrong variable. Only tests can tell which, if any, is there.
package mutate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
)

// Mutant is one correction.
type Mutant struct {
	Line       int // counted from 1
	Start, End int
	Text       string
	// Weight is how common such a slip is, from 0 to 1.
	Weight float64
}

// Apply returns the source with the correction in it.
func (m Mutant) Apply(src []byte) []byte {
	return slices.Concat(src[:m.Start], []byte(m.Text), src[m.End:])
}

// Describe says what it does to the source.
func (m Mutant) Describe(src []byte) string {
	old, text := strings.TrimSpace(string(src[m.Start:m.End])), strings.TrimSpace(m.Text)
	switch {
	case old == "":
		return fmt.Sprintf("add `%s` on line %d", text, m.Line)
	case text == "":
		return fmt.Sprintf("drop `%s` on line %d", old, m.Line)
	}
	return fmt.Sprintf("`%s` for `%s` on line %d", text, old, m.Line)
}

// confusions has, for a token, those that it is mistaken for, the commonest first.
var confusions = map[string]string{
	"<": "<= > ==", "<=": "< >= ==", ">": ">= < ==", ">=": "> <= ==", "==": "!= <= >=", "!=": "==", "===": "!== <= >=", "!==": "===",
	"+": "- *", "-": "+", "*": "+ /", "/": "* %", "%": "/", "//": "% /", "**": "*", "<<": ">>", ">>": "<<", "|": "& ^", "&": "| ^", "^": "| &",
	"+=": "-= = *=", "-=": "+= =", "*=": "+= =", "/=": "*=", "++": "--", "--": "++", "&&": "||", "||": "&&", "??": "||",
	"and": "or", "or": "and", "true": "false", "false": "true", "True": "False", "False": "True", "break": "continue", "continue": "break",
}

// opposites are functions that are mistaken for each other.
const opposites = `min:max Min:Max floor:ceil Floor:Ceil round:floor any:all some:every lower:upper toLowerCase:toUpperCase ToLower:ToUpper
	islower:isupper IsLower:IsUpper startswith:endswith startsWith:endsWith HasPrefix:HasSuffix TrimPrefix:TrimSuffix lstrip:rstrip
	trimStart:trimEnd indexOf:lastIndexOf Index:LastIndex find:rfind push:unshift pop:shift append:extend keys:values Before:After`

// code is the tokens of some lines.
type code struct {
	*lex.Tokens
	dialect  lex.Dialect
	from, to int // tokens
	mutants  []Mutant
}

// Of returns the mutants of some lines, counted from 1, the likeliest first.
func Of(src []byte, dialect lex.Dialect, from, to int) []Mutant {
	c := &code{Tokens: lex.Split(src, dialect), dialect: dialect}
	c.from, c.to = c.Index(loose.StartOfLine(src, from)), c.Index(loose.StartOfLine(src, to+1))
	for i := c.from; i < c.to; i++ {
		c.confuse(i)
		c.offByOne(i)
		c.negate(i)
		c.reorder(i)
	}
	c.swapVariables()
	for i, m := range c.mutants {
		c.mutants[i].Line = loose.LineAt(src, m.Start)
	}
	slices.SortStableFunc(c.mutants, func(a, b Mutant) int { return cmp.Compare(b.Weight, a.Weight) })
	return c.mutants
}

// replace adds a mutant that puts text in the place of the tokens from first to last.
func (c *code) replace(first, last int, text string, weight float64) {
	c.mutants = append(c.mutants, Mutant{Start: c.At(first).Start, End: c.At(last).End, Text: text, Weight: weight})
}

// endsValue reports whether a token can be the left side of an operator.
func (c *code) endsValue(i int) bool {
	kind := c.At(i).Kind
	return kind == lex.Number || kind == lex.String || kind == lex.Close || kind == lex.Word && !isKeyword(c.Text(i))
}

func (c *code) confuse(i int) {
	text, weight := c.Text(i), 1.0
	if kind := c.At(i).Kind; kind != lex.Word && (kind != lex.Punct || !c.endsValue(i-1) && text != "++" && text != "--") {
		return
	}
	// Text is only joined, and compared for equality.
	besideText := c.At(i-1).Kind == lex.String || c.At(i+1).Kind == lex.String
	if besideText && c.At(i).Kind == lex.Punct && !c.Is(i, "==", "!=", "===", "!==", "&&", "||") {
		return
	}
	if text == "++" && c.Is(i+1, ")", "{") { // a loop's step
		weight = 0.1
	}
	for other := range strings.FieldsSeq(confusions[text]) {
		c.replace(i, i, other, weight)
		weight *= 0.45
	}
	for pair := range strings.FieldsSeq(opposites) {
		if a, b, _ := strings.Cut(pair, ":"); c.Is(i+1, "(") && (text == a || text == b) {
			c.replace(i, i, map[string]string{a: b, b: a}[text], 1)
		}
	}
}

func (c *code) offByOne(i int) {
	n, err := strconv.Atoi(c.Text(i))
	if err != nil || c.At(i).Kind != lex.Number {
		c.widenBound(i)
		return
	}
	if c.Is(i-1, "+", "-") && c.endsValue(i-2) && n == 1 {
		c.mutants = append(c.mutants, Mutant{Start: c.At(i - 2).End, End: c.At(i).End, Weight: 0.9})
		c.replace(i, i, "2", 0.25)
		return
	}
	if n > 0 {
		c.replace(i, i, strconv.Itoa(n-1), 0.8)
	}
	c.replace(i, i, strconv.Itoa(n+1), 0.7)
}

// widenBound adds or takes one at the end of a range, a slice or an index.
func (c *code) widenBound(i int) {
	if !c.endsValue(i) || c.At(i).Kind == lex.String || !c.Is(i+1, ")", "]", ",", ":") {
		return
	}
	open, depth := i, 0
	for ; open >= c.from; open-- {
		if depth += c.At(open).Nesting(); depth > 0 {
			break
		}
	}
	weight := 0.0
	if c.Is(open, "(") && c.Is(open-1, "range", "slice", "substring") {
		weight = 0.5
	} else if c.Is(open, "[") && c.endsValue(open-1) && c.Is(i+1, "]", ":") {
		weight = 0.2
	}
	if end := c.At(i).End; weight > 0 {
		c.mutants = append(c.mutants, Mutant{Start: end, End: end, Text: " + 1", Weight: weight}, Mutant{Start: end, End: end, Text: " - 1", Weight: weight * 0.7})
	}
}

// negate drops a negation, or adds one to a condition that is a single name or call.
func (c *code) negate(i int) {
	not := map[bool]string{true: "not ", false: "!"}[c.dialect == lex.Python]
	switch start := c.At(i).Start; {
	case c.Is(i, "not") && c.dialect == lex.Python, c.Is(i, "!") && !c.endsValue(i-1):
		c.mutants = append(c.mutants, Mutant{Start: start, End: c.At(i + 1).Start, Weight: 0.8})
	case c.Is(i, "in") && c.dialect == lex.Python && !c.Is(i-1, "not") && !c.Is(i-2, "for", ","):
		c.mutants = append(c.mutants, Mutant{Start: start, End: start, Text: not, Weight: 0.6})
	case c.IsWord(i) && !isKeyword(c.Text(i)) && (c.Is(i-1, "if", "elif", "while") || c.Is(i-1, "(") && c.Is(i-2, "if", "while")) && c.Is(i+1, "(", ")", ":", "{", "."):
		c.mutants = append(c.mutants, Mutant{Start: start, End: start, Text: not, Weight: 0.3})
	}
}

// reorder exchanges two plain names that stand either side of an operator whose order matters, or that are a call's arguments.
func (c *code) reorder(i int) {
	operands := c.Is(i, "-", "/", "%", "//") || c.Is(i, "in") && !c.Is(i-2, "for", ",")
	arguments := c.Is(i, ",") && c.Is(i-2, "(") && c.Is(i+2, ")") && c.At(i-2).Start == c.At(i-3).End && !c.Is(i+3, "{", ":", "=>")
	if (operands || arguments) && c.isVariable(i-1) && c.isVariable(i+1) && !c.Is(i+2, ".", "[") {
		c.replace(i-1, i+1, c.Text(i+1)+string(c.Src[c.At(i-1).End:c.At(i+1).Start])+c.Text(i-1), 0.5)
	}
}
