package edit

import (
	"slices"

	"mechanic/internal/lang/outline"
)

// clockReads are the ways to ask what time it is.
var clockReads = [][]string{
	{".", "now", "("}, {"Temporal", ".", "Now"}, {".", "timeStamp"}, {".", "hrtime"}, {".", "uptime", "("},
	{"Date", "(", ")"}, {"dayjs", "(", ")"}, {"moment", "(", ")"},
}

// dependsOnTime says so if either version of a function reads the clock, or returns "". Both are run at one date,
// with next to no time between calls, which hides most changes to a throttle, an expiry or a test of the hour.
func (c change) dependsOnTime(was, now outline.Function) string {
	if !c.before.readsClock(was) && !c.after.readsClock(now) {
		return ""
	}
	return was.Name + " reads the clock, and was not run at other times or with longer pauses between calls"
}

// readsClock reports whether a function does, itself or through others of its file.
func (s *source) readsClock(f outline.Function) bool {
	for _, name := range append(s.usedBy(f.Name, s.units), f.Name) {
		in, _ := s.function(name)
		for i, end := s.Index(in.Start), s.Index(in.End); i < end; i++ {
			bare := s.Are(i, "new", "Date") && !s.Is(i+2, "(")
			if bare || slices.ContainsFunc(clockReads, func(words []string) bool { return s.Are(i, words...) }) {
				return true
			}
		}
	}
	return false
}
