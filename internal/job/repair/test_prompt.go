package repair

import (
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
)

// The first prompt's limits, in bytes: for the code that may be wrong, and for the tests.
const suspectRoom, testRoom = 12000, 3000

// testsBrief shows the failures, the tests, and each place whole.
func testsBrief(t task.Task, data testsToFix, editable []string) prompt.Brief {
	brief := prompt.Brief{Room: suspectRoom + testRoom}
	brief.Task = fmt.Sprintf("This test fails:\n%s\nFix the cause in the code, with the smallest change. Do not treat the test's input as a special case.", t.Detail)
	if data.Culprit != "" {
		brief.Task += " Keep what the developer meant by that change. If it was meant to alter this behaviour, update the test instead."
	}
	show := func(path string, part prompt.Excerpt) {
		i := slices.IndexFunc(brief.Files, func(f prompt.File) bool { return f.Path == path })
		if i < 0 {
			i, brief.Files = len(brief.Files), append(brief.Files, prompt.File{Path: path, ReadOnly: !slices.Contains(editable, path)})
		}
		brief.Files[i].Parts = append(brief.Files[i].Parts, part)
		if part.Line > 0 {
			brief.Files[i].Lines = append(brief.Files[i].Lines, part.Line)
		}
	}
	for _, p := range data.Places {
		show(p.Path, prompt.Excerpt{From: p.From, To: p.To, Line: p.Line})
	}
	for _, test := range data.Tests[:min(len(data.Tests), mostShown)] {
		const around = 25 // lines of a long test
		if test.File != "" && test.Line > 0 {
			show(test.File, prompt.Excerpt{From: max(test.From, test.Line-around), To: min(test.To, test.Line+around/2), Line: test.Line})
		} else if test.File != "" {
			show(test.File, prompt.Excerpt{From: test.From, To: min(test.To, test.From+around)})
		}
	}
	brief.Places = func(files map[string][]byte) []prompt.Place {
		return []prompt.Place{{Spans: suspectSpans(data, editable, files), Guessed: true}}
	}
	return brief
}

// suspectSpans asks a small model to mend each of the likeliest places, or the part of a long one around its likeliest line.
func suspectSpans(data testsToFix, editable []string, files map[string][]byte) (spans []reply.Span) {
	const mostPlaces, mostLines = 3, 30
	for _, p := range data.Places[:min(len(data.Places), mostPlaces)] {
		span, fits := prompt.SpanOf(prompt.Excerpt{Path: p.Path, From: p.From, To: p.To}, files[p.Path])
		if around := prompt.Around(p.Path, files[p.Path], max(p.Line, p.From)); !fits && around != nil {
			span, fits = prompt.Widest(around, mostLines), true
		}
		if fits && slices.Contains(editable, p.Path) && (p.IsFunction || spans == nil) {
			span.Task, span.Sampled = "The code above has a bug: "+data.Symptom+" Fix the bug.", true
			spans = append(spans, prompt.DocFirst(span, files[p.Path]))
		}
	}
	return spans
}

// symptomOf puts a failure in a sentence, with the assertion as the test has it.
func symptomOf(d diagnostic.Diagnostic, test []byte, mask func(string) string) string {
	const longest = 200
	oneLine := func(text string) string { return clip.Words(strings.Join(strings.Fields(mask(text)), " "), longest) }
	subject := "the test `" + oneLine(d.Test) + "`"
	// A line that is not from the trace is only where the test is declared.
	isAssertion := slices.Contains(d.Trace, diagnostic.Frame{File: d.File, Line: d.Line}) && d.Line <= len(diff.Shown(test))
	if span, fits := prompt.SpanOf(prompt.Excerpt{Line: d.Line, Path: d.File}, test); isAssertion && fits {
		subject = "`" + oneLine(span.Text(test)) + "`"
	}
	if d.Expected != d.Got {
		return fmt.Sprintf("%s fails, because it expects `%s` and gets `%s`.", subject, oneLine(d.Expected), oneLine(d.Got))
	}
	return fmt.Sprintf("%s fails with `%s`.", subject, oneLine(d.Message))
}
