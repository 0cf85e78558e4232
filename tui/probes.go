package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
	"mechanic/tui/taskview"
)

// probesPane is each probe's latest result and its recent past.
type probesPane struct{ layout.Browser }

func (p *probesPane) fetch(*model) tea.Cmd { return nil }

func (p *probesPane) rebuild(m *model) {
	var rows []layout.Row
	names := 0
	for _, probe := range m.board.Status.Probes {
		if p.Matches(probe.Name, probe.Kind, string(probe.State)) {
			names = max(names, styled.Text(probe.Name).Width())
			rows = append(rows, layout.Row{Key: probe.Name, Draw: func(width int) styled.Line { return probeRow(probe, min(names, width/3), width) }})
		}
	}
	p.List.Set(rows)
}

func probeRow(p task.Probe, names, width int) styled.Line {
	badge, short, latency := taskview.HealthBadge(p.State), layout.OneLine(p.Short), ""
	if short == badge.Word {
		short = ""
	}
	if p.Running {
		latency = "…"
	} else if !p.At.IsZero() && p.State != task.Off {
		latency = layout.Duration(p.Latency)
	}
	row := styled.Join(" ", badge.Glyph(), styled.Text(p.Name).Fit(names), badge.Label().Fit(8))
	if width < 50 { // In a narrow list, show the result and leave out the latency.
		return styled.Join(" ", row, styled.Text(short)).Cut(width)
	}
	row = styled.Join(" ", row, styled.Text(short).Fit(12))
	return styled.Spread(row, styled.Cat(sparkline(p.History, width-row.Width()-7), styled.Muted(fmt.Sprintf(" %5s", latency))), width)
}

// sparkline draws the newest latencies that fit. A bad result is a cross.
func sparkline(samples []task.Sample, width int) styled.Line {
	samples = samples[len(samples)-min(len(samples), max(width, 0)):]
	slowest := 10 * time.Millisecond // Below this, a difference is noise.
	for _, s := range samples {
		if s.State == task.OK {
			slowest = max(slowest, s.Latency)
		}
	}
	var line styled.Line
	levels := []rune("▁▂▃▄▅▆▇")
	for _, s := range samples {
		if s.State == task.OK {
			line = append(line, styled.Muted(string(levels[max(s.Latency, 0)*time.Duration(len(levels)-1)/slowest]))...)
		} else if s.State.Bad() {
			line = append(line, styled.As(taskview.HealthBadge(s.State).Role, "×")...)
		}
	}
	return line
}

func (p *probesPane) draw(m *model, width, height int) []styled.Line {
	return p.Arrange(layout.Content{
		Name:      "Probes",
		ListWidth: min(width*11/20, 84),
		Empty: func(pg *layout.Page) {
			pg.Paragraph(styled.Muted(`No probes. Add some under "probes" in contracts.config.json.`))
		},
		Detail: func(pg *layout.Page) {
			probes := m.board.Status.Probes
			i := slices.IndexFunc(probes, func(probe task.Probe) bool { return probe.Name == p.List.Selected() })
			p.Pager.TurnTo(probes[i].Name)
			writeProbe(pg, probes[i], m.frame.Now)
		},
	}, width, height)
}

func writeProbe(pg *layout.Page, p task.Probe, now time.Time) {
	pg.Title, pg.Note = styled.Bold(themes.Text, p.Name), styled.Muted(p.Kind)
	pg.Paragraph(taskview.HealthBadge(p.State).Line())
	pg.Add(styled.Style{}.Paragraphs(p.Detail, pg.Width)...)
	pg.BlankLine()
	pg.Field("address", styled.Text(p.Address))
	if p.State == task.Off {
		return
	}
	if p.Running {
		pg.Field("last run", layout.Busy("running now").Line())
	} else if !p.At.IsZero() {
		pg.Field("last run", styled.Text(layout.TimeOfDay(p.At, now)+", in "+layout.Duration(p.Latency)))
	}
	if p.Every > 0 {
		pg.Field("every", styled.Text(layout.Duration(p.Every)))
	}
	if n := len(p.History); n > 0 {
		ok := len(slices.DeleteFunc(slices.Clone(p.History), func(s task.Sample) bool { return s.State != task.OK }))
		pg.Field("ok", styled.Text(fmt.Sprintf("%d of the last %d", ok, n)))
		pg.Field("latency", sparkline(p.History, pg.Width-layout.FieldWidth))
	}
}

func (m *model) runProbe() tea.Cmd {
	return m.do(api.Command{Op: api.Probe, Name: m.probes.List.Selected().(string)}, nil)
}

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

// probeStrip shows the checks, and then the probes in as much detail as fits. As room runs out it drops
// the probes that are off, then the figures of healthy ones, then their names. Bad probes go last.
func probeStrip(checks, probes []task.Probe, width, maxRows int) []styled.Line {
	if len(checks)+len(probes) == 0 {
		return nil
	}
	var first []styled.Line
	for _, c := range checks {
		first = append(first, checkCell(c))
	}
	tally := healthTally(probes)
	for _, cell := range []func(task.Probe) styled.Line{everyProbe, probeInUse, probeName} {
		cells := slices.Clone(first)
		for _, p := range probes {
			if c := cell(p); len(c) > 0 {
				cells = append(cells, c)
			}
		}
		if rows := arrangeCells(cells, tally, width-2, maxRows); rows != nil {
			return layout.Margin(rows)
		}
	}
	rows := []styled.Line{badProbesRow(probes, tally, width-2)}
	if len(checks) > 0 {
		rows = slices.Insert(rows, 0, styled.Join("  ", first...))
	}
	return layout.Margin(rows)
}

func checkCell(c task.Probe) styled.Line {
	if c.State == task.Off {
		return styled.Muted(taskview.HealthBadge(c.State).Symbol + " " + c.Name + " " + c.Short)
	}
	return everyProbe(c)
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
