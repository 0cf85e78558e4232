package tui

import (
	"fmt"
	"slices"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/styled"
)

// stripRows is how much of a terminal's height the probes may take.
func stripRows(height int) int {
	switch {
	case height < 20:
		return 1
	case height < 36:
		return 2
	}
	return 3
}

// strip shows the probes in as much detail as fits. The healthy give up theirs
// first, then their names, and trouble is the last thing to go.
func strip(probes []task.Probe, width, maxRows int) []styled.Line {
	if len(probes) == 0 {
		return nil
	}
	var full, on, named, bad []styled.Line
	var dots styled.Line
	for _, p := range probes {
		mark := healthMark(p.State)
		name, short := styled.Join(" ", mark.glyph(), styled.Text(p.Name)), styled.Muted(oneLine(p.Short))
		switch {
		case p.State == task.Off:
			full = append(full, styled.Muted(mark.symbol+" "+p.Name+" off"))
			continue
		case p.State.Bad():
			short = styled.As(mark.role, oneLine(p.Short))
			name = styled.Join(" ", name, short)
			full, on, named, bad = append(full, name), append(on, name), append(named, name), append(bad, name)
			continue
		}
		cell := styled.Join(" ", name, short)
		full, on, named, dots = append(full, cell), append(on, cell), append(named, name), styled.Cat(dots, mark.glyph())
	}
	tally := healthTally(probes)
	for _, cells := range [][]styled.Line{full, on, named} {
		for rows := 1; rows <= maxRows; rows++ {
			if lines := grid(cells, tally, rows, width); lines != nil {
				return lines
			}
		}
	}
	return []styled.Line{styled.Spread(styled.Cat(styled.Space(1), styled.Join("  ", append(bad, dots)...)), tally, width-1)}
}

func healthTally(probes []task.Probe) styled.Line {
	healthy, on, role := 0, 0, themes.Muted
	for _, p := range probes {
		if p.State != task.Off {
			on++
		}
		if p.State == task.OK {
			healthy++
		} else if p.State.Bad() {
			role = themes.Warn
		}
	}
	if on == 0 {
		return styled.Muted("probes off")
	}
	return styled.As(role, fmt.Sprintf("%d/%d healthy", healthy, on))
}

// grid sets cells in aligned columns with corner at the bottom right, or returns nil if they do not fit.
func grid(cells []styled.Line, corner styled.Line, rows, width int) []styled.Line {
	columns := (len(cells) + rows) / rows
	widths := make([]int, columns)
	for i, cell := range cells {
		widths[i%columns] = max(widths[i%columns], cell.Width())
	}
	lines := make([]styled.Line, rows)
	for i, cell := range cells {
		line := &lines[i/columns]
		if *line = styled.Cat(*line, styled.Space(1), cell); (i+1)%columns != 0 && i+1 < len(cells) {
			*line = styled.Cat(*line, styled.Space(widths[i%columns]-cell.Width()+1))
		}
	}
	last := &lines[rows-1]
	if last.Width()+corner.Width()+3 > width || slices.ContainsFunc(lines, func(l styled.Line) bool { return l.Width() >= width }) {
		return nil
	}
	*last = styled.Spread(*last, corner, width-1)
	return lines
}
