package equiv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// doubt describes a part of the change that either changes behaviour or is no improvement,
// so that finding no difference is not enough. It returns "" if there is none.
func doubt(before, after *subject) string {
	return cmp.Or(changedBoundary(before, after), changedOrder(before, after), droppedAwait(before, after))
}

// changedBoundary looks for a "<" that has become "<=" or the like.
func changedBoundary(before, after *subject) string {
	old, changed := before.orderingsOn(before.changedFrom(after)), after.orderingsOn(after.changedFrom(before))
	for _, was := range old {
		kept := slices.ContainsFunc(changed, func(l ordering) bool { return l.Text == was.Text })
		if i := slices.IndexFunc(changed, func(l ordering) bool { return l.sides == was.sides }); i >= 0 && !kept {
			return fmt.Sprintf("`%s` became `%s`, and no input showed what that changes", was.Text, changed[i].Text)
		}
	}
	return ""
}

// changedOrder looks for two calls, made for their effect, that have changed places in their block.
func changedOrder(before, after *subject) string {
	old, changed := callPairs(before.compiled), callPairs(after.compiled)
	gained := map[callPair]int{}
	for _, pair := range old {
		gained[pair]--
	}
	for _, pair := range changed {
		gained[pair]++
	}
	for _, pair := range old {
		if gained[pair] < 0 && gained[callPair{pair.second, pair.first}] > 0 {
			return fmt.Sprintf("`%s` now comes before `%s`, and no input showed what that changes", asWritten(pair.second), asWritten(pair.first))
		}
	}
	return ""
}

// droppedAwait looks for a line that has lost an await and nothing else. One after "return" is often needless,
// and where it is not, a failing collaborator shows it.
func droppedAwait(before, after *subject) string {
	changed := after.changedFrom(before)
	for _, was := range before.changedFrom(after) {
		bare := strings.ReplaceAll(was.Text, "await ", "")
		same := func(l changedLine) bool { return l.Text == bare }
		if bare != was.Text && !strings.Contains(was.Text, "return await ") && slices.ContainsFunc(changed, same) {
			return fmt.Sprintf("`%s` no longer waits, and no input showed what that changes", bare)
		}
	}
	return ""
}

// callPair is two statements of one block, each a call whose result is not used.
type callPair struct{ first, second string }

func callPairs(t *outline.Tokens) []callPair {
	const reach = 20 // A generated file may have thousands of calls in a row.
	var pairs []callPair
	var walk func(from, to int)
	walk = func(from, to int) {
		var calls []string
		start, used := from, false
		for i := from; i < to; i = t.Next(i) {
			if t.At(i).First {
				start, used = i, false
			}
			switch {
			case t.At(i).Kind == lex.Open:
				walk(i+1, t.Partner(i))
			case t.Is(i, "=", "return", "throw"):
				used = true
			case t.Is(i, "case", "default") && i == start:
				calls = nil
			case t.Is(i, ";") && t.Is(i-1, ")") && !used:
				call := t.Between(start, i-1)
				for _, earlier := range calls[max(0, len(calls)-reach):] {
					pairs = append(pairs, callPair{earlier, call})
				}
				calls = append(calls, call)
			}
		}
	}
	walk(0, t.Len())
	return pairs
}
