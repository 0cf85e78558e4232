package logs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"mechanic/internal/text/clip"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/outage"
)

const mostFrames = 20

// collector gathers the failures of one Read.
type collector struct {
	project *project
	latest  map[string]occurrence
	total   int
}

type occurrence struct {
	failure Failure
	trace   trace
	written time.Time
	order   int
}

func (r *collector) count(f Failure, t trace, written time.Time) {
	f.Count = r.latest[f.Signature].failure.Count + 1
	r.total++
	r.latest[f.Signature] = occurrence{f, t, written, r.total}
}

// failures returns the last occurrence of each failure. Only those get an excerpt, since a crash loop leaves thousands.
func (r *collector) failures() (list []Failure) {
	all := slices.SortedFunc(maps.Values(r.latest), func(a, b occurrence) int { return cmp.Compare(a.order, b.order) })
	for _, o := range all {
		o.failure.Trace = excerpt(texts(o.trace.lines))
		o.failure.At, o.failure.Stamped = latest(o.trace.lines[0].stamp, o.written)
		list = append(list, o.failure)
	}
	return list
}

// failureOf locates a trace in the project. It reports false for a line that only resembles a shell's error.
func (p *project) failureOf(t trace) (Failure, bool) {
	f := Failure{Language: t.language, Message: headline(t.message), Hint: hintFor(t)}
	if messages := strings.Join(t.messages, "\n"); !outage.IsCodeBug(t.message) {
		f.Outage = outage.In(messages)
		if f.Outage != "" {
			f.Address = outage.Address(messages)
		}
	}
	for _, frame := range t.frames {
		if frame, ok := p.locate(frame, t); ok && len(f.Frames) < mostFrames && !slices.Contains(f.Frames, frame) {
			f.Frames = append(f.Frames, frame)
		}
	}
	var deepest Frame
	if len(f.Frames) > 0 {
		deepest = f.Frames[0]
	}
	f.File, f.Line, f.Column = deepest.File, deepest.Line, deepest.Column
	what := f.Outage + " " + f.Address
	if f.Outage == "" {
		what = f.Language + " " + plainName(deepest.Function) + " " + withoutValues(f.Message)
	}
	f.Signature = fmt.Sprintf("%016x", xxhash.Sum64String(f.File+"\x00"+what))
	if f.File == "" {
		f.Dependency = outermostDependency(t.frames)
	}
	return f, f.File != "" || f.Outage != "" || f.Hint != "" || t.language != "shell" || shellScript().MatchString(t.lines[0].text)
}

// headline is a message's first line or, when that is only the error's name, its first two.
func headline(message string) string {
	first, rest, _ := strings.Cut(message, "\n")
	if strings.HasSuffix(first, ":") {
		second, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
		first += " " + second
	}
	return clip.Words(strings.TrimSpace(first), 500)
}

// plainName drops what depends on the caller: "Timeout.tick [as _onTimeout]" is "tick".
func plainName(function string) string {
	function, _, _ = strings.Cut(function, " [as ")
	return function[strings.LastIndexByte(function, '.')+1:]
}

var (
	// In these messages the quoted text is the code's own name for something, not data.
	namesCode = lazy.Regexp(`\((?:reading|setting) '|not defined|not a function|attribute|[Mm]odule|package|export|import name`)
	data      = lazy.Regexp(`"(?s:.*)"|'[^']*'|\S*[/@]\S*|\b` + calendarWord + `\b|[\w-]*\d[\w.:-]*`)
	numbers   = lazy.Regexp(`\b\d[\w.:-]*`)
)

// withoutValues is a message without the values that differ from one occurrence to the next.
func withoutValues(message string) string {
	if namesCode().MatchString(message) {
		return numbers().ReplaceAllString(message, "#")
	}
	return data().ReplaceAllString(message, "#")
}

// excerpt keeps both ends of a long trace: Node's point is at the top, and Python's at the bottom.
func excerpt(lines []string) string {
	const eachEnd, widest, longest = 30, 500, 4 << 10
	take := func(lines []string) (kept []string) {
		for size := 0; len(kept) < min(len(lines), eachEnd) && size < longest; size += len(kept[len(kept)-1]) {
			kept = append(kept, clip.Words(lines[len(kept)], widest))
		}
		return kept
	}
	head := take(lines)
	rest := lines[len(head):]
	slices.Reverse(rest)
	tail := take(rest)
	if len(tail) < len(rest) {
		tail = append(tail, fmt.Sprintf("… %d lines left out", len(rest)-len(tail)))
	}
	slices.Reverse(tail)
	return strings.TrimRight(strings.Join(append(head, tail...), "\n"), "\n")
}
