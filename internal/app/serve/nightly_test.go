package serve

import (
	"testing"
	"time"

	"mechanic/internal/config"
)

func TestNightOf(t *testing.T) {
	const layout = "01-02 15:04"
	for _, c := range []struct {
		now       string
		at, until int
		want      string
	}{
		{"03-09 21:59", 22, 6, ""},
		{"03-09 22:00", 22, 6, "03-09 22:00 to 03-10 06:00"},
		{"03-10 05:59", 22, 6, "03-09 22:00 to 03-10 06:00"}, // a machine that woke late
		{"03-10 06:00", 22, 6, ""},
		{"03-01 00:30", 22, 6, "02-29 22:00 to 03-01 06:00"},
		{"03-10 02:00", 1, 4, "03-10 01:00 to 03-10 04:00"},
		{"03-10 12:00", 1, 4, ""},
	} {
		now, _ := time.Parse(layout, c.now)
		got := ""
		if start, end, ok := nightOf(now, config.Clock{Hour: c.at}, config.Clock{Hour: c.until}); ok {
			got = start.Format(layout) + " to " + end.Format(layout)
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
