package stack

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mechanic/internal/text/pathname"
)

// among reports whether a word matches one of some patterns, which have spaces between.
func among(patterns, word string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if pattern == word || strings.ContainsAny(pattern, "*[{") && doublestar.MatchUnvalidated(pattern, word) {
			return true
		}
	}
	return false
}

func matchesAny(globs []string, word string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, word) })
}

func within(dir, name string) bool { return pathname.IsAtOrUnder(name, dir) }

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// firstOf returns the first list that is not empty.
func firstOf(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
