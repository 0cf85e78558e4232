package logs

import (
	"slices"
	"strings"

	"mechanic/internal/text/lazy"
	"mechanic/internal/text/outage"
)

const longestMessage = 40 // lines

var (
	nodeError = lazy.Regexp(`[\w$]*(?:Error|Exception|Rejection)\b(?: \[\w+\])?(?::|$)|(?:Internal server|Pre-transform) error:`)
	// An error may be called anything, as AWS's NoSuchKey is. Just above the frames, such a name is taken for one.
	nodeOwnName = lazy.Regexp(`^[A-Z][a-z]+[A-Z]\w*(?: \[\w+\])?: `)
	nodeNotice  = lazy.Regexp(`^Trace\b|Warning: `)
	// An ES module that fails to load has no frame of its own.
	nodeFailedModule = lazy.Regexp(`(?:imported from (/.+)|^SyntaxError: (/.+\.json): .*)$`)
)

// parseNode starts from the first frame, since an error's message can be any text at all.
func parseNode(lines []line, floor, i int) *trace {
	if _, ok := nodeFrame(lines[i].text); !ok || i == floor {
		return nil
	}
	head := i - 1
	notice := nodeNotice().MatchString(lines[head].text) && !nodeError().MatchString(lines[head].text)
	if found := search(lines, head, max(floor-1, i-longestMessage), -1, nodeError().MatchString); found >= 0 && !notice && !nodeOwnName().MatchString(lines[head].text) {
		head = found
	}
	t := &trace{language: "node", first: head, messages: texts(lines[head:i])}
	if place := nodeError().FindStringIndex(t.messages[0]); place != nil {
		t.messages[0] = t.messages[0][place[0]:]
	}
	if !notice {
		t.message = strings.TrimSpace(strings.Join(t.messages, "\n"))
	}
	t.readNodeBody(lines, i, indentOf(lines[head].text))
	if m := nodeFailedModule().FindStringSubmatch(t.messages[0]); m != nil {
		t.frames = slices.Insert(t.frames, 0, Frame{File: m[1] + m[2]})
	}
	t.frames = append(bundlerSites(texts(lines[head+1:i])), t.frames...)
	if at, site := throwSite(lines, max(floor, head-5), head); at >= 0 {
		t.first = at
		if strings.HasPrefix(t.message, "SyntaxError") { // The frames show only the loader and its caller.
			t.frames = slices.Insert(t.frames, 0, site)
		} else {
			t.frames = append(t.frames, site)
		}
	}
	if end := search(lines, t.next, t.next+2, 1, isNodeVersionLine); end >= 0 {
		t.next, t.closed = end+1, true
	}
	return t
}

// readNodeBody takes the frames, and the properties and causes that follow them.
func (t *trace) readNodeBody(lines []line, i, indent int) {
	inBraces := false
	for t.next = i; t.next < len(lines); t.next++ {
		text := lines[t.next].text
		bare := strings.TrimLeft(text, " \t")
		if frame, ok := nodeFrame(text); ok {
			t.frames = append(t.frames, frame)
			if frame.Function == outage.NodeConnect {
				t.messages = append(t.messages, outage.NodeConnect)
			}
			inBraces = inBraces || strings.HasSuffix(text, "{")
			continue
		}
		switch {
		case inBraces && strings.HasPrefix(bare, "}") && indentOf(text) <= indent:
			inBraces = false
		case strings.HasPrefix(bare, "Emitted 'error' event"): // The frames of the emit follow.
		case inBraces && indentOf(text) > indent, strings.HasPrefix(bare, "... "), strings.HasPrefix(bare, "[... "),
			strings.HasPrefix(bare, "caused by: "), strings.HasPrefix(bare, "Caused by: "):
			t.messages = append(t.messages, bare)
		default:
			return
		}
	}
}

// parseThrownValue reads a crash by `throw "text"`, which has a place but no frames.
func parseThrownValue(lines []line, floor, i int) *trace {
	if !isNodeVersionLine(lines[i].text) {
		return nil
	}
	at, site := throwSite(lines, max(floor, i-longestMessage), i)
	if at < 0 || at+3 >= i {
		return nil
	}
	messages := slices.DeleteFunc(texts(lines[at+3:i]), func(s string) bool { return s == "" || strings.HasPrefix(s, "(Use `") })
	message := "Uncaught " + strings.Join(messages, "\n")
	return &trace{language: "node", message: message, frames: []Frame{site}, messages: messages, first: at, next: i + 1, closed: true}
}

func isNodeVersionLine(text string) bool { return strings.HasPrefix(text, "Node.js v") }

// throwSite finds the "file:line", quoted code and caret that Node prints before it dies.
func throwSite(lines []line, floor, head int) (at int, site Frame) {
	for at = head - 3; at >= floor; at-- {
		file, number, ok := cutNumber(lines[at].text)
		caret := lines[at+2].text
		if ok && strings.Contains(file, "/") && strings.Trim(caret, " \t^…") == "" { // At the end of a file there is no caret.
			return at, Frame{File: file, Line: number, Column: strings.IndexByte(caret, '^') + 1}
		}
	}
	return -1, Frame{}
}

// nodeFrame reads "at name (place)" or "at place". A native frame has no File.
func nodeFrame(text string) (f Frame, ok bool) {
	place, ok := strings.CutPrefix(strings.TrimLeft(text, " \t"), "at ")
	if !ok {
		return f, false
	}
	place = strings.TrimPrefix(strings.TrimRight(place, " {,"), "async ")
	named := false
	if inner, closed := strings.CutSuffix(place, ")"); closed {
		f.Function, place, named = strings.Cut(inner, " (")
	}
	place, column, hasColumn := cutNumber(place)
	if file, number, ok := cutNumber(place); ok && hasColumn {
		f.File, f.Line, f.Column = file, number, column
	}
	return f, f.File != "" || named && indentOf(text) > 0 || place == "<anonymous>"
}
