package tui

import (
	"fmt"
	"strings"
	"time"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/diffview"
	"mechanic/tui/styled"
)

// liveBytes is how much of the end of a running check's output is laid out.
const liveBytes = 8 << 10

// live shows the diff as it forms, or output as it arrives, and follows its end.
func (s *story) live(l *task.Live) {
	s.focus = far
	s.space()
	s.progress(l.Progress)
	s.diff(l.Diff, diffview.Marks{})
	text := l.Text
	if len(text) > liveBytes {
		text = strings.ToValidUTF8(text[len(text)-liveBytes:], "")
	}
	s.space()
	s.quote("", s.canvas.output(strings.TrimRight(printed(text), "\n"), s.width-4))
}

func (s *story) progress(p task.Progress) {
	if p.Total > 0 {
		figures := fmt.Sprintf(" %d/%d", p.Done, p.Total)
		if p.Left > 0 {
			figures += " · " + brief(p.Left.Round(time.Second)) + " left"
		}
		s.add(styled.Cat(bar(p.Done, p.Total, min(40, s.width-len(figures)), themes.Accent, "─"), styled.Text(figures)))
		s.space()
	}
	most, names := 1, 0
	for _, c := range p.Funnel {
		most, names = max(most, c.N), max(names, styled.Text(c.Name).Width())
	}
	for _, c := range p.Funnel {
		figures := styled.Cat(styled.Muted(c.Name).Fit(names), styled.Text(fmt.Sprintf(" %*d ", len(fmt.Sprint(most)), c.N)))
		s.add(styled.Cat(figures, bar(c.N, most, min(30, s.width-figures.Width()), themes.Muted, "")))
	}
}

// bar shows n of total. Anything above nothing gets a cell.
func bar(n, total, width int, role themes.Role, rest string) styled.Line {
	width = max(width, 0)
	filled := min(max((n*width+total-1)/total, 0), width)
	return styled.Cat(styled.As(role, strings.Repeat("━", filled)), styled.As(themes.Border, strings.Repeat(rest, width-filled)))
}

// phase says what a running task is doing and for how long. It is the one thing that ticks.
func (s *story) phase(l *task.Live) {
	if l == nil || l.Phase == "" {
		s.footnote(busy("running"), "")
		return
	}
	elapsed := ""
	if !l.Since.IsZero() {
		whole := max(0, s.canvas.now.Sub(l.Since).Truncate(time.Second))
		if s.canvas.redrawAt(l.Since.Add(whole + time.Second)); whole > 0 {
			elapsed = whole.String()
		}
	}
	s.footnote(busy(l.Phase), elapsed)
}
