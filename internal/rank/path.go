package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

func byPath(issue Text, source Source) (ranked []Ranked) {
	text := strings.ToLower(issue.Title + " " + issue.Body)
	for _, name := range source.Paths {
		r := Ranked{Path: name, Score: 0.1}
		if stem, _, _ := strings.Cut(strings.ToLower(path.Base(name)), "."); stem != "" && strings.Contains(text, stem) {
			r.Score, r.Terms = 1, []string{stem}
		}
		ranked = append(ranked, r)
	}
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
	return ranked
}
