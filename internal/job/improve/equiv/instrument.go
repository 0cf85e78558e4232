package equiv

import (
	"bytes"
	"fmt"
	"slices"

	"mechanic/internal/lang/outline"
)

// instrument rewrites a version's code to report to the harness.
func (v *version) instrument(s, other *subject, j *job) {
	t := s.compiled
	v.Changed, v.Boundaries = s.changedFrom(other), []boundary{}
	orderings := s.orderingsOn(v.Changed)
	v.Changed = append(v.Changed, s.passedOver(other)...)
	insertions := slices.Concat(countIterations(t), varyConstants(t, j.Open), splitBlocks(t, v.Changed), watchSwitches(t), watchTypeTests(t), watchConditions(t, j.Conditions))
	for id, c := range comparisons(t) {
		insertions = append(insertions,
			outline.Insertion{At: t.At(c.first).Start, Text: "mechanic$left("}, outline.Insertion{At: t.At(c.operator - 1).End, Text: ")"},
			outline.Insertion{At: t.At(c.operator + 1).Start, Text: fmt.Sprintf("mechanic$right(%d, ", id)}, outline.Insertion{At: t.At(c.last).End, Text: ")"})
	}
	v.Code = outline.Insert(t.Src, insertions)

	// Only equal operands tell "<" from "<=". A comparison that was merely moved, or had a variable renamed, needs no such input.
	kept := other.orderingsOn(other.changedFrom(s))
	for _, l := range orderings {
		if i := slices.IndexFunc(kept, func(k ordering) bool { return k.pattern == l.pattern }); i >= 0 {
			kept = slices.Delete(kept, i, i+1)
		} else {
			v.Boundaries = append(v.Boundaries, l.boundary)
		}
	}
}

// countIterations makes every loop report each iteration, so that an endless one can be stopped.
func countIterations(t *outline.Tokens) (insertions []outline.Insertion) {
	const turn = "mechanic$turn()"
	for i := range t.Len() {
		closer := t.Partner(i + 1)
		switch {
		case !t.Is(i+1, "(") || t.Is(i-1, ".", "?."):
		case t.Is(i, "while") && t.At(i).End < t.At(i+1).Start: // a method of that name has no space
			insertions = append(insertions, outline.Insertion{At: t.At(i + 1).End, Text: turn + ", "})
		case !t.Is(i, "for") || t.At(i).End == t.At(i+1).Start:
		case t.Is(closer+1, "{"):
			insertions = append(insertions, outline.Insertion{At: t.At(closer + 1).End, Text: turn + ";"})
		default:
			insertions = append(insertions, outline.Insertion{At: t.At(closer).End, Text: " if (" + turn + "); else"})
		}
	}
	return insertions
}

// splitBlocks has V8 count each changed statement by itself. It counts a block on entry,
// so a line would otherwise seem to have run when the one before it threw.
func splitBlocks(t *outline.Tokens, changed []changedLine) (insertions []outline.Insertion) {
	line, counted := 0, 0
	inClass := map[int]bool{} // the tokens that start a class's members
	for i := range t.Len() {
		line, counted = line+bytes.Count(t.Src[counted:t.At(i).Start], []byte("\n")), t.At(i).Start
		if t.Is(i, "class") && !t.Is(i-1, ".", "?.") {
			body := i
			for body < t.Len() && !t.Is(body, "{") {
				body = t.Next(body)
			}
			for k := body + 1; body < t.Len() && k < t.Partner(body); k = t.Next(k) {
				inClass[k] = true
			}
		}
		starts := t.At(i).First && t.Is(i-1, ";") && !inClass[i] && !t.Is(i, "}", "else", "while", "case", "default", "function", "async")
		if starts && slices.ContainsFunc(changed, func(l changedLine) bool { return l.Line == line }) {
			insertions = append(insertions, outline.Insertion{At: t.At(i - 1).End, Text: "if (0);"})
		}
	}
	return insertions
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
