package issue

import (
	"slices"

	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/lazy"
)

var (
	testHeading = lazy.Regexp(`^\s*((\w+\.)?(test|it)\(|(async )?def test|func Test)`)
	tableRow    = lazy.Regexp(`^\s+[\[({].*,.*[\])}],\s*$`)
)

// testPlaces returns short tests, or the ends of tables, that a small model could add a case to.
func (w *work) testPlaces(files map[string][]byte) []prompt.Place {
	const most = 2
	var spans []reply.Span
	for _, e := range w.Plan.Examples {
		what := "row to the end of the table"
		span, found := lastRows(e, files[e.Path])
		if !found {
			what = "case to the end of the test"
			span, found = shortTest(e, files[e.Path])
		}
		if found && len(spans) < most {
			span.Lead, span.Task = w.issueForPrompt(), "Add one more "+what+" above: the call from the issue, with the result that its author expected. Do not fix the bug."
			span.Wanted = func(removed, _ string) bool { return removed == "" }
			spans = append(spans, span)
		}
	}
	return []prompt.Place{{Spans: spans, Guessed: true}}
}

// shortTest returns the test around an excerpt's line, if it is short enough to be written back.
func shortTest(e prompt.Excerpt, src []byte) (reply.Span, bool) {
	for _, span := range prompt.Around(e.Path, src, e.Line) {
		if testHeading().MatchString(span.Text(src)) {
			return span, true
		}
	}
	return reply.Span{}, false
}

// lastRows returns the end of the last table in an excerpt that has a case on each line.
func lastRows(e prompt.Excerpt, src []byte) (reply.Span, bool) {
	const rows = 3
	lines := diff.Shown(src)
	for end := min(e.To, len(lines)); end-rows >= max(e.From-1, 0); end-- {
		if !slices.ContainsFunc(lines[end-rows:end], func(line string) bool { return !tableRow().MatchString(line) }) {
			return reply.Span{Path: e.Path, From: end - rows, To: end}, true
		}
	}
	return reply.Span{}, false
}
