package outline

import (
	"cmp"
	"strings"

	"mechanic/internal/lang/lex"
)

// naming is what a value is called, and the token that says so.
type naming struct {
	full, key string
	at        int
}

// key reads the property name that ends at token i.
func (t *Tokens) key(i int) string {
	switch kind := t.At(i).Kind; {
	case t.Is(i, "]"):
		return t.Between(t.Partner(i), i)
	case kind == lex.Word && t.Is(i-1, "#"):
		return "#" + t.Text(i)
	case kind == lex.Word, kind == lex.Number, kind == lex.String:
		return strings.Trim(t.Text(i), `"'`)
	}
	return ""
}

// nameOf names the value that starts at token first by where it is put.
func (t *Tokens) nameOf(first int) naming {
	before, holder := first-1, t.around[first]
	switch {
	case t.Is(before, "default"):
		return naming{"default", "default", before}
	case t.Is(before, "="):
		return t.target(before)
	case t.Is(before, ":") && t.Is(t.Previous(before-1), "{", ","):
		return naming{t.holderName(holder) + t.key(before-1), t.key(before - 1), before - 1}
	case t.Is(before, "{") && t.Is(before-1, "="): // a JSX attribute
		return t.target(before - 1)
	case t.Is(holder, "(") && t.IsWord(t.beforeAngles(holder-1)):
		return t.argument(holder)
	}
	return naming{full: "anonymous"}
}

// target reads what an "=" assigns to.
func (t *Tokens) target(equals int) naming {
	last := equals - 1
	for i := last; i >= max(0, last-200) && t.At(i).Kind != lex.Open && !t.Is(i, ";", "=", "const", "let", "var"); i = t.Previous(i) {
		if t.Is(i, ":") && t.afterType(i+1) == equals { // it has a type
			last = i - 1
		}
	}
	first := t.ChainStart(last)
	full := strings.TrimPrefix(strings.TrimPrefix(t.Between(first, last), "module."), "exports.")
	return naming{cmp.Or(strings.Join(strings.Fields(full), ""), "anonymous"), t.key(last), first}
}

// ChainStart returns the first token of "a.b.c".
func (t *Tokens) ChainStart(last int) int {
	for t.Is(last-1, ".", "?.") && t.IsWord(last-2) {
		last -= 2
	}
	return last
}

// argument names a function that is passed to another: a wrapped one by the
// wrapper's result, and a handler by the call.
func (t *Tokens) argument(open int) naming {
	last := t.beforeAngles(open - 1)
	first := t.ChainStart(last)
	if wraps := first == last || t.Is(first, "React"); wraps && (t.Is(first-1, "=", "default") || t.Is(first-2, "memo")) {
		return t.nameOf(first)
	}
	label := ""
	if t.At(open+1).Kind == lex.String {
		label = t.key(open + 1)
	}
	return naming{full: strings.Join(strings.Fields(t.Between(first, last)), "") + "(" + label + ")"}
}

// holderName is the prefix for the members of a class or an object literal.
func (t *Tokens) holderName(brace int) string {
	first := brace
	if class := t.classOf(brace); class >= 0 {
		first = class
		if t.IsWord(class+1) && !t.Is(class+1, "extends") {
			return t.Text(class+1) + "."
		}
	}
	if !t.Is(first-1, "=", ":") {
		return ""
	}
	if name := t.nameOf(first); name.key != "" && name.key != "exports" {
		return name.full + "."
	}
	return ""
}
