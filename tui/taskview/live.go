package taskview

import (
	"fmt"
	"strings"
	"time"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/diffview"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// liveBytes is how much of the end of a running check's output is laid out.
const liveBytes = 8 << 10

// live shows the diff as it forms, or output as it arrives, and follows its end.
func (d *Detail) live(l *task.Live) {
	d.Focus = layout.Far
	d.BlankLine()
	d.progress(l.Progress)
	d.diff(l.Diff, diffview.Marks{})
	text := l.Text
	if len(text) > liveBytes {
		text = strings.ToValidUTF8(text[len(text)-liveBytes:], "")
	}
	d.BlankLine()
	d.quote("", d.Frame.Output(strings.TrimRight(cleanOutput(text), "\n"), d.Width-4))
}

func (d *Detail) progress(p task.Progress) {
	if p.Total > 0 {
		figures := fmt.Sprintf(" %d/%d", p.Done, p.Total)
		if p.Left > 0 {
			figures += " · " + layout.Duration(p.Left.Round(time.Second)) + " left"
		}
		d.Add(styled.Cat(bar(p.Done, p.Total, min(40, d.Width-len(figures)), themes.Accent, "─"), styled.Text(figures)))
		d.BlankLine()
	}
	most, names := 1, 0
	for _, c := range p.Funnel {
		most, names = max(most, c.N), max(names, styled.Text(c.Name).Width())
	}
	for _, c := range p.Funnel {
		figures := styled.Cat(styled.Muted(c.Name).Fit(names), styled.Text(fmt.Sprintf(" %*d ", len(fmt.Sprint(most)), c.N)))
		d.Add(styled.Cat(figures, bar(c.N, most, min(30, d.Width-figures.Width()), themes.Muted, "")))
	}
}

// bar shows n of total. Any n above zero fills at least one cell.
func bar(n, total, width int, role themes.Role, rest string) styled.Line {
	width = max(width, 0)
	filled := min(max((n*width+total-1)/total, 0), width)
	return styled.Cat(styled.As(role, strings.Repeat("━", filled)), styled.As(themes.Border, strings.Repeat(rest, width-filled)))
}

// phase says what a running task is doing and for how long. Nothing else redraws on a timer.
func (d *Detail) phase(l *task.Live) {
	if l == nil || l.Phase == "" {
		d.footnote(layout.Busy("running"), "")
		return
	}
	elapsed := ""
	if !l.Since.IsZero() {
		whole := max(0, d.Frame.Now.Sub(l.Since).Truncate(time.Second))
		d.Frame.RedrawAt(l.Since.Add(whole + time.Second))
		if whole > 0 {
			elapsed = whole.String()
		}
	}
	d.footnote(layout.Busy(l.Phase), elapsed)
}
