package outline

import "mechanic/internal/lang/lex"

// Tokens is a script with its brackets and JSX elements paired.
type Tokens struct {
	lex.Tokens
	partner []int // the other end of a pair, or the token itself
	around  []int // the opener that encloses the token, or -1
}

// Split reads src, without its comments.
func Split(src []byte, d lex.Dialect) *Tokens {
	t := &Tokens{Tokens: *lex.Split(src, d)}
	t.partner, t.around = make([]int, len(t.List)), make([]int, len(t.List))
	open, closingTag := -1, false
	for i, token := range t.List {
		t.partner[i], t.around[i] = i, open
		tag := ""
		if token.Kind == lex.Tag {
			tag = token.In(src)
		}
		switch {
		case token.Kind == lex.Open || tag == "<":
			open = i
		case tag == "</":
			closingTag = true
		case open >= 0 && (token.Kind == lex.Close || tag == "/>" || tag == ">" && closingTag):
			t.partner[i], t.partner[open], t.around[i] = open, i, t.around[open]
			open, closingTag = t.around[open], false
		}
	}
	return t
}

// Partner returns the other end of the pair that a token opens or closes, or else i.
func (t *Tokens) Partner(i int) int {
	if i < 0 || i >= len(t.List) {
		return i
	}
	return t.partner[i]
}

// Around returns the bracket or JSX element that a token is in, or -1.
func (t *Tokens) Around(i int) int {
	if i < 0 || i >= len(t.List) {
		return -1
	}
	return t.around[i]
}

// Next returns the token after i and all that it opens.
func (t *Tokens) Next(i int) int { return max(i, t.Partner(i)) + 1 }

// Previous returns the token before i and all that it closes.
func (t *Tokens) Previous(i int) int { return min(i, t.Partner(i)) - 1 }

// ends reports whether token i is a closing bracket, or past the end.
func (t *Tokens) ends(i int) bool { return i >= len(t.List) || t.At(i).Kind == lex.Close }

// AfterAngles returns the token after the type arguments that start at i, or i if there are none.
func (t *Tokens) AfterAngles(i int) int {
	const longest = 200 // keeps a run of comparisons from being read once for each
	depth := 0
	for j := i; t.Is(i, "<") && j < i+longest && !t.ends(j) && !t.Is(j, ";", "&&", "||"); j = t.Next(j) {
		if t.Is(j, "<") {
			depth++
		} else if t.Is(j, ">") {
			depth--
			if depth == 0 {
				return j + 1
			}
		}
	}
	return i
}

// ExpressionEnd returns the last token of the expression that starts at i.
func (t *Tokens) ExpressionEnd(i int) int {
	questions := 0
	for j := i; ; j = t.Next(j) {
		j = t.afterTypeArguments(j)
		switch {
		case t.ends(j) || t.Is(j, ",", ";") || j > i && t.startsStatement(j):
			return j - 1
		case t.Is(j, "?"):
			questions++
		case t.Is(j, ":") && !t.hasReturnType(j-1):
			questions--
			if questions < 0 {
				return j - 1
			}
		}
	}
}

// afterTypeArguments is AfterAngles within an expression, where "a<b, c>d" compares.
func (t *Tokens) afterTypeArguments(i int) int {
	after := t.AfterAngles(i)
	if t.At(i).Start != t.At(i-1).End || t.beginsOperand(after) && !t.At(after).First {
		return i
	}
	return after
}

// beginsOperand reports whether a token cannot go on from an operand before it.
func (t *Tokens) beginsOperand(i int) bool {
	kind := t.At(i).Kind
	return kind == lex.String || kind == lex.Number || kind == lex.Word && !t.Is(i, "as", "satisfies", "in", "instanceof", "extends")
}

// hasReturnType tells "(a): T => b" from the middle of "c ? (a) : b".
func (t *Tokens) hasReturnType(closer int) bool {
	return t.Is(closer, ")") && t.At(closer).End == t.At(closer+1).Start && t.Is(t.afterType(closer+2), "=>")
}

// startsStatement reports whether a semicolon is understood before token i.
func (t *Tokens) startsStatement(i int) bool {
	switch last := i - 1; {
	case !t.At(i).First || !t.beginsOperand(i) && !t.Is(i, "@", "#", "++", "--", "!", "~"):
		return false
	case t.Is(last, ">"):
		return t.beforeAngles(last) != last // It closes a type.
	case t.At(last).Kind == lex.Punct:
		return t.Is(last, "++", "--", "!")
	default:
		return t.Is(last-1, ".") || !t.Is(last, "await", "new", "typeof", "delete", "class", "extends", "as", "satisfies", "in", "instanceof")
	}
}

// afterType returns the token after the return type that starts at i.
func (t *Tokens) afterType(i int) int {
	branches := 0 // the "?" and ":" that conditional types still need
	for wanted := true; !t.ends(i); {
		switch {
		case t.Is(i, "|", "&", ".", "is", "keyof", "typeof", "readonly", "asserts", "new", "-", "infer", "unique", "import"):
			i, wanted = i+1, true
		case t.Is(i, "extends"):
			i, wanted, branches = i+1, true, branches+2
		case branches > 0 && t.Is(i, "?", ":"):
			i, wanted, branches = i+1, true, branches-1
		case t.At(i).Kind == lex.Text, t.Is(i, "${"):
			i, wanted = t.Next(i), false
		case t.Is(i, "<") && t.AfterAngles(i) > i:
			i = t.AfterAngles(i)
		case wanted && t.Is(i, "(") && t.Is(t.Next(i), "=>") && t.isParameters(i):
			i = t.Next(i) + 1
		case wanted && t.At(i).Kind != lex.Punct, t.Is(i, "[") && !t.At(i).First:
			i, wanted = t.Next(i), false
		default:
			return i
		}
	}
	return i
}

// isParameters tells a function type's brackets from those around a type.
func (t *Tokens) isParameters(open int) bool {
	return t.Is(open+1, ")", "...") || t.Is(t.Next(open+1), ":", ",", "?")
}
