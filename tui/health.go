package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
	"mechanic/tui/taskview"
)

// healthRows say whether the code passes its checks, what was not checked, and how the probes stand.
func (m *model) healthRows() []styled.Line {
	if !m.board.Ready {
		return []styled.Line{nil}
	}
	probes, width := m.board.Status.Probes, m.width-2
	strip := probeStrip(probes, width, stripRows(m.height))
	var corner styled.Line
	if tally := healthTally(probes); strip == nil && tally != nil {
		corner = styled.Cat(styled.Muted("probes "), tally)
	}
	checks := slices.Concat(boardFailures(&m.board), m.board.Status.Checks)
	return layout.Margin(append([]styled.Line{verdictRow(m.verdict(checks), checks, notChecked(&m.board), corner, width)}, strip...))
}

// boardFailures counts the findings that only tasks tell of, in the form of failed checks.
func boardFailures(b *taskview.Board) (failed []task.Probe) {
	counts := map[task.Kind]int{}
	for _, t := range b.Tasks {
		dismissed := t.Kind == task.Log && t.State == task.Rejected // Its lines stay in the log whatever is done.
		if t.Current() && !t.Asked && !dismissed {
			counts[t.Kind]++
		}
	}
	for _, kind := range []struct {
		task.Kind
		name, unit string
	}{{task.Syntax, "syntax", "broken"}, {task.Contract, "contracts", "behind"}, {task.Log, "logs", "new"}} {
		if n := counts[kind.Kind]; n > 0 {
			failed = append(failed, task.Probe{Name: kind.name, State: task.Down, Short: fmt.Sprint(n, " ", kind.unit)})
		}
	}
	return failed
}

// verdict is green only if something was checked, and every check that ran has passed.
func (m *model) verdict(checks []task.Probe) layout.Badge {
	some := func(state task.Health) bool {
		return slices.ContainsFunc(checks, func(c task.Probe) bool { return c.State == state })
	}
	switch status := m.board.Status; {
	case m.conn.lost != "":
		return layout.Unclear("out of date")
	case some(task.Down):
		return layout.Failed("failing")
	case some(task.Degraded):
		return layout.Unclear("unsure")
	case some(task.Unknown):
		return layout.Busy("checking")
	case status.OldFailures > 0:
		return layout.NewBadge("✓", "nothing new", themes.Warn)
	case status.CheckedFiles == 0 && !some(task.OK):
		return layout.Skipped("no verdict")
	}
	return layout.Good("passing")
}

func notChecked(b *taskview.Board) styled.Line {
	var names []string
	for _, c := range b.Status.Checks {
		if c.State == task.Off {
			names = append(names, c.Name)
		}
	}
	if n := b.Status.SkippedFiles; n > 0 {
		names = append(names, english.Plural(n, "file", ""))
	}
	if names == nil {
		return nil
	}
	return styled.Cat(styled.As(themes.Warn, "not checked: "), styled.Text(strings.Join(names, ", ")))
}

// verdictRow gives up the corner as room runs out, then the checks that are not bad, then the figures of the rest.
func verdictRow(verdict layout.Badge, checks []task.Probe, unchecked, corner styled.Line, width int) (row styled.Line) {
	word, bad := styled.Bold(verdict.Role, verdict.Symbol+" "+verdict.Word), taskview.BadProbes(checks)
	for _, cells := range [][]styled.Line{cellsOf(checks, fullCell), cellsOf(bad, fullCell), cellsOf(bad, nameCell)} {
		row = styled.Join(gap, word, styled.Join("  ", cells...), unchecked)
		if row.Width()+corner.Width()+2 <= width {
			return styled.Spread(row, corner, width)
		} else if row.Width() <= width {
			break
		}
	}
	return row.Cut(width)
}

// writeChecks lists each check with its tools, or with why it does not run.
func writeChecks(pg *layout.Page, b *taskview.Board) {
	item := func(badge layout.Badge, name string, text styled.Line) {
		pg.Add(styled.Hang(styled.Join(" ", badge.Glyph(), styled.Text(name)).Fit(layout.FieldWidth), text, pg.Width)...)
	}
	for _, c := range b.Status.Checks {
		detail := styled.Muted(c.Detail)
		if c.State != task.Off {
			detail = styled.Join(" · ", styled.Text(cmp.Or(c.Short, "no error")), detail)
		}
		item(taskview.HealthBadge(c.State), c.Name, detail)
	}
	if n := b.Status.SkippedFiles; n > 0 {
		item(taskview.HealthBadge(task.Off), "syntax", styled.Muted(english.Plural(n, "file", "")+" not checked: `mechanic check` says which, and why"))
	}
	pg.BlankLine()
}
