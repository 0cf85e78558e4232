package tui

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/styled"
)

// probesPane is each probe's latest result and its recent past.
type probesPane struct{ browser }

func (p *probesPane) fetch(*model) tea.Cmd { return nil }

func (p *probesPane) list(m *model) {
	var entries []entry
	names := 0
	for _, probe := range m.board.status.Probes {
		if p.matches(probe.Name, probe.Kind, string(probe.State)) {
			names = max(names, styled.Text(probe.Name).Width())
			entries = append(entries, entry{probe.Name, func(width int) styled.Line { return probeRow(probe, min(names, width/3), width) }})
		}
	}
	p.rows.set(entries)
}

func probeRow(p task.Probe, names, width int) styled.Line {
	mark, short, latency := healthMark(p.State), oneLine(p.Short), ""
	if short == mark.word {
		short = ""
	}
	if p.Running {
		latency = "…"
	} else if !p.At.IsZero() && p.State != task.Off {
		latency = brief(p.Latency)
	}
	row := styled.Join(" ", mark.glyph(), styled.Text(p.Name).Fit(names), mark.label().Fit(8))
	if width < 50 { // What it saw says more than how long that took.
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
			line = append(line, styled.As(healthMark(s.State).role, "×")...)
		}
	}
	return line
}

func (p *probesPane) draw(m *model, width, height int) []styled.Line {
	return p.arrange(content{
		name:      "Probes",
		listWidth: min(width*11/20, 84),
		empty:     func(pg *page) { pg.say(styled.Muted(`No probes. Add some under "probes" in contracts.config.json.`)) },
		detail: func(pg *page) {
			probes := m.board.status.Probes
			i := slices.IndexFunc(probes, func(probe task.Probe) bool { return probe.Name == p.rows.selected() })
			p.pager.turnTo(question{text: probes[i].Name})
			writeProbe(pg, probes[i], m.canvas.now)
		},
	}, width, height)
}

func writeProbe(pg *page, p task.Probe, now time.Time) {
	pg.title, pg.note = styled.Bold(themes.Text, p.Name), styled.Muted(p.Kind)
	pg.say(healthMark(p.State).line())
	pg.add(styled.Style{}.Paragraphs(p.Detail, pg.width)...)
	pg.space()
	pg.fact("address", styled.Text(p.Address))
	if p.State == task.Off {
		return
	}
	if p.Running {
		pg.fact("last run", busy("running now").line())
	} else if !p.At.IsZero() {
		pg.fact("last run", styled.Text(clock(p.At, now)+", in "+brief(p.Latency)))
	}
	if p.Every > 0 {
		pg.fact("every", styled.Text(brief(p.Every)))
	}
	if n := len(p.History); n > 0 {
		ok := len(slices.DeleteFunc(slices.Clone(p.History), func(s task.Sample) bool { return s.State != task.OK }))
		pg.fact("ok", styled.Text(fmt.Sprintf("%d of the last %d", ok, n)))
		pg.fact("latency", sparkline(p.History, pg.width-factWidth))
	}
}

func badProbes(probes []task.Probe) []task.Probe {
	return slices.DeleteFunc(slices.Clone(probes), func(p task.Probe) bool { return !p.State.Bad() })
}

// writeTrouble says what is wrong with each of some bad probes.
func writeTrouble(pg *page, bad []task.Probe) {
	for _, p := range bad {
		mark := healthMark(p.State)
		pg.item(mark, styled.Join("  ", styled.As(mark.role, "probe "+p.Name+" is "+mark.word), styled.Muted(oneLine(p.Detail))))
	}
}

func (m *model) runProbe() tea.Cmd {
	return m.do(api.Command{Op: api.Probe, Name: m.probes.rows.selected()}, nil)
}
