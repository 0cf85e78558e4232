package layout

import (
	"fmt"
	"strings"
	"time"

	"mechanic/themes"
	"mechanic/tui/styled"
)

// Badge is how a state shows: a glyph and a word, which survive NO_COLOR, and a colour.
type Badge struct {
	Symbol, Word string
	Role         themes.Role
}

func (b Badge) Glyph() styled.Line { return styled.As(b.Role, b.Symbol) }
func (b Badge) Line() styled.Line  { return styled.As(b.Role, b.Symbol+" "+b.Word) }

// Label is the word alone. A good one is muted, so that problems stand out.
func (b Badge) Label() styled.Line {
	if b.Role == themes.Good {
		return styled.Muted(b.Word)
	}
	return styled.As(b.Role, b.Word)
}

// NewBadge makes a badge for a state that has no constructor below.
func NewBadge(symbol, word string, role themes.Role) Badge { return Badge{symbol, word, role} }

func Good(word string) Badge    { return Badge{"✓", word, themes.Good} }
func Failed(word string) Badge  { return Badge{"✕", word, themes.Bad} }
func Busy(word string) Badge    { return Badge{"◐", word, themes.Accent} }
func Waiting(word string) Badge { return Badge{"▸", word, themes.Warn} }
func Unclear(word string) Badge { return Badge{"?", word, themes.Warn} }
func Pending(word string) Badge { return Badge{"·", word, themes.Muted} }
func Skipped(word string) Badge { return Badge{"–", word, themes.Muted} }

// Hint shows a key beside what it does.
func Hint(key, text string) styled.Line {
	return styled.Cat(styled.Bold(themes.Accent, key), styled.Muted(" "+text))
}

// OneLine joins the lines of a message, to show it in one row.
func OneLine(text string) string {
	return strings.NewReplacer("\r\n", " ", "\n", " ").Replace(strings.TrimSpace(text))
}

// Duration writes a duration to about two figures.
func Duration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < 10*time.Second && d%time.Second != 0:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < 100*time.Second:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d.Round(time.Minute)/time.Minute)
	}
	return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
}

// TimeOfDay adds the date unless it is today. A relative time, such as "3m ago", would need a timer to redraw it.
func TimeOfDay(t, now time.Time) string {
	t = t.In(now.Location())
	if t.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return t.Format("15:04")
	}
	return t.Format("Jan 2 15:04")
}
