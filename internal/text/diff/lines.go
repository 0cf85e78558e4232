package diff

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Span replaces a[Start:End] with b[ReplStart:ReplEnd].
type Span = lcs.Diff

// Lines returns the spans that turn a into b. The library gives up after a
// hundred differences and calls the rest one change, which would make a conflict
// of every formatter run. So it is only asked about the gaps between anchors.
func Lines(a, b []string) []Span {
	var spans []Span
	i, j := 0, 0
	for _, anchor := range append(Anchors(a, b), [2]int{len(a), len(b)}) {
		if gapA, gapB := a[i:anchor[0]], b[j:anchor[1]]; !slices.Equal(gapA, gapB) {
			for _, s := range lcs.DiffLines(gapA, gapB) {
				spans = append(spans, Span{Start: s.Start + i, End: s.End + i, ReplStart: s.ReplStart + j, ReplEnd: s.ReplEnd + j})
			}
		}
		i, j = anchor[0]+1, anchor[1]+1
	}
	return spans
}

// Anchors returns the longest run, in order on both sides, of lines that each side holds once.
func Anchors(a, b []string) [][2]int {
	type count struct{ inA, inB, atB int }
	counts := make(map[string]count, len(a))
	for _, line := range a {
		counts[line] = count{inA: counts[line].inA + 1}
	}
	for j, line := range b {
		if c, ok := counts[line]; ok {
			counts[line] = count{c.inA, c.inB + 1, j}
		}
	}
	var unique [][2]int
	var previous, ends []int // ends[n] is the last anchor of the best run of length n+1
	for i, line := range a {
		if c := counts[line]; c.inA == 1 && c.inB == 1 {
			n := sort.Search(len(ends), func(k int) bool { return unique[ends[k]][1] > c.atB })
			if previous = append(previous, -1); n > 0 {
				previous[len(unique)] = ends[n-1]
			}
			if n == len(ends) {
				ends = append(ends, 0)
			}
			ends[n], unique = len(unique), append(unique, [2]int{i, c.atB})
		}
	}
	run := make([][2]int, len(ends))
	for n, k := len(ends)-1, 0; n >= 0; n, k = n-1, previous[k] {
		if n == len(ends)-1 {
			k = ends[n]
		}
		run[n] = unique[k]
	}
	return run
}
