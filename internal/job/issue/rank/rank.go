// Package rank finds the files that an issue is about, so that a model is shown a
// few of them and never the whole tree. It keeps no index: one pass over the files
// looks for the issue's own words, which is quick and can never be out of date.
package rank

import (
	"cmp"
	"context"
	"slices"
)

// Text is an issue's words.
type Text struct{ Title, Body string }

// Source is the files to choose from, as slash paths relative to a folder.
type Source struct {
	Dir   string
	Paths []string
}

// Ranked is a file that the issue may be about. Lines and Terms are for a prompt.File.
type Ranked struct {
	Path  string
	Score float64
	Lines []int    // that the issue names, as a stack trace does, then where its words cluster
	Terms []string // the issue's words that the file has, the most telling first
}

// shortlist is how many files are worth a closer look, and are given Lines and Terms.
const shortlist = 50

// Files returns the files that have anything to do with an issue, best first.
// One that cannot be read is left out, and so is everything once ctx has ended.
func Files(ctx context.Context, issue Text, source Source) []Ranked {
	q := newQuery(issue)
	docs := q.scanAll(ctx, source)
	if ctx.Err() != nil {
		return nil
	}
	q.weigh(docs)
	for _, d := range docs {
		d.Score = d.prior * (q.content(d) + q.path(d))
	}
	sort(docs)
	named := q.promoteNamed(docs)
	sort(docs)
	for _, d := range docs[:min(len(docs), shortlist)] {
		q.examine(d, source.Dir)
	}
	promoteNeighbours(docs, named, source.Dir)
	sort(docs)

	var ranked []Ranked
	for _, d := range docs {
		if d.Score > 0 {
			ranked = append(ranked, d.Ranked)
		}
	}
	return ranked
}

func sort(docs []*doc) {
	slices.SortFunc(docs, func(a, b *doc) int {
		if a.Score == b.Score {
			return cmp.Compare(a.Path, b.Path)
		}
		return cmp.Compare(b.Score, a.Score)
	})
}
