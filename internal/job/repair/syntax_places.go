package repair

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"mechanic/internal/lang/loose"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/model/prompt"
	"mechanic/internal/model/reply"
	"mechanic/internal/text/diff"
)

// fault is a file's first syntax error.
type fault struct {
	syntax.Problem
	path     string
	src      []byte
	lastGood []byte
	parse    func(content []byte) *syntax.Problem
	unclosed []loose.Unclosed
}

// places returns where the error is likely to be: at a bracket that is left open above it,
// on its own line, where the file last changed, or on the line before.
func (f fault) places(map[string][]byte) []prompt.Place {
	if syntax.HasConflict(f.src) {
		return nil
	}
	f.unclosed = loose.FindUnclosed(f.path, f.src)
	var spans []reply.Span
	ask := func(start, end, mostLetters int, task string, about ...any) {
		if span, fits := prompt.Lines(f.path, f.src, start, end); fits {
			span.Task, span.Wanted, span.Solved = fmt.Sprintf(task, about...), changesLetters(mostLetters), f.solvedIn(span)
			spans = append(spans, span)
		}
	}
	// A slip changes hardly any letters. Holding a reply to that keeps a model from rewriting what it does not follow.
	const typo, words = 2, 12
	const again = "The line above has a syntax error. Write that one line again, corrected."
	at := min(f.Offset(f.src), len(bytes.TrimRight(f.src, " \t\r\n")))
	for _, u := range f.unclosed[:min(len(f.unclosed), 1)] {
		switch {
		case u.Open >= loose.LineStart(f.src, at): // the error's own line is asked about next
		case u.Block:
			ask(u.End, u.End, 0, "Add a line with only `%c` after the code above.", u.Closer)
			ask(u.End, u.End, 0, "Copy the code above, and then write `%c` on the next line.", u.Closer)
		default:
			ask(u.Open, u.Open, 0, again)
			ask(u.Open, min(u.End, at), 0, "A `%c` is missing in the code above. Add it.", u.Closer)
		}
	}
	ask(at, at, typo, again)
	ask(at, at, typo, "The line above has a syntax error: %s. Write the corrected line.", strings.TrimSuffix(f.Message, "."))
	for _, u := range f.unclosed {
		if loose.LineStart(f.src, u.Open) == loose.LineStart(f.src, at) && !u.Block {
			ask(at, at, 0, "A `%c` is missing in the line above. Add it.", u.Closer)
		}
	}
	above := len(bytes.TrimRight(f.src[:loose.LineStart(f.src, at)], " \t\r\n"))
	if changed := f.lastChange(); changed >= 0 && changed < loose.LineStart(f.src, above) {
		ask(changed, changed, typo, again)
	}
	ask(above, above, typo, again)
	ask(above, at, words, "Fix the syntax error in the code above.")
	return []prompt.Place{{Spans: spans}}
}

// lastChange returns where the last line starts that has changed since the file parsed, and is not below the error; or -1.
func (f fault) lastChange() int {
	for _, h := range slices.Backward((diff.File{Before: f.lastGood, After: f.src}).Hunks()) {
		if f.lastGood != nil && h.Line() <= f.Line {
			return syntax.Problem{Line: h.Line(), Column: 1}.Offset(f.src)
		}
	}
	return -1
}

// changesLetters accepts a change to marks, and to at most so many letters.
func changesLetters(most int) func(removed, added string) bool {
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }), "")
	}
	return func(removed, added string) bool {
		return len(added) <= len(removed)+most+2 && levenshtein.ComputeDistance(letters(removed), letters(added)) <= most
	}
}

// solvedIn accepts an edit of a span after which the file parses, or fails only elsewhere with no more brackets left open.
func (f fault) solvedIn(span reply.Span) func([]byte) bool {
	return func(content []byte) bool {
		now, unclosed := f.parse(content), len(loose.FindUnclosed(f.path, content))
		if now == nil || unclosed > len(f.unclosed) {
			return now == nil
		}
		grown := len(diff.Shown(content)) - len(diff.Shown(f.src))
		// The line after an edit is where a parser finds that the edit was wrong.
		outside := now.Line <= span.From || now.Line > span.To+grown+1
		return outside && (unclosed < len(f.unclosed) || now.Line != f.Line+grown && now.Line != f.Line)
	}
}
