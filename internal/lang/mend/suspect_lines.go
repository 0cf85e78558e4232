package mend

import (
	"bytes"
	"maps"
	"slices"
)

// maxFlaws bounds the clues of each kind that are followed up.
const maxFlaws = 10

// blamed returns the flaws that best show where the slip is. A parser accepts all that
// comes before its error, so those are the last ones before it and the first few after.
func (s *search) blamed() []flaw {
	after := slices.IndexFunc(s.flaws, func(f flaw) bool { return f.at > s.errorAt })
	if after < 0 {
		after = len(s.flaws)
	}
	blamed := slices.Clone(s.flaws[max(0, after-maxFlaws):min(len(s.flaws), after+maxFlaws/2)])
	for _, f := range s.flaws {
		if f.cost == costUnpaired && len(blamed) < 2*maxFlaws {
			blamed = append(blamed, f)
		}
	}
	return blamed
}

// suspects returns the lines on which to try edits.
func (s *search) suspects() []int {
	lines := map[int]bool{}
	withLead := func(n int) { // the line, the code before it, and blank lines between
		for m := max(0, s.codeBefore(n)); m <= n; m++ {
			lines[m] = true
		}
	}
	withLead(s.errorLine)
	withLead(max(0, s.codeBefore(s.errorLine)))
	for _, f := range s.blamed() {
		n := s.lineAt(f.at)
		withLead(n)
		withLead(s.lineAt(f.opener))
		lines[s.lineAbove(n)] = true
	}
	lines[s.lineAbove(s.errorLine)] = true
	for _, n := range s.oddBackticks() {
		lines[n] = true
	}
	for _, n := range s.history.changedNear(s.errorLine) {
		lines[n] = true
	}
	return slices.Sorted(maps.Keys(lines))
}

// lineAbove is the nearest line indented no further than n: where a closer on n was opened.
func (s *search) lineAbove(n int) int {
	indent := indentOf(s.text(n))
	for m := s.codeBefore(n); m >= 0; m = s.codeBefore(m) {
		if indentOf(s.text(m)) <= indent {
			return m
		}
	}
	return n
}

// oddBackticks finds where a template may have run on, since its error can be far away.
func (s *search) oddBackticks() (lines []int) {
	for n := s.errorLine; n >= 0 && len(lines) < maxFlaws; n-- {
		if s.lines[n].code && bytes.Count(s.text(n), []byte("`"))%2 == 1 {
			lines = append(lines, n)
		}
	}
	return lines
}
