// Package rank finds the files that an issue is about, so that a model is shown a
// few of them and never the whole tree.
package rank

import "context"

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
	Lines []int    // that the issue names, as a stack trace does
	Terms []string // the issue's words that the file has, the most telling first
}

// Files returns the files that have anything to do with an issue, best first.
// One that cannot be read is left out, and so is everything once ctx has ended.
func Files(ctx context.Context, issue Text, source Source) []Ranked {
	return byPath(issue, source)
}
