package tui

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
	"mechanic/tui/taskview"
)

// draw makes the next frame, and returns the work that the frame left for later.
func (m *model) draw() tea.Cmd {
	if m.width < 1 || m.height < 1 {
		return nil
	}
	m.frame.Begin()
	m.shown, m.inSight = taskview.Decision{}, false
	rows := slices.Concat([]styled.Line{m.header()}, m.healthRows(), m.noticeRow())
	height := max(0, m.height-len(rows)-1)
	if m.overlay != nil {
		rows = append(rows, m.overlay.draw(m, m.width, height)...)
	} else {
		rows = append(rows, m.pane().draw(m, m.width, height)...)
	}
	m.guard.show(m.shown, m.inSight, m.frame.Now)
	rows = append(layout.Fill(rows, m.height-1), nil)

	// Messages and prompts cover the panes, which would jump if they were resized instead.
	bottom := m.bottom()
	bottom = bottom[max(0, len(bottom)-m.height):]
	copy(rows[m.height-len(bottom):], bottom)
	for i := range rows {
		rows[i] = rows[i].Fit(m.width) // A theme may have a background of its own.
	}
	m.view.Content, m.view.WindowTitle = m.painter.Paint(rows), m.title()
	return tea.Batch(m.frame.End(), m.redraw.set(m.frame.Redraw, func() tea.Cmd { return nil }))
}

func (m *model) bottom() []styled.Line {
	m.view.Cursor = nil
	flash := m.flash.draw(&m.frame, m.width)
	if m.prompt == nil {
		return append(flash, m.footer())
	}
	rows, column := m.prompt.draw(m.width)
	if column >= 0 {
		m.view.Cursor = tea.NewCursor(column, m.height-1)
	}
	return append(flash, rows...)
}

// header names the project, the tabs and the model. Its left side depends on the
// width alone, so that the tabs stay where they are while the work goes on.
func (m *model) header() styled.Line {
	name := styled.Bold(themes.Text, m.board.Status.Project).Cut(max(12, m.width/5))
	if m.width >= 100 {
		name = styled.Join("  ", styled.Bold(themes.Accent, "mechanic"), name)
	}
	left := styled.Cat(styled.Space(1), styled.Join(gap, name, m.tabs(m.width >= 72)))
	if m.width < 48 {
		left = styled.Cat(styled.Space(1), m.tabs(false))
	}
	return styled.Spread(left, m.activity(m.width-left.Width()-3), m.width-1)
}

// activity shows the waiting count, the pause, the model and its speed. When short of room it drops the model, then the speed.
func (m *model) activity(width int) styled.Line {
	var waiting, paused, speed styled.Line
	if m.board.Waiting > 0 {
		waiting = styled.Bold(themes.Warn, fmt.Sprintf("▸ %d waiting", m.board.Waiting))
	}
	if m.board.Status.Paused {
		paused = styled.Bold(themes.Warn, "‖ paused")
	}
	for _, l := range m.board.Live {
		if l.TokensPerSecond > 0 {
			speed = styled.Muted(fmt.Sprintf("%.0f tok/s", l.TokensPerSecond))
		}
	}
	for _, words := range [][]styled.Line{{waiting, paused, styled.Muted(m.board.Status.Model), speed}, {waiting, paused, speed}} {
		if row := styled.Join(" · ", words...); row.Width() <= width {
			return row
		}
	}
	return styled.Join(" · ", waiting, paused)
}

func (m *model) tabs(named bool) styled.Line {
	var tabs []styled.Line
	for t := tasksTab; t <= reposTab; t++ {
		number := fmt.Sprint(int(t) + 1)
		label := styled.Muted(number)
		switch {
		case t == m.tab:
			label = styled.Style{Bold: true, Underline: true}.Text(number + " " + t.String())
		case named:
			label = styled.Muted(number + " " + t.String())
		}
		tabs = append(tabs, label)
	}
	return styled.Join("  ", tabs...)
}

const (
	gap       = "   "
	flashTime = 4 * time.Second
)

// flash is a message about the last key, shown until the next. Only an error outlasts flashTime.
type flash struct {
	text  styled.Line
	until time.Time
}

func (f *flash) say(text string) { *f = flash{styled.Text(text), time.Now().Add(flashTime)} }

func (f *flash) refuse(why string) {
	*f = flash{styled.As(themes.Warn, why), time.Now().Add(flashTime)}
}

func (f *flash) fail(err error) {
	*f = flash{text: styled.As(themes.Bad, "✕ "+layout.OneLine(err.Error()))}
}

func (f *flash) draw(frame *layout.Frame, width int) []styled.Line {
	if len(f.text) == 0 || !f.until.IsZero() && !frame.Now.Before(f.until) {
		return nil
	}
	frame.RedrawAt(f.until)
	return styled.Hang(styled.Space(1), f.text, width-1)
}

// footer offers the keys that can act now, as many as fit. Help and quit, which come last, always do.
func (m *model) footer() styled.Line {
	var hints []styled.Line
	for _, b := range m.bindings() {
		if b.label == nil || b.refusal(m) != "" {
			continue
		}
		switch label := b.label(m); {
		case label == "":
		case b.effect == decides && !m.guard.isOpen(m.frame.Now):
			hints = append(hints, styled.Muted("· "+label))
			m.frame.RedrawAt(m.guard.opensAt())
		default:
			hints = append(hints, layout.Hint(b.keys[0], label))
		}
	}
	for {
		for _, gap := range []string{gap, "  "} {
			if row := styled.Cat(styled.Space(1), styled.Join(gap, hints...)); row.Width() <= m.width || len(hints) <= 2 {
				return row
			}
		}
		hints = slices.Delete(hints, len(hints)-3, len(hints)-2)
	}
}
