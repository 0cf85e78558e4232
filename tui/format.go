package tui

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// oneLine joins the lines of a message that has one row to stand in.
func oneLine(text string) string {
	return strings.NewReplacer("\r\n", " ", "\n", " ").Replace(strings.TrimSpace(text))
}

// brief writes a duration to about two figures.
func brief(d time.Duration) string {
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

// clock writes a moment by the clock, since "3m ago" would have to tick.
func clock(t, now time.Time) string {
	if t = t.In(now.Location()); t.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return t.Format("15:04")
	}
	return t.Format("Jan 2 15:04")
}

// keyOf and idOf name a task in a list.
func keyOf(id int64) string { return strconv.FormatInt(id, 10) }

func idOf(key string) int64 {
	id, _ := strconv.ParseInt(key, 10, 64) // No selection is no task: 0.
	return id
}
