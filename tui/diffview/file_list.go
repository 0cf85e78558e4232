package diffview

import (
	"fmt"
	"path"
	"strings"

	"mechanic/internal/text/pathname"
	"mechanic/themes"
	"mechanic/tui/styled"
)

// Files counts the files.
func (v *View) Files() int { return len(v.files) }

// FileList names every file with its counts, after the totals. Each file has a
// row if that takes no more than maxRows, and otherwise they share rows, and their common folder is named once.
func (v *View) FileList(maxRows int) []styled.Line {
	var total file
	names := 0
	for _, f := range v.files {
		total.added, total.removed = total.added+f.added, total.removed+f.removed
		names = max(names, styled.Text(f.path).Width())
	}
	table, folder := len(v.files) < maxRows, ""
	totals := styled.Join(" ", styled.Bold(themes.Text, fmt.Sprint(len(v.files), " files")), total.counts())
	if common := v.commonFolder(); !table && common != "" {
		folder = common
		totals = styled.Join(" ", totals, styled.Muted("in"), styled.Text(folder).CutLeft(v.width-totals.Width()-4))
	}
	items := []styled.Line{totals.Cut(v.width)}
	for _, f := range v.files {
		room := v.width - f.counts().Width() - 3
		name := styled.Text(strings.TrimPrefix(f.path, folder)).CutLeft(room)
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

// commonFolder returns the deepest folder that holds every file, with its slash, or "".
func (v *View) commonFolder() string {
	var dirs []string
	for _, f := range v.files {
		dirs = append(dirs, path.Dir("./"+f.path)) // relative, whatever the diff says
	}
	return strings.TrimPrefix(pathname.CommonFolder(dirs...)+"/", "./")
}

func (f file) counts() styled.Line {
	return styled.Join(" ", styled.Muted(f.note), styled.As(themes.Good, fmt.Sprint("+", f.added)), styled.As(themes.Bad, fmt.Sprint("−", f.removed)))
}
