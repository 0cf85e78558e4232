package equiv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
	"mechanic/internal/text/lazy"
)

// doubt describes a part of the change that either changes behaviour or is no improvement,
// so that finding no difference is not enough. It returns "" if there is none.
func doubt(before, after *subject) string {
	return cmp.Or(changedBoundary(before, after), changedOrder(before, after), changedWord(before, after), changedNumber(before, after), droppedOperand(before, after))
}

func became(old, changed string) string {
	return fmt.Sprintf("`%s` became `%s`, and no input showed what that changes", old, changed)
}

// changedBoundary looks for a "<" that has become "<=" or the like.
func changedBoundary(before, after *subject) string {
	old, changed := before.orderingsOn(before.changedFrom(after)), after.orderingsOn(after.changedFrom(before))
	for _, was := range old {
		kept := slices.ContainsFunc(changed, func(l ordering) bool { return l.Text == was.Text })
		if i := slices.IndexFunc(changed, func(l ordering) bool { return l.sides == was.sides }); i >= 0 && !kept {
			return became(was.Text, changed[i].Text)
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

// slips are the words that cannot take each other's place in a line, with all else the same, and improve it.
var slips = [][2]string{{"await ", ""}, {" && ", " || "}, {" || ", " && "}, {" + ", " - "}, {" - ", " + "}, {" * ", " / "}, {" / ", " * "}, {" === ", " !== "}, {" !== ", " === "}}

// changedWord looks for a line whose only change is one of the slips. An await after "return" is
// often needless, and where it is not, a failing collaborator shows it.
func changedWord(before, after *subject) string {
	changed := map[string]bool{}
	for _, line := range after.changedFrom(before) {
		changed[withoutBrackets.Replace(line.Text)] = true
	}
	for _, was := range before.changedFrom(after) {
		text := withoutBrackets.Replace(was.Text)
		for _, slip := range slips {
			parts := strings.Split(text, slip[0])
			for i := 1; i < len(parts); i++ {
				head, tail := strings.Join(parts[:i], slip[0]), strings.Join(parts[i:], slip[0])
				if changed[head+slip[1]+tail] && !changed[text] && !strings.HasSuffix(head, "return ") {
					return fmt.Sprintf("`%s` lost its `%s`, and no input showed what that changes", was.Text, strings.TrimSpace(slip[0]))
				}
			}
		}
	}
	return ""
}

var number = lazy.Regexp(`\b\d[\w.]*`)

// changedNumber looks for a line in which only a number has changed.
func changedNumber(before, after *subject) string {
	old, changed := before.changedFrom(after), after.changedFrom(before)
	for _, was := range old {
		alike := func(l changedLine) bool {
			return l.Text != was.Text && number().ReplaceAllString(l.Text, "0") == number().ReplaceAllString(was.Text, "0")
		}
		if i := slices.IndexFunc(changed, alike); i >= 0 && after.occurrences(was.Text) < before.occurrences(was.Text) {
			return became(was.Text, changed[i].Text)
		}
	}
	return ""
}

// occurrences tells a line that has gone from one that has moved.
func (s *subject) occurrences(text string) (n int) {
	for _, line := range s.lines {
		if asWritten(line) == text {
			n++
		}
	}
	return n
}

// droppedOperand looks for a line that has only lost one side of an "&&" or an "||". That side
// may test for something that no input varies, such as what the platform supports.
func droppedOperand(before, after *subject) string {
	changed := after.changedFrom(before)
	for _, was := range before.changedFrom(after) {
		old := withoutBrackets.Replace(was.Text)
		for _, line := range changed {
			text, same := withoutBrackets.Replace(line.Text), 0
			for same < min(len(text), len(old)) && text[same] == old[same] {
				same++
			}
			lost, onlyLost := strings.CutSuffix(old[same:], text[same:])
			if !onlyLost || !strings.Contains(lost, "&&") && !strings.Contains(lost, "||") {
				continue
			}
			// It may have become an if of its own.
			moved := slices.ContainsFunc(changed, func(l changedLine) bool { return l.Line == line.Line-1 && strings.HasPrefix(l.Text, "if (") })
			if !moved && after.occurrences(was.Text) < before.occurrences(was.Text) {
				return became(was.Text, line.Text)
			}
		}
	}
	return ""
}

// withoutBrackets is for comparing lines, since esbuild adds and drops brackets as operators need them.
var withoutBrackets = strings.NewReplacer("(", "", ")", "")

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
