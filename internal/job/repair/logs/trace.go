package logs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// trace is a failure as parsed from the log, before its files are looked up on disk.
type trace struct {
	language string
	message  string   // Empty for a trace that is unfinished, or is no failure.
	frames   []Frame  // Deepest first, with paths as they were printed.
	messages []string // Its messages and causes, but not the code it quotes.
	closed   bool     // Nothing more can belong to it.
	first    int
	next     int // The line after it.

	lines      []line
	start, end int64
	open       bool // Its writer has logged nothing since, and it may go on.
}

// parser reads a trace if lines[i] is recognisably part of one, and else returns nil. The trace may start as early as lines[floor].
type parser func(lines []line, floor, i int) *trace

// findTraces returns the traces of every writer, in the order in which they end.
func findTraces(lines []line) (traces []trace) {
	for _, own := range byWriter(lines) {
		found := findOwnTraces(own)
		if n := len(found); n > 0 && lines[len(lines)-1].end-found[n-1].end >= overlap { // Others have long had the log to themselves.
			found[n-1].open = false
		}
		traces = append(traces, found...)
	}
	slices.SortStableFunc(traces, func(a, b trace) int { return cmp.Compare(a.end, b.end) })
	return traces
}

// findOwnTraces looks for short errors only between the longer traces, whose messages they resemble.
func findOwnTraces(lines []line) []trace {
	var traces []trace
	floor := 0
	short := []parser{parseCompilerErrors, parseNextBuildError, parseShell, parseLoneLine}
	for _, t := range scan(lines, 0, parseNode, parseThrownValue, parsePython, parsePythonGroup, parseGo) {
		traces = append(append(traces, scan(lines[:t.first], floor, short...)...), t)
		floor = t.next
	}
	traces = append(traces, scan(lines, floor, short...)...)
	if len(traces) > 0 {
		last := &traces[len(traces)-1]
		last.open = lines[last.next-1].partial ||
			!last.closed && !slices.ContainsFunc(lines[last.next:], func(l line) bool { return l.text != "" && !l.partial })
	}
	return traces
}

func scan(lines []line, floor int, parsers ...parser) (traces []trace) {
	for i := floor; i < len(lines); i++ {
		for _, parse := range parsers {
			if t := parse(lines, floor, i); t != nil {
				t.lines, t.start, t.end = lines[t.first:t.next], lines[t.first].start, lines[t.next-1].end
				traces = append(traces, *t)
				floor, i = t.next, t.next-1
				break
			}
		}
	}
	return traces
}

// search returns the first line from start towards stop, which is left out, that matches; or -1.
func search(lines []line, start, stop, step int, matches func(string) bool) int {
	for i := start; i >= 0 && i < len(lines) && (stop-i)*step > 0; i += step {
		if matches(lines[i].text) {
			return i
		}
	}
	return -1
}

func texts(lines []line) []string {
	all := make([]string, len(lines))
	for i, l := range lines {
		all[i] = l.text
	}
	return all
}

// cutNumber takes ":12" off the end of a location.
func cutNumber(s string) (rest string, n int, ok bool) {
	i := strings.LastIndexByte(s, ':')
	if i < 0 || i+1 == len(s) || !isDigit(s[i+1]) {
		return s, 0, false
	}
	n, err := strconv.Atoi(s[i+1:])
	return s[:i], n, err == nil
}
