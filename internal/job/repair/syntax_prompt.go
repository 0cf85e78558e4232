package repair

import (
	"bytes"
	"context"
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
	"mechanic/internal/text/fence"
	"mechanic/internal/tree/git"
)

// syntaxError is a file's first syntax error.
type syntaxError struct {
	syntax.Problem
	path     string
	src      []byte
	lastGood []byte
	parse    func(content []byte) *syntax.Problem
	unclosed []loose.Unclosed
}

// places returns where the error is likely to be: at a bracket that is left open above it,
// on its own line, where the file last changed, or on the line before.
func (f syntaxError) places(map[string][]byte) []prompt.Place {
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
	// Fixing a typo changes few letters. Limiting a reply to that stops a model from rewriting the code.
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
	return []prompt.Place{{Spans: spans, Guessed: true}}
}

// lastChange returns where the last line starts that has changed since the file parsed, and is not below the error; or -1.
func (f syntaxError) lastChange() int {
	for _, h := range slices.Backward((diff.File{Before: f.lastGood, After: f.src}).Hunks()) {
		if f.lastGood != nil && h.Line() <= f.Line {
			return loose.StartOfLine(f.src, h.Line())
		}
	}
	return -1
}

// changesLetters accepts a change to punctuation, and to at most so many letters.
func changesLetters(most int) func(removed, added string) bool {
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }), "")
	}
	return func(removed, added string) bool {
		return len(added) <= len(removed)+most+2 && levenshtein.ComputeDistance(letters(removed), letters(added)) <= most
	}
}

// solvedIn accepts an edit of a span after which the file parses, or fails only elsewhere with no more brackets left open.
func (f syntaxError) solvedIn(span reply.Span) func([]byte) bool {
	return func(content []byte) bool {
		now, unclosed := f.parse(content), len(loose.FindUnclosed(f.path, content))
		if now == nil || unclosed > len(f.unclosed) {
			return now == nil
		}
		grown := len(diff.Shown(content)) - len(diff.Shown(f.src))
		// An error on the line after an edit suggests that the edit was wrong.
		outside := now.Line <= span.From || now.Line > span.To+grown+1
		return outside && (unclosed < len(f.unclosed) || now.Line != f.Line+grown && now.Line != f.Line)
	}
}

// rebrief describes a file's first syntax error, or returns nil if it has none.
func (j *Syntax) rebrief(path string) func(context.Context, map[string][]byte) *prompt.Brief {
	return func(ctx context.Context, now map[string][]byte) *prompt.Brief {
		problem := j.checker.Parse(ctx, path, now[path])
		if problem == nil {
			return nil
		}
		f := syntaxError{Problem: *problem, path: path, src: now[path], lastGood: j.checker.LastGood(ctx, git.Open(j.Config.Root), path)}
		f.parse = func(content []byte) *syntax.Problem { return j.checker.Parse(ctx, path, content) }
		brief := syntaxBrief(path, f.src, f.lastGood, f.Problem)
		brief.Places = f.places
		return &brief
	}
}

// syntaxBrief shows the code around the error. A parser often reports an error far from its cause, so
// if little has changed since the file last parsed, those lines are shown too.
func syntaxBrief(path string, content, lastGood []byte, at syntax.Problem) prompt.Brief {
	const codeAround, fewChanges = 3500, 6
	file := prompt.File{Path: path, Lines: []int{at.Line}, Column: at.Column}
	text := fmt.Sprintf("%s does not parse. Line %d, column %d: %s\n", path, at.Line, at.Column, at.Message)
	if lines := diff.Shown(content); at.Line >= 1 && at.Line <= len(lines) && len(lines[at.Line-1]) < 200 {
		text += fence.Code("", lines[at.Line-1])
	}
	text += "Fix the syntax with the smallest change that keeps what the code was meant to do. The cause may be above that line, and there may be more than one."
	if hunks := (diff.File{Before: lastGood, After: content}).Hunks(); lastGood != nil && len(hunks) <= fewChanges {
		for _, h := range hunks {
			file.Lines = append(file.Lines, h.Line())
		}
	}
	return prompt.Brief{Task: text, Files: []prompt.File{file}, Room: codeAround, SelfContained: true}
}
