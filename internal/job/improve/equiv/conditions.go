package equiv

import (
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// condition is the tokens of an operand whose truth decides what runs next.
type condition struct{ first, last int }

// conditions finds what comes before each "&&", "||", "??" and "?", and ends each if's head.
func conditions(t *outline.Tokens) (all []condition) {
	starts := func(i int) bool {
		loopsOver := t.Is(i-1, "in", "of") && t.Is(t.Around(i)-1, "for", "await")
		binds := isComparison(t, i-1) || t.Is(i-1, "instanceof", "in", "of", "&", "|", "^")
		return t.At(i).First || t.At(i-1).Kind == lex.Open || closesHead(t, i-1) || loopsOver || t.Are(i-2, "yield", "*") || endsOperand(t, i-1) && !binds
	}
	for i := 1; i < t.Len(); i++ {
		endsIf := t.Is(i, ")") && t.Is(t.Previous(i), "if") && !t.Is(t.Previous(i)-1, ".", "?.") && t.At(t.Previous(i)).End < t.At(t.Partner(i)).Start
		if !endsIf && !t.Is(i, "&&", "||", "??", "?") {
			continue
		}
		c := condition{t.Previous(i-1) + 1, i - 1}
		for c.first > 0 && !starts(c.first) {
			c.first = t.Previous(c.first-1) + 1
		}
		all = append(all, c)
	}
	return all
}

// sharedConditions lists those that both versions have, which can be forced in both alike.
func sharedConditions(before, after *outline.Tokens) []string {
	old, shared := set{}, set{}
	for _, c := range conditions(before) {
		old[before.Between(c.first, c.last)] = true
	}
	for _, c := range conditions(after) {
		if text := after.Between(c.first, c.last); old[text] {
			shared[text] = true
		}
	}
	return shared.sorted()
}
