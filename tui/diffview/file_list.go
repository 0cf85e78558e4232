package diffview

import (
	"fmt"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// Files counts the files.
func (v *View) Files() int { return len(v.files) }

// FileList names every file with its counts, after the totals. Each file has a
// row if that takes no more than maxRows, and otherwise they share rows.
func (v *View) FileList(maxRows int) []styled.Line {
	var total file
	names := 0
	for _, f := range v.files {
		total.added, total.removed = total.added+f.added, total.removed+f.removed
		names = max(names, styled.Text(f.path).Width())
	}
	items := []styled.Line{styled.Join(" ", styled.Bold(themes.Text, fmt.Sprint(len(v.files), " files")), total.counts()).Cut(v.width)}
	table := len(v.files) < maxRows
	for _, f := range v.files {
		room := v.width - f.counts().Width() - 3
		name := styled.Text(f.path).CutLeft(room)
		if table {
			name = styled.Cat(styled.Space(2), name.Fit(min(names, room)))
		}
		items = append(items, styled.Join(" ", name, f.counts()).Cut(v.width))
	}
	if table {
		return items
	}
	return styled.Flow(items, " · ", v.width)
}

func (f file) counts() styled.Line {
	return styled.Join(" ", styled.Muted(f.note), styled.As(themes.Good, fmt.Sprint("+", f.added)), styled.As(themes.Bad, fmt.Sprint("−", f.removed)))
}
