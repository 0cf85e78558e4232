package tui

import (
	"cmp"
	"fmt"
	"slices"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
	"mechanic/tui/taskview"
)

// stripRows is how much of a terminal's height the healthy probes may take.
func stripRows(height int) int {
	switch {
	case height < 28:
		return 0
	case height < 36:
		return 1
	}
	return 2
}

// probeStrip shows the probes that are on, in as much detail as fits. As room runs out it drops
// the figures of healthy ones, then their names. Bad probes always get a row.
func probeStrip(probes []task.Probe, width, maxRows int) []styled.Line {
	tally := healthTally(probes)
	if tally == nil {
		return nil
	}
	for _, cell := range []func(task.Probe) styled.Line{fullCell, briefCell} {
		if rows := arrangeCells(cellsOf(probes, cell), tally, width, maxRows); rows != nil {
			return rows
		}
	}
	if len(taskview.BadProbes(probes)) == 0 {
		return nil
	}
	return []styled.Line{badProbesRow(probes, tally, width)}
}

// cellsOf draws each probe that is on, and that cell has something to say about.
func cellsOf(probes []task.Probe, cell func(task.Probe) styled.Line) (cells []styled.Line) {
	for _, p := range probes {
		if c := cell(p); p.State != task.Off && len(c) > 0 {
			cells = append(cells, c)
		}
	}
	return cells
}

func nameCell(p task.Probe) styled.Line {
	return styled.Join(" ", taskview.HealthBadge(p.State).Glyph(), styled.Text(p.Name))
}

func fullCell(p task.Probe) styled.Line {
	short := styled.Muted(layout.OneLine(p.Short))
	if badge := taskview.HealthBadge(p.State); p.State.Bad() {
		short = styled.As(badge.Role, cmp.Or(layout.OneLine(p.Short), badge.Word))
	}
	return styled.Join(" ", nameCell(p), short)
}

func briefCell(p task.Probe) styled.Line {
	if p.State.Bad() {
		return fullCell(p)
	}
	return nameCell(p)
}

func badProbesRow(probes []task.Probe, tally styled.Line, width int) styled.Line {
	bad := taskview.BadProbes(probes)
	rank := func(p task.Probe) int { return slices.Index([]task.Health{task.Down, task.Degraded}, p.State) }
	slices.SortStableFunc(bad, func(a, b task.Probe) int { return cmp.Compare(rank(a), rank(b)) }) // in case the row is cut
	row := styled.Join("  ", cellsOf(bad, fullCell)...)
	if row.Width()+tally.Width()+2 > width {
		row = styled.Join("  ", cellsOf(bad, nameCell)...)
	}
	return styled.Spread(row, tally, width)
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
		return nil
	}
	return styled.As(role, fmt.Sprintf("%d/%d healthy", healthy, on))
}

// arrangeCells sets cells in the fewest rows, in columns if it can, with corner at
// the bottom right. It returns nil if they do not fit.
func arrangeCells(cells []styled.Line, corner styled.Line, width, maxRows int) []styled.Line {
	cells = append(cells, styled.Space(corner.Width()))
	rows := styled.Flow(cells, "  ", width)
	if len(rows) > maxRows {
		return nil
	}
	if aligned := grid(cells, len(rows)); !slices.ContainsFunc(aligned, func(row styled.Line) bool { return row.Width() > width }) {
		rows = aligned
	}
	last := &rows[len(rows)-1]
	*last = styled.Spread(last.Trim(), corner, width)
	return rows
}

func grid(cells []styled.Line, rows int) []styled.Line {
	columns := (len(cells) + rows - 1) / rows
	widths := make([]int, columns)
	for i, cell := range cells {
		widths[i%columns] = max(widths[i%columns], cell.Width())
	}
	var lines []styled.Line
	for row := range slices.Chunk(cells, columns) {
		var line styled.Line
		for i, cell := range row {
			line = styled.Join("  ", line, cell.Fit(widths[i]))
		}
		lines = append(lines, line)
	}
	return lines
}
