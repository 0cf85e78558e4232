package mend

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"mechanic/internal/text/bom"
)

const (
	costRestores  = -25.0 // the edit gives back a line of the last good version
	costUntouched = 10.0  // the edit is far from anything that has changed since
	costBeside    = 3.0
)

// A history is how a file differs, line by line, from its last good version. With no
// such version it is empty, and adds no cost.
type history struct {
	*source
	good    []string
	hunks   []lcs.Diff
	changed map[int]bool
	beside  map[int]bool // the code on either side of a change
}

func newHistory(s *source, lastGood []byte) history {
	h := history{source: s, changed: map[int]bool{}, beside: map[int]bool{}}
	if len(lastGood) == 0 {
		return h
	}
	// Git may hold LF where the disk has CRLF.
	h.good = strings.Split(strings.ReplaceAll(bom.Trim(string(lastGood)), "\r\n", "\n"), "\n")
	now := make([]string, len(s.lines))
	for n := range now {
		now[n] = string(s.text(n))
	}
	h.hunks = lcs.DiffLines(h.good, now)
	for _, d := range h.hunks {
		for n := d.ReplStart; n < d.ReplEnd; n++ {
			h.changed[n] = true
		}
		h.beside[s.codeBefore(d.ReplStart)], h.beside[s.codeAfter(d.ReplEnd-1)] = true, true
	}
	return h
}

func (h history) known() bool { return len(h.hunks) > 0 }

// cost is what it costs to suppose that the slip is on line n.
func (h history) cost(n int) float64 {
	switch {
	case !h.known() || h.changed[n]:
		return 0
	case h.beside[n]:
		return costBeside
	}
	return costUntouched
}

// changedNear returns the changed lines that are nearest above line n.
func (h history) changedNear(n int) (lines []int) {
	for ; n >= 0 && len(lines) < maxFlaws; n-- {
		if h.changed[n] {
			lines = append(lines, n)
		}
	}
	return lines
}

// removed returns the lines that only the last good version has.
func (h history) removed() (lines [][]byte) {
	for _, d := range h.hunks {
		for _, text := range h.good[d.Start:min(d.End, d.Start+reach)] {
			lines = append(lines, []byte(text))
		}
	}
	return lines[:min(len(lines), reach)]
}

// slide is how far a diff may misplace a line among blank or repeated ones.
const slide = 3

// restorations finds the changed lines that are one mark away from a removed line nearby.
func (h history) restorations() (found []candidate) {
	for _, d := range h.hunks {
		if (d.End-d.Start)*(d.ReplEnd-d.ReplStart) > reach*reach {
			continue
		}
		for _, n := range h.linesAt(d) {
			for _, was := range h.good[d.Start:d.End] {
				if e, ok := slipBetween(string(h.text(n)), was); ok {
					e.at += h.lines[n].start
					found = append(found, candidate{edit: e, line: n, restores: true, cost: costRestores})
				}
			}
		}
	}
	return found
}

// linesAt lists the changed lines in and around d. One empty line is as good as another
// to a diff, so if any of them is new, they all count.
func (h history) linesAt(d lcs.Diff) (lines []int) {
	var empty []int
	for n := max(0, d.ReplStart-slide); n < min(len(h.lines), d.ReplEnd+slide); n++ {
		if len(h.text(n)) == 0 {
			empty = append(empty, n)
		} else if h.changed[n] {
			lines = append(lines, n)
		}
	}
	if slices.ContainsFunc(empty, func(n int) bool { return h.changed[n] }) {
		lines = append(lines, empty...)
	}
	return lines
}

// slipBetween returns the edit of one mark that turns now into was.
func slipBetween(now, was string) (edit, bool) {
	if now == "" && len(strings.TrimSpace(was)) == 1 { // An editor has trimmed what the mark left.
		return edit{0, 0, was}, strings.ContainsAny(was, brackets)
	}
	at := 0
	for at < min(len(now), len(was)) && now[at] == was[at] {
		at++
	}
	isMark := func(s string) bool { return at < len(s) && isOneOf(marks, s[at]) }
	switch {
	case isMark(was) && now[at:] == was[at+1:]:
		return edit{at, 0, was[at : at+1]}, true
	case isMark(now) && now[at+1:] == was[at:]:
		return edit{at, 1, ""}, true
	case isMark(now) && isMark(was) && now[at+1:] == was[at+1:]:
		return edit{at, 1, was[at : at+1]}, true
	}
	if size := curlyAt([]byte(now[at:])); size > 0 && isMark(was) && now[at+size:] == was[at+1:] {
		return edit{at, size, was[at : at+1]}, true
	}
	return edit{}, false
}

// lostLines reports whether lines have gone that could explain an error on line n, or an
// edit there: from right beside it, or from anywhere with a bracket open.
func (h history) lostLines(n, slip int) bool {
	return slices.ContainsFunc(h.hunks, func(d lcs.Diff) bool {
		beside := h.codeBefore(d.ReplStart) <= n && n <= max(d.ReplEnd, h.codeAfter(d.ReplEnd-1))
		if d.End-d.Start <= d.ReplEnd-d.ReplStart {
			return beside && d.End > d.Start && !h.changed[n] && !h.onlyEdits(d, slip)
		}
		return beside || !isBalanced(strings.Join(h.good[d.Start:d.End], ""))
	})
}

// onlyEdits reports whether d holds line n, and still has the first half of every line that it replaced.
func (h history) onlyEdits(d lcs.Diff, n int) bool {
	if n < d.ReplStart || n >= d.ReplEnd || d.End-d.Start > reach {
		return false
	}
	now := string(h.src[h.lines[d.ReplStart].start:h.lines[d.ReplEnd-1].end])
	return !slices.ContainsFunc(h.good[d.Start:d.End], func(was string) bool {
		was = strings.TrimSpace(was)
		return !strings.Contains(now, was[:(len(was)+1)/2])
	})
}

// lostEnd reports whether the file stops short of where it did.
func (h history) lostEnd() bool {
	last := h.hunks[len(h.hunks)-1]
	return last.End >= len(h.good)-1 && last.End-last.Start > last.ReplEnd-last.ReplStart
}
