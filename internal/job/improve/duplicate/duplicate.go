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
	"mechanic/internal/lang/outline"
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
	// Less will do if it is all that the functions do, since one can then stand for the rest.
	shortestBody, fewestBodyKinds = 16, 10
	// A group has to fit in one question.
	mostMembers, mostBytes = 5, 12_000
)

// Find returns groups of indexes into functions, those that repeat the most first. No function is in two.
func Find(functions []Function) (groups [][]int) {
	repeats := repeatsIn(functions)
	slices.SortFunc(repeats, func(a, b repeat) int {
		return cmp.Or(b.saves()-a.saves(), a.copies[0].function-b.copies[0].function, a.copies[0].token-b.copies[0].token, a.length-b.length)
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
	seed, shapes := maphash.MakeSeed(), make([]shape, len(functions))
	byHash := map[uint64][]place{}
	for i, f := range functions {
		shapes[i] = shapeOf(f)
		for _, start := range shapes[i].starts {
			run := shapes[i].tokens[start:min(start+shortestBody, len(shapes[i].tokens))]
			if len(run) == shortestBody {
				hash := maphash.String(seed, f.Package+"\n"+strings.Join(run, " "))
				byHash[hash] = append(byHash[hash], place{i, start})
			}
		}
	}
	for _, copies := range byHash {
		repeats = append(repeats, extend(shapes, copies, 0)...)
	}
	return repeats
}

// extend follows some copies for as long as all agree, and then each set of them that goes on
// together. A copy that parts early thus does not hide how much the others share.
func extend(shapes []shape, copies []place, length int) (repeats []repeat) {
	rest := func(c place) []string { return shapes[c.function].tokens[c.token+length:] }
	firsts := slices.CompactFunc(slices.Clone(copies), func(a, b place) bool { return a.function == b.function })
	if len(firsts) < 2 {
		return nil
	}
	shared := rest(copies[0])
	for _, c := range copies[1:] {
		shared = shared[:sharedLength(shared, rest(c))]
	}
	length += len(shared)
	if r := (repeat{firsts, length}); r.isWorthSharing(shapes) {
		repeats = append(repeats, r)
	}
	byNext := map[string][]place{}
	for _, c := range copies {
		if next := rest(c); len(next) > 0 {
			byNext[next[0]] = append(byNext[next[0]], c)
		}
	}
	for _, some := range byNext {
		repeats = append(repeats, extend(shapes, some, length)...)
	}
	return repeats
}

func (r repeat) isWorthSharing(shapes []shape) bool {
	first := r.copies[0]
	kinds := len(slices.Compact(slices.Sorted(slices.Values(shapes[first.function].tokens[first.token:][:r.length]))))
	isPart := func(c place) bool {
		return c.token != shapes[c.function].body || c.token+r.length < len(shapes[c.function].tokens)
	}
	return r.length >= shortest && kinds >= fewestKinds || kinds >= fewestBodyKinds && !slices.ContainsFunc(r.copies, isPart)
}

func sharedLength(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

var keywords = strings.Fields(`async await break case catch class const continue default delete do else finally for function if in
	instanceof let new of return super switch this throw try typeof var void while yield`)

// shape is a script's tokens, with its variables and values blanked.
type shape struct {
	tokens []string
	// starts are where its statements start, and body is the first of those in its outermost braces.
	starts []int
	body   int
}

func shapeOf(f Function) (s shape) {
	l := lang.Of(f.Path)
	if !l.IsScript() {
		return s
	}
	t := outline.Split([]byte(f.Code), l.Dialect)
	for i, token := range t.List {
		if i == 0 || token.Kind != lex.Close && (t.Is(i-1, ";", "{") || token.First && !t.Is(i, ".", "?.")) {
			s.starts = append(s.starts, len(s.tokens))
		}
		if t.Is(i-1, "{") && t.Partner(i-1) == len(t.List)-1 {
			s.body = len(s.tokens)
		}
		switch text := t.Text(i); {
		case t.Is(i, ";"), t.Is(i, ",") && t.At(i+1).Kind == lex.Close: // a formatter's choices
		case token.Kind == lex.String, token.Kind == lex.Number, token.Kind == lex.Text:
			s.tokens = append(s.tokens, "0")
		case token.Kind == lex.Word && !t.Is(i-1, ".", "?.") && !slices.Contains(keywords, text):
			s.tokens = append(s.tokens, "x")
		default:
			s.tokens = append(s.tokens, text)
		}
	}
	return s
}
