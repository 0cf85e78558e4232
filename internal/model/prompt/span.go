package prompt

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/loose"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
	"mechanic/internal/text/lazy"
)

// SpanReminder closes a request for a span.
const SpanReminder = " Reply with the code only."

// ForSpan asks for a span to be written back. The code comes first and the task last, with no
// rules and no example: a small model copies those, and obeys what it has read most recently.
func ForSpan(span reply.Span, content []byte, feedback Feedback) Prompt {
	code := span.Text(content)
	text := span.Lead + fence.Code(languageOf(span.Path), code) + span.Task
	if feedback.Diff != "" && feedback.Reason != "" {
		text = fmt.Sprintf("An earlier edit was taken back: %.200s\n%s", feedback.Reason, text)
	}
	if feedback.Hint != "" {
		text += " The developer says: " + strings.TrimSuffix(feedback.Hint, ".") + "."
	}
	v := newView(File{Path: span.Path}, content)
	for i := span.From; i < span.To; i++ {
		v.shown[i] = true
	}
	const spare = 400 // tokens, for a sentence before the code and for what is added to it
	return Prompt{Text: text + SpanReminder, MaxTokens: len(code) + spare, Narrowed: !v.whole(), views: map[string]*view{span.Path: v}}
}

// longestSpan is the most bytes that a small model writes back reliably.
const longestSpan = 2400

// Lines returns the span of the lines that a range of bytes touches, unless they are too long for one.
func Lines(path string, src []byte, start, end int) (reply.Span, bool) {
	from := strings.Count(string(src[:start]), "\n")
	to := from + strings.Count(string(src[start:max(start, end-1)]), "\n") + 1
	size := loose.LineEnd(src, max(start, end-1)) - loose.LineStart(src, start)
	return reply.Span{Path: path, From: from, To: to}, size <= longestSpan && size > 0
}

// Around returns the statements that hold a line, counted from 1, from the smallest
// outwards. Each is balanced, and has more lines than the one before.
func Around(path string, src []byte, line int) (spans []reply.Span) {
	f, start := loose.Parse(path, src), loose.StartOfLine(src, line)
	i := f.TokenAt(start)
	for i < len(f.Tokens) && f.Tokens[i].Kind == lex.Comment {
		i++
	}
	if i == len(f.Tokens) {
		return nil
	}
	for n := range f.At(max(f.Tokens[i].Start, start)).Outward() {
		if n.Parent == nil || n.Parent.Kind != loose.Statements || !loose.StartsLine(src, n.Start) || slices.ContainsFunc(slices.Collect(n.Parent.Outward()), isQuoted) {
			continue
		}
		span, fits := Lines(path, src, n.Start, n.End)
		if last := len(spans) - 1; fits && (last < 0 || span.To-span.From > spans[last].To-spans[last].From) {
			spans = append(spans, span)
		}
	}
	return spans
}

// SpanOf returns the short statement that holds an excerpt's Line, or else that line alone. With
// no Line, it returns the whole excerpt. It reports false if that is too long, or is not in src.
func SpanOf(e Excerpt, src []byte) (reply.Span, bool) {
	const mostLines = 12
	lines := diff.Shown(src)
	span := reply.Span{Path: e.Path, From: max(e.From-1, 0), To: min(e.To, len(lines))}
	if e.Line > 0 {
		span.From, span.To = e.Line-1, min(e.Line, len(lines))
		if around := Around(e.Path, src, e.Line); around != nil && around[0].To-around[0].From <= mostLines && around[0].From < e.Line {
			span = around[0]
		}
	}
	return span, span.From < span.To && len(span.Text(src)) <= longestSpan
}

// DocFirst moves a function's documentation out of its span and puts it first, as prose.
// A small model would otherwise spend most of its reply on copying that.
func DocFirst(span reply.Span, src []byte) reply.Span {
	code := []byte(strings.Join(diff.Shown(src)[span.From:span.To], "\n"))
	start, end, previous := -1, 0, ""
	for t := range lex.All(code, lang.Of(span.Path).Dialect) {
		leads := t.Kind == lex.Comment && previous == ""
		docstring := t.Kind == lex.String && previous == ":" && t.First && start < 0 && strings.HasPrefix(t.In(code), `"""`)
		if (leads || docstring) && len(bytes.TrimSpace(code[t.End:loose.LineEnd(code, t.End-1)])) == 0 {
			if end = t.End; start < 0 {
				start = t.Start
			}
			continue
		} else if start >= 0 {
			break
		}
		previous = t.In(code)
	}
	if start < 0 || end == len(code) {
		return span
	}
	span.DocFrom, span.DocTo = span.From+bytes.Count(code[:start], []byte("\n")), span.From+bytes.Count(code[:end], []byte("\n"))+1
	span.Lead += strings.TrimSpace(commentMarks().ReplaceAllString(string(code[start:end]), "")) + "\n"
	return span
}

var commentMarks = lazy.Regexp(`(?m)^[ \t]*(/\*+|\*/|\*|//|#|""")?[ \t]*|(\*/|""")$`)

// Widest returns the last of some spans that has at most so many lines, or else the first.
func Widest(spans []reply.Span, lines int) reply.Span {
	n := sort.Search(len(spans), func(i int) bool { return spans[i].To-spans[i].From > lines })
	return spans[max(n-1, 0)]
}

func isQuoted(n *loose.Node) bool { return n.Kind == loose.Quoted }
