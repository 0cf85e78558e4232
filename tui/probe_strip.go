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

// stripRows is how much of a terminal's height the probes may take.
func stripRows(height int) int {
	switch {
	case height < 18:
		return 1
	case height < 32:
		return 2
	}
	return 3
}

// probeStrip shows the probes in as much detail as fits. As room runs out it drops the probes
// that are off, then the figures of healthy ones, then their names. Bad probes go last.
func probeStrip(probes []task.Probe, width, maxRows int) []styled.Line {
	if len(probes) == 0 {
		return nil
	}
	tally := healthTally(probes)
	for _, cell := range []func(task.Probe) styled.Line{everyProbe, probeInUse, probeName} {
		var cells []styled.Line
		for _, p := range probes {
			if c := cell(p); len(c) > 0 {
				cells = append(cells, c)
			}
		}
		if rows := arrangeCells(cells, tally, width-2, maxRows); rows != nil {
			return layout.Margin(rows)
		}
	}
	return layout.Margin([]styled.Line{badProbesRow(probes, tally, width-2)})
}

func everyProbe(p task.Probe) styled.Line {
	badge := taskview.HealthBadge(p.State)
	if p.State == task.Off {
		return styled.Muted(badge.Symbol + " " + p.Name + " off")
	}
	short := styled.Muted(layout.OneLine(p.Short))
	if p.State.Bad() {
		short = styled.As(badge.Role, cmp.Or(layout.OneLine(p.Short), badge.Word))
	}
	return styled.Join(" ", badge.Glyph(), styled.Text(p.Name), short)
}

func probeInUse(p task.Probe) styled.Line {
	if p.State == task.Off {
		return nil
	}
	return everyProbe(p)
}

func probeName(p task.Probe) styled.Line {
	if p.State == task.Off || p.State.Bad() {
		return probeInUse(p)
	}
	return styled.Join(" ", taskview.HealthBadge(p.State).Glyph(), styled.Text(p.Name))
}

func badProbesRow(probes []task.Probe, tally styled.Line, width int) styled.Line {
	var full, named, dots styled.Line
	rank := func(p task.Probe) int { return slices.Index([]task.Health{task.Degraded, task.Down}, p.State) }
	// What is down goes first, in case the row is cut.
	for _, p := range slices.SortedStableFunc(slices.Values(probes), func(a, b task.Probe) int { return cmp.Compare(rank(b), rank(a)) }) {
		if glyph := taskview.HealthBadge(p.State).Glyph(); p.State.Bad() {
			full, named = styled.Join("  ", full, everyProbe(p)), styled.Join("  ", named, styled.Join(" ", glyph, styled.Text(p.Name)))
		} else if p.State != task.Off {
			dots = styled.Cat(dots, glyph)
		}
	}
	for _, row := range []styled.Line{styled.Join("  ", full, dots), full} {
		if row.Width()+tally.Width()+2 <= width {
			return styled.Spread(row, tally, width)
		}
	}
	return styled.Spread(named, tally, width)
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
