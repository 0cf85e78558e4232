package equiv

import (
	"fmt"
	"slices"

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
		return t.At(i).First || t.At(i-1).Kind == lex.Open || closesHead(t, i-1) || loopsOver || endsOperand(t, i-1) && !binds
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

// watchConditions has each shared condition report its value to the harness, which may answer with another.
func watchConditions(t *outline.Tokens, shared []string) (insertions []outline.Insertion) {
	for _, c := range conditions(t) {
		if id, found := slices.BinarySearch(shared, t.Between(c.first, c.last)); found {
			insertions = append(insertions,
				outline.Insertion{At: t.At(c.first).Start, Text: fmt.Sprintf("mechanic$test(%d, ", id)}, outline.Insertion{At: t.At(c.last).End, Text: ")"})
		}
	}
	return insertions
}

// watchTypeTests tells the harness of each value that is tested for being an element or an array, so that some inputs make it one.
func watchTypeTests(t *outline.Tokens) (insertions []outline.Insertion) {
	for i := range t.Len() {
		if t.Is(i, "instanceof") && t.IsWord(i+1) && isElementClass(t.Text(i+1)) {
			insertions = append(insertions, outline.Insertion{At: t.At(i + 1).Start, Text: "mechanic$node("}, outline.Insertion{At: t.At(i + 1).End, Text: ")"})
		}
		if t.Are(i-3, "Array", ".", "isArray", "(") {
			insertions = append(insertions, outline.Insertion{At: t.At(i).End, Text: "mechanic$array("}, outline.Insertion{At: t.At(t.Partner(i)).Start, Text: ")"})
		}
	}
	return insertions
}

// watchSwitches tells the harness what each switch compares its value with.
func watchSwitches(t *outline.Tokens) (insertions []outline.Insertion) {
	for i := range t.Len() {
		first, last := i+1, t.Next(i+1)-1
		switch {
		case t.Is(i, "switch") && t.At(i).First && t.Is(i+1, "(") && t.At(i).End < t.At(i+1).Start: // a method of that name has no space
			first, last = i+2, t.Partner(i+1)-1
		case t.Is(i, "case") && t.At(i).First && t.Is(t.Previous(t.Around(i)-1), "switch"):
			for last < t.Len() && !t.Is(last+1, ":", "?") {
				last = t.Next(last+1) - 1
			}
		default:
			continue
		}
		if t.Is(last+1, "?") {
			continue
		}
		insertions = append(insertions, outline.Insertion{At: t.At(first).Start, Text: "mechanic$" + t.Text(i) + "(("}, outline.Insertion{At: t.At(last).End, Text: "))"})
	}
	return insertions
}
