// Package suspect ranks the functions that may hold the fault behind a failing test, so that a model is
// shown those and not the whole project. It reads tokens and runs nothing, so it takes milliseconds.
package suspect

import (
	"cmp"
	"slices"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/words"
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
	From, To   int // lines, counted from 1
	Line       int // the likeliest of them, or 0
}

const (
	mostPlaces   = 20
	mostFailures = 5
)

// Rank returns the likeliest places, best first. They do not overlap, and none is in a test or in generated code.
func Rank(e Evidence) (places []Place) {
	const otherFailure, callDecay = 0.7, 0.55
	e.Failures = e.Failures[:min(len(e.Failures), mostFailures)]
	p, q := load(e), words.NewQuery()
	weight := 1.0
	for _, d := range e.Failures {
		p.followTest(d, q, weight)
		p.followTrace(d.Trace, weight)
		weight = otherFailure
	}
	for _, change := range e.Broke {
		p.followChange(change)
	}
	p.spread(func(u *unit) *float64 { return &u.reach }, callDecay)
	p.measureLikeness(q)
	p.score(e)

	ranked := slices.DeleteFunc(slices.Clone(p.units), func(u *unit) bool { return u.module.isTest || u.score == 0 })
	slices.SortStableFunc(ranked, func(a, b *unit) int { return cmp.Compare(b.score, a.score) })
	for _, u := range ranked[:min(len(ranked), mostPlaces)] {
		places = append(places, Place{Path: u.module.path, Name: u.name(), From: u.from, To: u.to, Line: u.line})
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

// score weighs all that is known of each unit.
func (p *program) score(e Evidence) {
	const namesake, notFunction, notImported, helper = 1.3, 0.5, 0.3, 0.55
	for _, u := range p.units {
		if u.module.isTest {
			continue
		}
		u.score = 0.5*u.reach + 0.6*u.likeness + u.reach*u.likeness
		if len(e.Failures) > 0 && subject(u.module.path) == subject(e.Failures[0].File) {
			u.score *= namesake
		}
		if !u.isFunction {
			u.score *= notFunction
		}
		if !u.module.imported {
			u.score *= notImported
		}
	}
	// A function's fault is often in its helper, whose words are its own.
	p.spread(func(u *unit) *float64 { return &u.score }, helper)
	for _, u := range p.units {
		u.score += u.seen
	}
}
