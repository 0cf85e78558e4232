package equiv

import (
	"fmt"

	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/outline"
)

// openConstants returns the names in a function that may hold another value on another day or machine, as a
// word of the day does. One that the change mentions more often may have replaced the value that it stands for.
func openConstants(before, after *subject, imports string) set {
	fixed, open := set{}, set{}
	for _, t := range []*outline.Tokens{before.compiled, outline.Split([]byte(imports), lex.TS)} {
		for i := range t.Len() {
			if t.IsWord(i) && t.Is(i+1, "=") && !t.Is(i-1, ".") && isSpeltOut(t, i+2) {
				fixed[t.Text(i)] = true
			}
		}
	}
	t := before.source
	for i := t.Index(before.Start); i < t.Index(before.End); i++ {
		if name := t.Text(i); t.IsWord(i) && !t.Is(i-1, ".", "?.") && !fixed[name] && !open[name] && after.count(name) <= before.count(name) {
			open[name] = true
		}
	}
	return open
}

// isSpeltOut reports whether an expression is made of literals alone, as 24 * 60 is.
func isSpeltOut(t *outline.Tokens, first int) bool {
	for i, last := first, t.ExpressionEnd(first); i <= last; i++ {
		if t.IsWord(i) && !t.Is(i, "true", "false") {
			return false
		}
	}
	return true
}

// varyConstants lets the harness replace each open constant where the file declares it, so that whatever is derived from it follows.
func varyConstants(t *outline.Tokens, open set) (insertions []outline.Insertion) {
	for i := 0; i < t.Len(); i = t.Next(i) {
		if !t.Is(i, "const", "var") || !t.At(i).First {
			continue
		}
		assignments, end := "", t.ExpressionEnd(t.Next(i+1)+1)+1
		for k := i + 1; k < t.Next(i+1); k++ {
			if bound := k == i+1 || t.Is(k-1, "{", "[", ",", ":") && t.Is(k+1, ",", "}", "]"); bound && open[t.Text(k)] {
				assignments += fmt.Sprintf("%s = mechanic$vary(%[1]q, %[1]s);", t.Text(k))
			}
		}
		if assignments == "" || !t.Is(t.Next(i+1), "=") || !t.Is(end, ";") { // in a list, the next might not follow
			continue
		}
		if t.Is(i, "const") {
			insertions = append(insertions, outline.Insertion{At: t.At(i).Start, Text: "let/*"}, outline.Insertion{At: t.At(i).End, Text: "*/"})
		}
		insertions = append(insertions, outline.Insertion{At: t.At(end).End, Text: assignments})
	}
	return insertions
}
