package tui

import (
	"slices"
	"time"

	"mechanic/themes"
	"mechanic/tui/styled"
)

const (
	gap       = "   "
	flashTime = 4 * time.Second
)

// flash is the answer to the last key, shown until the next. Only an error outlasts flashTime.
type flash struct {
	text  styled.Line
	until time.Time
}

func (f *flash) say(text string) { *f = flash{styled.Text(text), time.Now().Add(flashTime)} }

func (f *flash) refuse(why string) {
	*f = flash{styled.As(themes.Warn, why), time.Now().Add(flashTime)}
}

func (f *flash) fail(err error) { *f = flash{text: styled.As(themes.Bad, "✕ "+oneLine(err.Error()))} }

func (f *flash) draw(c *canvas, width int) []styled.Line {
	if len(f.text) == 0 || !f.until.IsZero() && !c.now.Before(f.until) {
		return nil
	}
	c.redrawAt(f.until)
	return styled.Hang(styled.Space(1), f.text, width-1)
}

func hint(key, text string) styled.Line {
	return styled.Cat(styled.Bold(themes.Accent, key), styled.Muted(" "+text))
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
		case b.use == decides && !m.gate.open(m.canvas.now):
			hints = append(hints, styled.Muted("· "+label))
			m.canvas.redrawAt(m.gate.opens())
		default:
			hints = append(hints, hint(b.keys[0], label))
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
