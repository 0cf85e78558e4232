package diffview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// Marks say which hunk the user has marked, and which they have skipped.
type Marks struct {
	Choosing bool // whether Current is shown
	Current  int
	Skipped  map[int]bool
}

// Row draws one row. Lines that colours does not know yet are drawn plain, and noted there.
func (v *View) Row(i int, marks Marks, colours *Colours) styled.Line {
	r := v.rows[i]
	switch r.kind {
	case blankRow:
		return nil
	case fileRow:
		var label styled.Line
		if hunk, found := slices.BinarySearch(v.hunkRows, i); found && len(v.hunks) > 1 {
			label = v.hunkLabel(hunk, marks)
		}
		return v.fileRow(v.files[r.index], label)
	case hunkRow:
		return v.hunkLabel(int(r.index), marks).Cut(v.width)
	}
	hunk, skipped := v.hunks[r.index], marks.Skipped[int(r.index)]
	left := v.cell(r.left, hunk, false, skipped, colours)
	if !v.split {
		return left
	}
	return styled.Cat(left, styled.As(themes.Border, "│"), v.cell(r.right, hunk, true, skipped, colours))
}

func (v *View) fileRow(f file, hunk styled.Line) styled.Line {
	name, counts := styled.Bold(themes.Text, f.path), f.counts()
	if f.group != "" {
		name = styled.Cat(styled.Bold(themes.Accent, f.group), styled.Muted(" › "), name)
	}
	room := v.width - counts.Width() - 1
	if len(hunk) > 0 {
		room = max(room-hunk.Width()-2, room/2)
	}
	return styled.Spread(styled.Join("  ", name.CutLeft(room), hunk), counts, v.width)
}

func (v *View) hunkLabel(index int, marks Marks) styled.Line {
	label := fmt.Sprintf("hunk %d of %d", index+1, len(v.hunks))
	row := styled.Muted("┄ " + label)
	if marks.Choosing && marks.Current == index {
		row = styled.Bold(themes.Accent, "▸ "+label)
	}
	if marks.Skipped[index] {
		row = styled.Cat(row, styled.Bold(themes.Warn, "  ⊘ skipped"))
	}
	return row
}

// lineRoles is how a kind of line is drawn.
type lineRoles struct{ sign, line, word themes.Role }

func rolesOf(sign byte) lineRoles {
	switch sign {
	case '+':
		return lineRoles{themes.Good, themes.AddedLine, themes.AddedWord}
	case '-':
		return lineRoles{themes.Bad, themes.RemovedLine, themes.RemovedWord}
	}
	return lineRoles{sign: themes.Muted}
}

func (v *View) cell(p piece, h hunk, right, skipped bool, colours *Colours) styled.Line {
	if p == noPiece {
		return styled.Space(v.cellWidth())
	}
	l := v.lines[p.line]
	roles := rolesOf(l.sign)
	var text styled.Line
	switch {
	case skipped || l.sign == '\\':
		roles, text = rolesOf(' '), styled.Muted(l.text[p.from:p.to])
	case len(l.text) > longLine:
		text = styled.Text(l.text[p.from:p.to])
	default:
		text = colours.of(v.diff, h, int(p.line))
		if l.partner != none {
			text = markWords(text, l, v.lines[l.partner], roles.word)
		}
		text = text.Slice(int(p.from), int(p.to))
	}
	gutter := styled.Cat(styled.As(roles.sign, v.numbers(l, right)), styled.Bold(roles.sign, string(l.sign)+" "))
	if p.from > 0 {
		gutter = styled.Cat(styled.Space(v.gutterWidth()-2), styled.As(roles.sign, "↪ "))
	}
	return styled.Cat(gutter, text).Fit(v.cellWidth()).On(roles.line)
}

func (v *View) numbers(l line, right bool) string {
	column := func(number int) string {
		text := ""
		if number > 0 {
			text = strconv.Itoa(number)
		}
		return fmt.Sprintf("%*s ", v.digits, text)
	}
	switch {
	case v.bothNumbers():
		return column(l.old) + column(l.new)
	case v.split && !right:
		return column(l.old)
	}
	return column(cmp.Or(l.new, l.old))
}
