package taskview

import (
	"mechanic/tui/diffview"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// placedDiff is a diff on a page.
type placedDiff struct {
	*diffview.View
	list, top int // the rows at which its list of files and its first file begin; the same if it has no list
}

// diff adds a diff to the page, after a list of its files if they would not all be in sight.
func (d *Detail) diff(unified string, marks diffview.Marks) placedDiff {
	view, list := d.Frame.Diff(unified, d.Width), d.Next()
	if view.Files() > 1 && view.Len() > d.Height*2/3 {
		d.Add(view.FileList(d.Height / 4)...)
		d.BlankLine()
	}
	placed := placedDiff{view, list, d.Next()}
	row := func(i int) styled.Line { return view.Row(i, marks, &d.Frame.Colours) }
	d.AddBlock(layout.Block{Rows: view.Len(), Row: row, HeadingAt: view.FileAt})
	return placed
}

func (p placedDiff) changedRows(hunk int) layout.Span {
	from, to := p.ChangeRows(hunk)
	return layout.Span{From: p.top + from, To: p.top + to}
}

// opening is the rows to show first: the list of files if there is one, and the first change.
func (p placedDiff) opening() layout.Span {
	first := p.changedRows(0)
	if p.list < p.top {
		return layout.Span{From: p.list, To: first.From + 1}
	}
	return first
}
