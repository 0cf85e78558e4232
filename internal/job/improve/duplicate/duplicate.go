// Package duplicate finds functions that repeat each other's code, by its tokens and with no model.
// Variables and values may differ between the copies. Keywords, operators and the names of members may not.
package duplicate

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
)

// Function is some code to compare.
type Function struct {
	Path, Code string
	// Package keeps apart the functions that could share no helper.
	Package string
}

const (
	// shortest is the fewest tokens that are worth a helper, and fewestKinds keeps out a run of imports, fields or cases.
	shortest, fewestKinds = 24, 13
	// A group has to fit in one question.
	mostMembers, mostBytes = 5, 12_000
)

// Find returns groups of indexes into functions, those that repeat the most first. No function is in two.
func Find(functions []Function) (groups [][]int) {
	repeats := repeatsIn(functions)
	slices.SortFunc(repeats, func(a, b repeat) int {
		return cmp.Or(b.saves()-a.saves(), a.copies[0].function-b.copies[0].function, a.copies[0].token-b.copies[0].token)
	})
	taken := map[int]bool{}
	for _, r := range repeats {
		var members []int
		size := 0
		for _, c := range r.copies {
			if n := len(functions[c.function].Code); !taken[c.function] && len(members) < mostMembers && size+n <= mostBytes {
				members, size = append(members, c.function), size+n
			}
		}
		if len(members) > 1 {
			groups = append(groups, members)
			for _, i := range members {
				taken[i] = true
			}
		}
	}
	return groups
}

// place is a token of a function.
type place struct{ function, token int }

// repeat is a run of tokens that several functions have.
type repeat struct {
	copies []place
	length int
}

func (r repeat) saves() int { return r.length * (min(len(r.copies), mostMembers) - 1) }

func repeatsIn(functions []Function) (repeats []repeat) {
	seed, shapes := maphash.MakeSeed(), make([][]string, len(functions))
	byHash := map[uint64][]place{}
	for i, f := range functions {
		var starts []int
		shapes[i], starts = shapeOf(f)
		for _, start := range starts {
			run := shapes[i][start:min(start+shortest, len(shapes[i]))]
			hash := maphash.String(seed, f.Package+"\n"+strings.Join(run, " "))
			if seen := byHash[hash]; len(run) == shortest && (seen == nil || seen[len(seen)-1].function != i) {
				byHash[hash] = append(seen, place{i, start})
			}
		}
	}
	for _, copies := range byHash {
		if len(copies) < 2 {
			continue
		}
		first := shapes[copies[0].function][copies[0].token:]
		for _, c := range copies[1:] {
			first = first[:sharedLength(first, shapes[c.function][c.token:])]
		}
		if len(slices.Compact(slices.Sorted(slices.Values(first)))) >= fewestKinds {
			repeats = append(repeats, repeat{copies, len(first)})
		}
	}
	return repeats
}

func sharedLength(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

var keywords = strings.Fields(`async await break case catch class const continue default delete do else finally for function if in
	instanceof let new of return super switch this throw try typeof var void while yield`)

// shapeOf returns a script's tokens with its variables and values blanked, and where its statements start.
func shapeOf(f Function) (shape []string, starts []int) {
	l := lang.Of(f.Path)
	if !l.IsScript() {
		return nil, nil
	}
	t := lex.Split([]byte(f.Code), l.Dialect)
	for i, token := range t.List {
		if i == 0 || token.Kind != lex.Close && (t.Is(i-1, ";", "{") || token.First && !t.Is(i, ".", "?.")) {
			starts = append(starts, len(shape))
		}
		switch text := t.Text(i); {
		case t.Is(i, ";"), t.Is(i, ",") && t.At(i+1).Kind == lex.Close: // a formatter's choices
		case token.Kind == lex.String, token.Kind == lex.Number, token.Kind == lex.Text:
			shape = append(shape, "0")
		case token.Kind == lex.Word && !t.Is(i-1, ".", "?.") && !slices.Contains(keywords, text):
			shape = append(shape, "x")
		default:
			shape = append(shape, text)
		}
	}
	return shape, starts
}
