package diffview

import (
	"strconv"

	"mechanic/tui/styled"
)

const (
	// splitFrom is the width at which old and new fit side by side.
	splitFrom = 140
	// roomyFrom is the width that can spare two line numbers, and a second row for an unchanged line.
	roomyFrom = 96
)

// View is a diff laid out for one width.
type View struct {
	*diff
	width    int
	digits   int // of a line number
	split    bool
	rows     []row
	hunkRows []int // each hunk's first row; a file's first hunk shares the file's heading
}

type rowKind uint8

const (
	codeRow rowKind = iota
	fileRow
	hunkRow
	blankRow
)

type row struct {
	kind        rowKind
	index       int32 // of the file in a fileRow, else of the hunk
	left, right piece // right is used only side by side
}

// piece is as much of a line as goes on one row.
type piece struct{ line, from, to int32 }

var noPiece = piece{line: none}

// New lays out a unified diff, which may be unfinished.
func New(unified string, width int) *View {
	v := &View{diff: parse(unified), width: width}
	v.digits = max(2, len(strconv.Itoa(v.highest)))
	v.split = width >= splitFrom && v.replaces()
	v.rows = make([]row, 0, len(v.lines)+len(v.hunks)+2*len(v.files))
	next := 0
	for f := range v.files {
		if f > 0 {
			v.rows = append(v.rows, row{kind: blankRow})
		}
		v.rows = append(v.rows, row{kind: fileRow, index: int32(f)})
		for ; next < len(v.hunks) && v.hunks[next].file == f; next++ {
			v.addHunk(next)
		}
	}
	return v
}

// Len counts the rows.
func (v *View) Len() int { return len(v.rows) }

// Hunks counts the @@ sections, through all the files.
func (v *View) Hunks() int { return len(v.hunks) }

// HunkRow returns the row at which a hunk begins.
func (v *View) HunkRow(hunk int) int { return v.hunkRows[hunk] }

// ChangeRows returns a hunk's rows without the context before and after them.
func (v *View) ChangeRows(hunk int) (from, to int) {
	changed := func(p piece) bool { return p != noPiece && v.lines[p.line].sign != ' ' }
	from, to = v.hunkRows[hunk], v.hunkRows[hunk]
	found := false
	for i := from + 1; i < len(v.rows) && v.rows[i].kind == codeRow; i++ {
		if r := v.rows[i]; changed(r.left) || changed(r.right) {
			to = i + 1
			if !found {
				from, found = i, true
			}
		}
	}
	return from, to
}

// FileAt names the file that a row belongs to, unless that row is its heading.
func (v *View) FileAt(i int) string {
	if r := v.rows[i]; r.kind == codeRow || r.kind == hunkRow {
		return v.files[v.hunks[r.index].file].path
	}
	return ""
}

// replaces reports whether there are two sides to compare. Without them, half the screen would be blank.
func (v *View) replaces() bool {
	for _, l := range v.lines {
		if l.partner != none {
			return true
		}
	}
	return false
}

func (v *View) addHunk(index int) {
	if index > 0 && v.hunks[index-1].file == v.hunks[index].file {
		v.rows = append(v.rows, row{kind: hunkRow, index: int32(index)})
	}
	v.hunkRows = append(v.hunkRows, len(v.rows)-1)
	for i := v.hunks[index].first; i < v.hunks[index].end; i++ {
		switch l := v.lines[i]; {
		case !v.split:
			v.addLines(index, i, none)
		case l.sign == '-':
			v.addLines(index, i, l.partner)
		case l.sign != '+':
			v.addLines(index, i, i)
		case l.partner == none:
			v.addLines(index, none, i)
		}
	}
}

// addLines adds as many rows as the longer of two lines needs.
func (v *View) addLines(hunk, left, right int) {
	l, r := v.pieceAt(int32(left), 0), v.pieceAt(int32(right), 0)
	for l != noPiece || r != noPiece {
		v.rows = append(v.rows, row{codeRow, int32(hunk), l, r})
		l, r = v.after(l), v.after(r)
	}
}

func (v *View) pieceAt(line, from int32) piece {
	if line == none {
		return noPiece
	}
	rest, room := v.lines[line].text[from:], v.cellWidth()-v.gutterWidth()
	cut := v.width < roomyFrom && v.lines[line].sign == ' ' && len(rest) <= longLine
	if cut || len(rest) <= room { // No character has more columns than bytes.
		return piece{line, from, from + int32(len(rest))}
	}
	return piece{line, from, from + int32(styled.Break(rest, room))}
}

func (v *View) after(p piece) piece {
	if p == noPiece || int(p.to) == len(v.lines[p.line].text) {
		return noPiece
	}
	if rest := v.lines[p.line].text[p.to:]; len(rest) > 1 && rest[0] == ' ' { // The line break replaces the space.
		p.to++
	}
	return v.pieceAt(p.line, p.to)
}

func (v *View) cellWidth() int {
	if v.split {
		return (v.width - 1) / 2
	}
	return v.width
}

// bothNumbers reports whether there is room for the old line number beside the new.
func (v *View) bothNumbers() bool { return !v.split && v.width >= roomyFrom }

func (v *View) gutterWidth() int {
	if v.bothNumbers() {
		return 2*v.digits + 4
	}
	return v.digits + 3
}
