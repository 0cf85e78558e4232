package logs

import (
	"strconv"
	"strings"
	"time"

	"mechanic/internal/text/lazy"
)

const (
	calendarWord = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|` +
		`Nov(?:ember)?|Dec(?:ember)?|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]*day)?)`
	stampWord = `(?:[-+]?\d(?:[\d/:.,TZ+-]*[\dZ])?(?:st|nd|rd|th)?|` + calendarWord + `|[AaPp][Mm]|Z|UTC|GMT(?:[-+]\d+)?),?`
	// stampInitials are what a stampWord may start with, besides a digit; and a second space.
	stampInitials = "-+JFMASONDTWPapZUG "
)

var (
	// PM2's format is the user's to choose, so any run of numbers and calendar words may be a stamp.
	stampPrefix = lazy.Regexp(`^\[?(` + stampWord + `(?: {1,2}` + stampWord + `)*)\]?:?(?: |$)`)
	stampCore   = lazy.Regexp(`\d:\d\d|\d\d[-/.]\d\d[-/.]\d\d|\d{10}`)
)

// A stampSpan is where a timestamp is, and how much of the line it takes up.
type stampSpan struct{ start, end, size int }

// beforeOtherWords cuts a line at the first word that can be no part of a timestamp.
func beforeOtherWords(head string) string {
	for i := range len(head) {
		c := head[i]
		if (i == 0 && c != '[' || i > 0 && head[i-1] == ' ') && !isDigit(c) && strings.IndexByte(stampInitials, c) < 0 {
			return head[:i]
		}
	}
	return head
}

func findStamp(head string) stampSpan {
	if m := stampPrefix().FindStringSubmatchIndex(head); m != nil && stampCore().MatchString(head[m[2]:m[3]]) {
		return stampSpan{m[2], m[3], m[1]}
	}
	return stampSpan{}
}

// latest returns the latest moment that a stamp can mean, in a log last written at
// written: the end of its second or minute, and the later reading of 02/03.
func latest(stamp string, written time.Time) (at time.Time, ok bool) {
	consider := func(t time.Time, precision time.Duration) {
		const slack = 2 * time.Second // File times come from a coarser clock.
		if t.Nanosecond() != 0 {
			precision = time.Millisecond
		}
		if end := t.Add(precision - 1); !t.After(written.Add(slack)) && end.After(at) {
			at, ok = end, true
		}
	}
	if n, err := strconv.ParseInt(stamp, 10, 64); err == nil {
		consider(time.Unix(n, 0), time.Second)
		consider(time.UnixMilli(n), time.Millisecond)
		consider(time.UnixMicro(n), time.Millisecond)
	} else if stamp != "" {
		eachParse(stamp, written, consider)
	}
	if !ok || at.After(written) {
		return written, ok
	}
	return at, true
}

func eachParse(stamp string, written time.Time, consider func(time.Time, time.Duration)) {
	stamp = strings.NewReplacer(" UTC", "Z", " GMT+", "+", " GMT-", "-", " GMT", "Z", " Z", "Z", " +", "+", " -", "-", ", ", " ").Replace(stamp)
	clocks := map[string]time.Duration{"15:04:05": time.Second, "3:04:05 PM": time.Second, "15:04": time.Minute, "3:04 PM": time.Minute}
	for _, date := range []string{"2006-01-02T", "2006-01-02 ", "2006/01/02 ", "2-1-2006 ", "1-2-2006 ", "2/1/2006 ", "1/2/2006 ", "2.1.2006 ",
		"Jan 2 ", "Jan 2 2006 ", "2 Jan 2006 ", "Mon Jan 2 2006 ", "Mon 2 Jan 2006 "} {
		for clock, precision := range clocks {
			for _, zone := range []string{"", "Z07:00", "Z0700"} {
				t, err := time.ParseInLocation(date+clock+zone, stamp, time.Local)
				if err != nil {
					continue
				}
				if t.Year() == 0 { // Syslog gives none.
					t = t.AddDate(written.Year(), 0, 0)
					consider(t.AddDate(-1, 0, 0), precision)
				}
				consider(t, precision)
			}
		}
	}
}
