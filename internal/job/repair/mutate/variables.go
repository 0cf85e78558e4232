package mutate

import (
	"maps"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
)

const keywords = ` if else elif for while do switch case default return break continue in of is not and or new typeof await async yield
	function func def lambda class const let var range import from as try except catch finally throw raise with pass defer go
	true false True False null nil None undefined this self _ int int64 float64 float str string bool byte rune error any map List `

func isKeyword(word string) bool { return slices.Contains(strings.Fields(keywords), word) }

// isVariable reports whether a token is a plain name: not a keyword, a member or a function that is called.
func (c *code) isVariable(i int) bool {
	return c.At(i).Kind == lex.Word && !isKeyword(c.Text(i)) && !c.Is(i-1, ".", "?.") && !c.Is(i+1, "(")
}

// role sums up how a name is used at one place. A name is mistaken for one that is used alike.
func (c *code) role(i int) string {
	if c.Is(i+1, "[", ".") || c.Is(i-2, "len") || c.Is(i-1, "in", "of", "range") {
		return "holder"
	}
	return "value"
}

// swapVariables puts each variable in the place of each use of another.
func (c *code) swapVariables() {
	uses := map[string][]int{}
	for i := c.from; i < c.to; i++ {
		if c.isVariable(i) {
			uses[c.Text(i)] = append(uses[c.Text(i)], i)
		}
	}
	// A name that is first seen with a member is a module or a global, and one that is given a function is no value.
	maps.DeleteFunc(uses, func(_ string, at []int) bool {
		return c.Is(at[0]+1, ".") || at[0] <= c.from+2 && c.Is(at[0]+1, "=")
	})
	names := slices.Sorted(maps.Keys(uses))
	for _, name := range names {
		for _, i := range uses[name][1:] { // the first declares it
			for _, other := range names {
				if other != name && uses[other][0] < i {
					c.replace(i, i, other, c.mistakenFor(i, uses[name], uses[other]))
				}
			}
		}
	}
}

// mistakenFor weighs the chance that the name at i was written for another.
func (c *code) mistakenFor(i int, own, other []int) float64 {
	weight := 0.16
	alike := func(at int) bool { return c.role(at) == c.role(i) }
	switch {
	case len(other) == 1: // it is declared and never used
		weight *= 5
	case !slices.ContainsFunc(other[1:], alike):
		weight *= 0.3
	}
	if c.Is(other[0]-1, "for") || c.Is(other[0]-3, "for") { // a loop's own variable, inside the loop
		if !slices.ContainsFunc(c.List[other[0]:i], func(t lex.Token) bool { return t.Is(c.Src, "for") || t.Is(c.Src, "return") }) {
			weight *= 2
		}
	}
	if len(own) == 2 { // which would then never be used
		weight *= 0.3
	}
	if a, b := c.Text(i), c.Text(other[0]); len(a) == len(b) || a[0] == b[0] { // i and j, s0 and s1
		weight *= 1.7
	}
	return min(weight, 1)
}
