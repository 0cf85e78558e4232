package tui

import (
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
		ListRows:  max(height/3, height-10),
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
