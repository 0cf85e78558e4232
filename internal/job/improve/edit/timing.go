package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/lang/outline"
	"mechanic/internal/text/lazy"
)

// Focus, sizes and fields change while a callback waits. Nothing changes them in a run of both versions,
// so a read that moves into or out of a callback looks the same there, and has to be found in the text.

// inHelper is the moment of a read in a function that is called by name, which may be at any time.
const inHelper = -1

var (
	// callsAtOnce are the functions whose callback has run by the time they return.
	callsAtOnce = strings.Fields(`forEach map flatMap filter find findIndex findLast findLastIndex some every reduce reduceRight
		sort toSorted from groupBy replace replaceAll Promise useMemo useState`)
	hookName = lazy.Regexp(`^use[A-Z]`)
)

// movedRead says so if a function reads a property at another moment than it did, or returns "".
func (c change) movedRead(was, now outline.Function) string {
	before, after := c.before.reads(was, c.before.onlyHere(c.after)), c.after.reads(now, c.after.onlyHere(c.before))
	for _, name := range slices.Sorted(maps.Keys(before)) {
		had, has := before[name], after[name]
		for from := range had {
			if from == inHelper || has[from] >= had[from] || has[inHelper] > had[inHelper] {
				continue
			}
			for to := range has {
				if to != inHelper && to != from && (has[to] > had[to] || has[from] == 0) {
					return fmt.Sprintf("%s now reads .%s on the other side of a callback or an await, and it may change in between", was.Name, name)
				}
			}
		}
	}
	return ""
}

// reads counts each property that a function or its helpers name, by the moment at which they do.
func (s *source) reads(f outline.Function, helpers []outline.Function) map[string]map[int]int {
	counts := map[string]map[int]int{}
	// What a render was given stays as it is, and equivalence renders again with other values.
	renders := f.Component || hookName().MatchString(f.Key)
	for _, in := range append([]outline.Function{f}, helpers...) {
		for i, end := s.Index(in.Start), s.Index(in.End); i < end; i++ {
			if !s.IsWord(i) || !s.Is(i-1, ".", "?.") || s.Is(i+1, "=") || s.Is(i-2, "Promise", "Object", "Array", "JSON") || renders && !s.Is(i, "current") && !s.Is(i-2, "window", "document") {
				continue
			}
			moment := inHelper
			if in == f {
				moment = s.momentOf(i, f)
			}
			if counts[s.Text(i)] == nil {
				counts[s.Text(i)] = map[int]int{}
			}
			counts[s.Text(i)][moment]++
		}
	}
	return counts
}

// momentOf counts the waits between the start of a function and one of its tokens: each callback around it, and one for any await.
func (s *source) momentOf(token int, f outline.Function) (waits int) {
	for _, inner := range s.functions {
		first := s.Index(inner.Start)
		switch call := s.Around(first); {
		case inner.Start <= f.Start || token < first || s.At(token).Start >= inner.End:
		case s.Is(call, "(") && s.Is(call-1, callsAtOnce...):
		case s.isOnlyCalled(inner, f):
			return inHelper
		default:
			waits++
		}
	}
	for i := s.Index(f.Start); i < token; i++ {
		if s.Is(i, "await") && s.ExpressionEnd(i+1) < token {
			return waits + 1
		}
	}
	return waits
}

// isOnlyCalled reports whether a function has a name by which the one around it calls it, and is never handed out.
func (s *source) isOnlyCalled(inner, outer outline.Function) (called bool) {
	for i, end := s.Index(outer.Start), s.Index(outer.End); i < end; i++ {
		if !isVariable(s.Tokens, i) || !s.Is(i, inner.Key) || s.Is(i-1, "const", "let", "var", "function") {
			continue
		}
		if !s.Is(i+1, "(") && (!s.Is(i-1, "(") || !s.Is(i-2, callsAtOnce...)) {
			return false
		}
		called = true
	}
	return called
}
