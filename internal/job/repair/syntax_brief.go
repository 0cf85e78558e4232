package repair

import (
	"context"
	"fmt"

	"mechanic/internal/lang/syntax"
	"mechanic/internal/model/prompt"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
)

// rebrief describes a file's first syntax error, or returns nil if it has none.
func (j *Syntax) rebrief(path string) func(context.Context, map[string][]byte) *prompt.Brief {
	return func(ctx context.Context, now map[string][]byte) *prompt.Brief {
		problem := j.checker.Parse(ctx, path, now[path])
		if problem == nil {
			return nil
		}
		f := fault{Problem: *problem, path: path, src: now[path], lastGood: j.checker.LastGood(ctx, path)}
		f.parse = func(content []byte) *syntax.Problem { return j.checker.Parse(ctx, path, content) }
		brief := syntaxBrief(path, f.src, f.lastGood, f.Problem)
		brief.Places = f.places
		return &brief
	}
}

// syntaxBrief shows the code around the error. A parser names only the first, and often far
// from its cause, so it also shows what has changed since the file last parsed, if that is little.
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
	return prompt.Brief{Task: text, Files: []prompt.File{file}, Room: codeAround}
}
