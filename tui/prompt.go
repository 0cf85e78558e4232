package tui

import (
	"strings"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// readingTime is the least that a question is on screen before y answers it, so that
// typing meant for another pane, such as "buy", cannot both ask for an undo and agree to it.
const readingTime = 400 * time.Millisecond

// prompt is a question that takes every key until it is answered.
type prompt struct {
	question string
	yes      callback // set for a question of yes or no
	asked    time.Time

	input  textinput.Model
	submit func(text string) tea.Cmd
	typed  func(text string) // sees each change, and "" on cancelling
}

func (m *model) confirm(question string, yes callback) {
	m.prompt, m.flash = &prompt{question: question, yes: yes, asked: time.Now()}, flash{}
}

func (m *model) ask(question string, submit func(text string) tea.Cmd) {
	m.prompt = &prompt{question: question, submit: submit, input: textinput.New(), typed: func(string) {}}
	m.prompt.input.SetVirtualCursor(false) // The terminal's own cursor blinks without a redraw.
	m.prompt.input.Focus()
}

func (m *model) answer(key tea.KeyPressMsg) tea.Cmd {
	switch p, name := m.prompt, key.String(); {
	case p.yes != nil && name == "y":
		if !key.IsRepeat && time.Since(p.asked) >= readingTime {
			m.prompt = nil
			return p.yes()
		}
	case p.yes != nil:
		m.prompt = nil
	case name == "esc":
		m.prompt = nil
		p.typed("")
	case name == "enter":
		m.prompt = nil
		if p.submit != nil {
			return p.submit(strings.TrimSpace(p.input.Value()))
		}
	default:
		p.take(key)
	}
	return nil
}

func (p *prompt) take(msg tea.Msg) {
	if p.yes == nil {
		p.input, _ = p.input.Update(msg)
		p.typed(p.input.Value())
	}
}

// draw returns the prompt's rows, and the cursor's column in the last, or -1.
func (p *prompt) draw(width int) (rows []styled.Line, cursor int) {
	if p.yes != nil {
		rows = styled.Hang(styled.Space(1), styled.Bold(themes.Warn, p.question), width-1)
		return append(rows, styled.Cat(styled.Space(1), styled.Join(gap, layout.Hint("y", "yes"), layout.Hint("n", "no")))), -1
	}
	value, at := []rune(p.input.Value()), p.input.Position()
	before := styled.Cat(styled.Bold(themes.Accent, " "+p.question+": "), styled.Text(string(value[:at]))).CutLeft(width - 2)
	row := styled.Cat(before, styled.Text(string(value[at:])))
	if keys := styled.Join(gap, layout.Hint("enter", "done"), layout.Hint("esc", "cancel ")); row.Width()+keys.Width()+len(gap) < width {
		row = styled.Spread(row, keys, width)
	}
	return []styled.Line{row}, before.Width()
}
