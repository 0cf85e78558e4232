package cue

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryOccurrenceIsFoundInAnyCase(t *testing.T) {
	letters := rapid.RuneFrom([]rune("abAB@`_\x7f")) // The marks are pairs that differ as the cases of a letter do.
	rapid.Check(t, func(t *rapid.T) {
		cues := rapid.SliceOfN(rapid.StringOfN(letters, 1, 6, -1), 1, 5).Draw(t, "cues")
		text := rapid.StringOf(letters).Draw(t, "before") + cues[0] + rapid.StringOf(letters).Draw(t, "after")
		var got, want [][2]int
		for end := 1; end <= len(text); end++ {
			for i, c := range cues {
				if strings.HasSuffix(strings.ToLower(text[:end]), strings.ToLower(c)) {
					want = append(want, [2]int{i, end - len(c)})
				}
			}
		}
		set := NewSet(cues...)
		for i, start := range set.All(text) {
			got = append(got, [2]int{i, start})
		}
		if !slices.Equal(got, want) || !set.In(text) || set.In("none") {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
