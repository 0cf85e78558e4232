package logs

import (
	"slices"
	"strconv"
	"strings"

	"mechanic/internal/text/lazy"
)

const pythonHeading = "Traceback (most recent call last):"

var (
	pythonFrame     = lazy.Regexp(`^\s*File "(.+)", line (\d+)(?:, in (.+))?$`)
	pythonException = lazy.Regexp(`^[A-Za-z_][\w.<>]*(?::|$)`)
	// PM2 stops an app with SIGINT, so every restart leaves one of these.
	pythonStop = lazy.Regexp(`^(?:KeyboardInterrupt|SystemExit|[\w.]*CancelledError)\b`)
	pythonBug  = lazy.Regexp(`^(?:Name|UnboundLocal|Attribute|Type|Key|Index)Error\b`)
)

// parsePython reads a chain of tracebacks. The last is the failure; the others add frames and causes.
func parsePython(lines []line, _, i int) *trace {
	text := lines[i].text
	headless := strings.HasPrefix(text, `  File "`) && pythonFrame().MatchString(text) // As a SyntaxError is.
	if !headless && !strings.HasSuffix(text, pythonHeading) || isPythonGroup(text) {
		return nil
	}
	t := &trace{language: "python", first: i, next: i}
	for incidental := false; ; {
		t.readTraceback(lines, incidental)
		link := search(lines, t.next, t.next+10, 1, func(s string) bool { return isPythonLink(s) || strings.HasSuffix(s, pythonHeading) })
		if t.message == "" || link < 0 || !isPythonLink(lines[link].text) {
			break
		}
		incidental, t.next = strings.HasPrefix(lines[link].text, "During"), link+1
	}
	if pythonStop().MatchString(t.message) {
		t.message = ""
	}
	return t
}

func isPythonLink(text string) bool {
	return strings.HasPrefix(text, "During handling of the above exception") || strings.HasPrefix(text, "The above exception was the direct cause")
}

func (t *trace) readTraceback(lines []line, incidental bool) {
	var frames []Frame
	t.message = ""
	for ; t.next < len(lines); t.next++ {
		text := lines[t.next].text
		if m := pythonFrame().FindStringSubmatch(text); m != nil {
			number, _ := strconv.Atoi(m[2])
			frames = append(frames, Frame{File: m[1], Line: number, Function: m[3]})
		} else if text != "" && indentOf(text) == 0 && (frames != nil || !strings.HasSuffix(text, pythonHeading)) {
			break
		}
	}
	if t.next == len(lines) || !pythonException().MatchString(lines[t.next].text) {
		return
	}
	t.message = lines[t.next].text
	t.next++
	if incidental && pythonBug().MatchString(t.message) {
		t.messages = nil // A bug in an except block is a bug, whatever outage led there.
	}
	t.messages = append(t.messages, t.message)
	slices.Reverse(frames)
	t.frames = append(frames, t.frames[:min(len(t.frames), mostFrames)]...)
}

func isPythonGroup(text string) bool {
	return strings.HasSuffix(text, "+ Exception Group "+pythonHeading)
}

// parsePythonGroup reads an ExceptionGroup, as asyncio's TaskGroup raises, as its last member.
func parsePythonGroup(lines []line, _, i int) *trace {
	if !isPythonGroup(lines[i].text) {
		return nil
	}
	var inner []line
	next := i + 1
	for ; next < len(lines); next++ {
		bare := strings.TrimLeft(lines[next].text, " ")
		if text, ok := strings.CutPrefix(bare, "|"); ok {
			inner = append(inner, line{text: strings.TrimPrefix(text, " ")})
		} else if !strings.HasPrefix(bare, "+-") {
			break
		}
	}
	var t trace
	if members := scan(inner, 0, parsePython); len(members) > 0 {
		t = members[len(members)-1]
	}
	t.first, t.next = i, next
	return &t
}
