// Package suspect ranks the functions that may hold the fault behind a failing test, so that a model is
// shown those and not the whole project. It reads tokens and runs nothing, so it takes milliseconds.
package suspect

import (
	"cmp"
	"slices"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
)

// Evidence is what is known of a fault.
type Evidence struct {
	// Root is the project's folder. Its go.mod and tsconfig.json say where imports lead.
	Root  string
	Files []string // the project's source files
	// Read returns nil for a file that may not be shown.
	Read func(path string) []byte
	// Failures are tests that fail for one cause, the lead first.
	Failures []diagnostic.Diagnostic
	// Broke holds the developer's hunks that broke them, if those are known.
	Broke []diff.File
}

// Place is a whole function with its doc comment, a part of a very long one, or a top-level statement.
type Place struct {
	Path, Name string
	IsFunction bool
	From, To   int // lines, counted from 1
	Line       int // the likeliest of them, or 0
}

const (
	mostPlaces   = 20
	mostFailures = 5
)

// Rank returns the likeliest places, best first. They do not overlap, and none is in a test or in generated code.
func Rank(e Evidence) (places []Place) {
	e.Failures = e.Failures[:min(len(e.Failures), mostFailures)]
	p := load(e)
	q := p.followTests(e.Failures)
	for i, d := range e.Failures {
		p.followTrace(d.Trace, weightOf(i))
	}
	for _, change := range e.Broke {
		p.followChange(change)
	}
	l := p.measureLikeness(q)
	p.score(e.lead().File)

	ranked := slices.DeleteFunc(slices.Clone(p.units), func(u *unit) bool { return u.module.isTest || u.score == 0 })
	slices.SortStableFunc(ranked, func(a, b *unit) int { return cmp.Compare(b.score, a.score) })
	for _, u := range ranked[:min(len(ranked), mostPlaces)] {
		places = append(places, Place{Path: u.module.path, Name: u.name(), IsFunction: u.isFunction, From: u.from, To: u.to, Line: cmp.Or(u.line, l.likeliestLine(u))})
	}
	return places
}

// named returns the files that the evidence points to.
func (e Evidence) named() (files []string) {
	for _, d := range e.Failures {
		files = append(files, d.File)
		for _, frame := range d.Trace {
			files = append(files, frame.File)
		}
	}
	for _, change := range e.Broke {
		files = append(files, change.Path)
	}
	return files
}

func (e Evidence) lead() diagnostic.Diagnostic {
	if len(e.Failures) == 0 {
		return diagnostic.Diagnostic{}
	}
	return e.Failures[0]
}
