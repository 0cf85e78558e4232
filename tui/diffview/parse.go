// Package diffview shows a unified diff. Changed lines wrap, so nothing that would be
// written is out of sight, and only the rows on screen are ever styled, so a frame
// costs the same for ten lines as for ten thousand.
package diffview

import (
	"fmt"
	"strconv"
	"strings"

	"mechanic/tui/plain"
)

type diff struct {
	files   []file
	hunks   []hunk
	lines   []line
	highest int // line number
}

type file struct {
	path, note     string
	group          string // such as the node that edits it
	added, removed int
}

type hunk struct {
	file       int
	first, end int // in lines
}

type line struct {
	text     string
	sign     byte // ' ', '-', '+', or '\\' for a remark such as "No newline at end of file"
	old, new int  // 0 where the line has no number
	partner  int  // the line that replaces this one or that it replaces, or none
}

const none = -1

// side counts through one file's lines in a hunk.
type side struct{ next, left int }

func (s *side) take() int {
	number := s.next
	s.left--
	if number > 0 { // A diff that is still arriving may have no numbers.
		s.next++
	}
	return number
}

func parse(text string) *diff {
	rows := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	d := &diff{lines: make([]line, 0, len(rows))}
	var before, after side
	inHunk, group := false, ""
	for i := 0; i < len(rows); i++ {
		// Inside a hunk, "--- x" is the removal of "-- x".
		between := before.left <= 0 && after.left <= 0
		switch row := rows[i]; {
		case between && strings.HasPrefix(row, "--- ") && i+1 < len(rows) && strings.HasPrefix(rows[i+1], "+++ "):
			f := fileOf(row[4:], rows[i+1][4:])
			f.group = group
			d.files = append(d.files, f)
			inHunk = false
			i++
		case between && strings.HasPrefix(row, "# "):
			group = row[2:]
		case strings.HasPrefix(row, "@@"):
			before, after = rangeOf(row, " -"), rangeOf(row, " +")
			d.openHunk()
			inHunk = true
		case inHunk:
			d.add(row, &before, &after)
		}
	}
	for _, h := range d.hunks {
		reveal(d.lines[h.first:h.end])
		d.pair(h)
	}
	return d
}

func fileOf(before, after string) file {
	before, after = pathOf(before, "a/"), pathOf(after, "b/")
	switch {
	case before == "/dev/null":
		return file{path: after, note: "new file"}
	case after == "/dev/null":
		return file{path: before, note: "deleted"}
	}
	return file{path: after}
}

func pathOf(label, prefix string) string {
	label = strings.TrimSuffix(label, "\t")
	if unquoted, err := strconv.Unquote(label); err == nil {
		label = unquoted
	}
	return strings.TrimPrefix(label, prefix)
}

// rangeOf reads "12,3" or "12" after a mark in a hunk's header.
func rangeOf(header, mark string) side {
	_, numbers, _ := strings.Cut(header, mark)
	s := side{left: 1}
	if n, _ := fmt.Sscanf(numbers, "%d,%d", &s.next, &s.left); n == 0 {
		return side{}
	}
	return s
}

func (d *diff) openHunk() {
	if len(d.files) == 0 {
		d.files = append(d.files, file{})
	}
	d.hunks = append(d.hunks, hunk{len(d.files) - 1, len(d.lines), len(d.lines)})
}

func (d *diff) add(row string, before, after *side) {
	if row == "" {
		row = " "
	}
	l, f := line{sign: row[0], text: row[1:], partner: none}, &d.files[len(d.files)-1]
	switch l.sign {
	case ' ':
		l.old, l.new = before.take(), after.take()
	case '-':
		l.old = before.take()
		f.removed++
	case '+':
		l.new = after.take()
		f.added++
	default:
		l.sign, l.text = '\\', strings.TrimPrefix(row, `\ `)
	}
	d.highest = max(d.highest, l.old, l.new)
	d.lines = append(d.lines, l)
	d.hunks[len(d.hunks)-1].end++
}

// reveal makes a hunk's text safe. A CR shows only where the hunk mixes line endings,
// and a tab where it mixes indents, since then that may be the whole change.
func reveal(lines []line) {
	crlf, tabs, spaces := true, false, false
	for i, l := range lines {
		unended := i+1 < len(lines) && lines[i+1].sign == '\\'
		crlf = crlf && (l.sign == '\\' || unended || strings.HasSuffix(l.text, "\r"))
		tabs, spaces = tabs || strings.HasPrefix(l.text, "\t"), spaces || strings.HasPrefix(l.text, "  ")
	}
	for i := range lines {
		if crlf {
			lines[i].text = strings.TrimSuffix(lines[i].text, "\r")
		}
		if tabs && spaces {
			lines[i].text = strings.ReplaceAll(lines[i].text, "\t", "→   ")
		}
		lines[i].text = plain.Line(lines[i].text)
	}
}

// pair matches each removed line of a hunk with the one that replaces it.
func (d *diff) pair(h hunk) {
	for i := h.first; i < h.end; {
		added := d.skip(i, h.end, '-')
		end := d.skip(added, h.end, '+')
		for n := range min(added-i, end-added) {
			d.lines[i+n].partner, d.lines[added+n].partner = added+n, i+n
		}
		i = max(end, i+1)
	}
}

// skip returns the first line from i on that has another sign.
func (d *diff) skip(i, end int, sign byte) int {
	for i < end && d.lines[i].sign == sign {
		i++
	}
	return i
}
