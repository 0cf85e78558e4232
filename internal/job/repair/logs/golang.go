package logs

import (
	"cmp"
	"strings"

	"mechanic/internal/text/lazy"
)

var (
	goPanic        = lazy.Regexp(`(?:^panic|^fatal error|http2?: panic serving \S+): (.+)`)
	goRuntimeError = lazy.Regexp(`runtime error: [^"\\]+`)
	goGoroutine    = lazy.Regexp(`^goroutine \d+ .*\[.+\]:$`)
)

// parseGo reads a panic, as far as the end of the goroutine that raised it.
func parseGo(lines []line, floor, i int) *trace {
	if !strings.HasPrefix(lines[i].text, "goroutine ") || !goGoroutine().MatchString(lines[i].text) {
		return nil
	}
	head := search(lines, i-1, max(floor-1, i-longestMessage), -1, goPanic().MatchString)
	t := &trace{language: "go", first: head, next: i + 1}
	recovered := head < 0 // A handler may have logged it in words of its own, above debug.Stack().
	if !recovered {
		t.message = "panic: " + goPanic().FindStringSubmatch(lines[head].text)[1]
	} else if t.first = search(lines, i-1, max(floor-1, i-4), -1, func(s string) bool { return s != "" }); t.first < 0 {
		t.first = i
	}
	for ; t.next+1 < len(lines); t.next += 2 {
		place, _, _ := strings.Cut(lines[t.next+1].text, " +0x")
		place, _, _ = strings.Cut(place, " fp=0x")
		file, number, ok := cutNumber(strings.TrimLeft(place, " \t"))
		if !ok || indentOf(place) == 0 {
			break
		}
		call := lines[t.next].text
		function := call[:max(0, strings.LastIndexByte(call, '('))]
		if function == "panic" { // The frames so far were the deferred calls that passed it on.
			t.frames = nil
			if above := lines[t.first].text; recovered {
				t.message = "panic: " + cmp.Or(goRuntimeError().FindString(above), above)
			}
		}
		t.frames = append(t.frames, Frame{File: file, Line: number, Function: function})
	}
	t.messages = []string{t.message}
	if last := len(lines) - 1; t.next <= last && strings.HasSuffix(lines[t.next].text, ")") &&
		(t.next == last || t.next+1 == last && lines[last].partial) {
		t.next = len(lines) // A call whose place has yet to be written.
	}
	return t
}
