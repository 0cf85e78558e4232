package mend

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
)

const (
	brackets = "()[]{}"
	openers  = "([{"
	closers  = ")]}"
	quotes   = "\"'`"
	marks    = brackets + quotes + ","
)

func isOneOf(set string, c byte) bool { return strings.IndexByte(set, c) >= 0 }

// A candidate is an edit that may undo the slip.
type candidate struct {
	edit
	line     int
	ownLine  bool // it adds a line below line
	restores bool // it gives the line back as it was in the last good version
	cost     float64
	oddness  float64 // the part of cost that is due to style
	flaws    []flaw  // in the result
}

// A line longer than maxLine was written by a program. It has no style to go by, so only
// the few bytes around the error are tried, and no guess about it is sure.
const (
	maxLine = 600
	nearby  = 24
)

// A markSet is the marks that may be added and removed.
type markSet struct{ add, remove string }

// likely narrows the search to the edits that could even out the brackets.
func (s *search) likely() (r markSet) {
	var count [128]int
	for _, t := range s.tokens {
		if t.Kind == lex.Open || t.Kind == lex.Close {
			count[s.src[t.End-1]]++
		}
	}
	for pair := range slices.Chunk([]byte(brackets), 2) {
		switch surplus := count[pair[0]] - count[pair[1]]; {
		case surplus > 0:
			r.add, r.remove = r.add+string(pair[1]), r.remove+string(pair[0])
		case surplus < 0:
			r.add, r.remove = r.add+string(pair[0]), r.remove+string(pair[1])
		}
	}
	if r.add == "" {
		return markSet{",", ","}
	}
	return r
}

// candidatesOn lists the edits to try on line n.
func (s *search) candidatesOn(n int, r markSet) (found []candidate) {
	l, text := s.lines[n], s.text(n)
	if !l.code {
		return nil
	}
	for _, quote := range []string{`"`, "'", "`"} {
		if bytes.Count(text, []byte(quote))%2 == 1 || n == s.errorLine && bytes.Contains(text, []byte(`\`+quote)) {
			r.add, r.remove = r.add+quote, r.remove+quote
		}
	}
	try := func(at, size int, text string, cost float64) {
		found = append(found, candidate{edit: edit{at, size, text}, line: n, cost: cost})
	}
	from, to := l.start+len(margin(text)), l.end
	if len(text) > maxLine {
		focus := min(max(s.errorAt, from), to)
		from, to = max(from, focus-nearby), min(to, focus+nearby)
	}
	for at := from; at <= to; at++ {
		if s.isGap(at) {
			for i := range r.add {
				try(at, 0, r.add[i:i+1], s.lostCost(at, r.add[i]))
			}
		}
		if at == l.end {
			break
		}
		// Inside a template, the lexer counts a stray mark as text.
		if isOneOf(r.remove, s.src[at]) || n == s.errorLine && isOneOf(brackets+",", s.src[at]) {
			try(at, 1, "", s.strayCost(at))
		}
		for _, meant := range s.meantFor(at, r) {
			try(at, 1, string(meant), costMistyped)
		}
		if size := curlyAt(s.src[at:]); size > 0 {
			for _, quote := range r.add {
				if strings.ContainsRune(quotes, quote) {
					try(at, size, string(quote), 0)
				}
			}
		}
	}
	return found
}

// meantFor lists the marks that the one at this offset may have been typed in place of.
func (s *search) meantFor(at int, r markSet) (meant []byte) {
	typed := s.src[at]
	if typed == ';' && at == s.errorAt && r.add == "," {
		return []byte{','}
	}
	for _, family := range []string{openers, closers, quotes} {
		for _, mark := range []byte(family) {
			if mark != typed && isOneOf(family, typed) && isOneOf(r.remove, typed) && isOneOf(r.add, mark) {
				meant = append(meant, mark)
			}
		}
	}
	return meant
}

// closingLines lists closers on a line of their own, where the indentation steps out of a
// bracket that is still open. If the closer alone was lost, a blank line shows where.
func (s *search) closingLines() (found []candidate) {
	for _, f := range s.blamed() {
		open := s.src[f.opener]
		above := s.codeBefore(s.lineAt(f.at))
		if f.at == len(s.src) {
			above = s.codeBefore(len(s.lines))
		}
		if !isOneOf(openers, open) || above < 0 {
			continue
		}
		closer := string(lex.Closer(open))
		indents := [][]byte{margin(s.text(s.lineAt(f.opener))), margin(s.text(s.lineAt(min(f.at, len(s.src)))))}
		for _, indent := range slices.CompactFunc(indents, bytes.Equal) {
			added := edit{s.lines[above].end, 0, s.ending(above) + string(indent) + closer}
			found = append(found, candidate{edit: added, line: above, ownLine: true, cost: costLostLine})
		}
		for n := above + 1; n < len(s.lines)-1 && !s.lines[n].code; n++ {
			// An empty line is the usual gap after a block, unless there are two.
			if text := s.text(n); isBlank(text) && (len(text) > 0 || isBlank(s.text(n+1)) && len(indents[0]) == 0) {
				found = append(found, candidate{edit: edit{s.lines[n].end, 0, closer}, line: n})
			}
		}
	}
	return found
}

func byCost(a, b candidate) int { return cmp.Compare(a.cost, b.cost) }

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
