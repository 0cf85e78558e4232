package mend

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"mechanic/internal/syntax/lex"
)

const (
	brackets = "()[]{}"
	quotes   = "\"'`"
	marks    = brackets + quotes + ","
)

// What each slip costs as an explanation. A stray mark could have been any mark in any
// place, so each one is rarer than the loss of a mark that was there.
var (
	costLost     = 0.0
	costStray    = 3.0
	costMistyped = 7.0
	costJoins    = 8.0
	costLostLine = 3.0
)

// A candidate is an edit that may undo the slip.
type candidate struct {
	edit
	line     int
	ownLine  bool // it adds a line below line
	restores bool // it gives the line back as it was in the last good version
	cost     float64
	oddness  float64 // the part of cost that is due to style
	jolt     float64 // the cost of the least expected token that it leaves
	flaws    []flaw  // in the result
}

const (
	maxFlaws  = 10  // examined for suspects
	maxColumn = 400 // bytes either side of the error, in a very long line
)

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
	for n := s.errorLine; n >= 0 && len(lines) < maxFlaws/2; n-- {
		if s.lines[n].code && bytes.Count(s.text(n), []byte("`"))%2 == 1 {
			lines = append(lines, n)
		}
	}
	return lines
}

// A repertoire is the marks that may be added and removed.
type repertoire struct{ add, remove string }

// likely narrows the search to the edits that could even out the brackets.
func (s *search) likely() (r repertoire) {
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
		return repertoire{",", ","}
	}
	return r
}

// candidatesOn lists the edits to try on line n.
func (s *search) candidatesOn(n int, r repertoire) (found []candidate) {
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
	focus := min(max(s.errorAt, l.start), l.end)
	for at := max(l.start+len(margin(text)), focus-maxColumn); at <= min(l.end, focus+maxColumn); at++ {
		if s.isGap(at) {
			for i := range r.add {
				try(at, 0, r.add[i:i+1], costLost)
			}
		}
		if at == l.end {
			break
		}
		// Inside a template, the lexer counts a stray mark as text.
		if strings.IndexByte(r.remove, s.src[at]) >= 0 || n == s.errorLine && strings.IndexByte(brackets+",", s.src[at]) >= 0 {
			try(at, 1, "", s.strayCost(at))
		}
		for _, meant := range s.meantFor(at, r) {
			try(at, 1, string(meant), costMistyped)
		}
	}
	return found
}

// isGap reports whether a mark may have stood at this offset. Losing one can join two
// words, as "f(x" becomes "fx", into a word that the file has nowhere else.
func (s *search) isGap(at int) bool {
	head, tail := s.wordsAround(at, at)
	return len(head) == 0 || len(tail) == 0 || utf8.RuneStart(tail[0]) && s.style.uses(s.src[at-len(head):at+len(tail)]) < 2
}

// strayCost is higher if removing the mark would make up a word.
func (s *search) strayCost(at int) float64 {
	if head, tail := s.wordsAround(at, at+1); len(head) > 0 && len(tail) > 0 && s.style.uses(slices.Concat(head, tail)) == 0 {
		return costStray + costJoins
	}
	return costStray
}

// wordsAround returns the letters that lead up to start and those that follow end.
func (s *source) wordsAround(start, end int) (head, tail []byte) {
	from, to := start, end
	for from > max(0, start-maxColumn) && lex.IsWordByte(s.src[from-1]) {
		from--
	}
	for to < min(len(s.src), end+maxColumn) && lex.IsWordByte(s.src[to]) {
		to++
	}
	return s.src[from:start], s.src[end:to]
}

// meantFor lists the marks that the one at this offset may have been typed in place of.
func (s *search) meantFor(at int, r repertoire) (meant []byte) {
	typed := s.src[at]
	if typed == ';' && at == s.errorAt && r.add == "," {
		return []byte{','}
	}
	for _, family := range []string{"([{", ")]}", quotes} {
		for _, mark := range []byte(family) {
			if mark != typed && strings.IndexByte(family, typed) >= 0 && strings.IndexByte(r.remove, typed) >= 0 && strings.IndexByte(r.add, mark) >= 0 {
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
		if strings.IndexByte("([{", open) < 0 || above < 0 {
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
				found = append(found, candidate{edit: edit{s.lines[n].end, 0, closer}, line: n, cost: costLost})
			}
		}
	}
	return found
}

func byCost(a, b candidate) int { return cmp.Compare(a.cost, b.cost) }
