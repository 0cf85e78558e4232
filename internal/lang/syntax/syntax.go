// Package syntax says whether a file parses, and where it does not. Valid code is
// never a problem: a false alarm sends a model to "repair" what works, so a file
// in a dialect that no parser here understands gets no verdict at all.
package syntax

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"mechanic/internal/lang"
	"mechanic/internal/lang/lex"
	"mechanic/internal/lang/parse"
	"mechanic/internal/text/bom"
	"mechanic/internal/text/lazy"
	"mechanic/internal/text/pathname"
)

// MaxSize is the size in bytes of the largest file that is checked.
const MaxSize = 5 << 20

// Problem is the first thing wrong with a file.
type Problem = parse.Problem

// ErrNotSource is why prose or data has no verdict.
const ErrNotSource = parse.NotSource

// Parse returns nil if src parses, or if nothing here can tell.
func Parse(path string, src []byte) *Problem {
	problem, _ := Verdict(context.Background(), path, src)
	return problem
}

// Verdict returns what is wrong with src, or nil if it parses. The error says why there is
// no verdict. It starts an interpreter for each Python file; a Checker keeps one.
func Verdict(ctx context.Context, path string, src []byte) (*Problem, error) {
	interpreters := parse.NewInterpreters()
	defer interpreters.Close()
	problem, err := parseFile(ctx, interpreters, path, src)
	return refuseDeep(src, problem, err)
}

// refuseDeep turns a NestingError into a problem. A check only skips such a file, but a fix may not write one.
func refuseDeep(src []byte, problem *Problem, err error) (*Problem, error) {
	if deep, ok := errors.AsType[*parse.NestingError](err); ok {
		return parse.ProblemAt(WithLF(bom.Trim(src)), deep.Offset, deep.Error()), nil
	}
	return problem, err
}

// parseFile runs the parser of each language in a file. An error means that there is no verdict.
func parseFile(ctx context.Context, interpreters *parse.Interpreters, path string, src []byte) (*Problem, error) {
	return eachPart(path, src, func(l *lang.Language, code []byte) (*Problem, error) {
		return parseAs(ctx, interpreters, l, path, code)
	})
}

// eachPart returns the first problem in a file's parts, at its place in the whole file.
// Without a problem, the file has a verdict only if every part has one.
func eachPart(path string, src []byte, verdict func(l *lang.Language, code []byte) (*Problem, error)) (_ *Problem, noVerdict error) {
	src = bom.Trim(src)
	l := lang.Detect(path, src)
	if l.Scripts == nil {
		return verdict(l, src)
	}
	src = WithLF(src)
	parts := l.Parts(src)
	if len(parts) == 0 {
		return nil, parse.NoScript
	}
	for _, part := range parts {
		if part.Unclosed {
			return parse.ProblemAt(src, part.Start, "this <script> has no closing tag"), nil
		}
		code := part.In(src)
		problem, err := verdict(part.Language, code)
		if problem != nil {
			return parse.ProblemAt(src, part.Start+problem.Offset(WithLF(code)), problem.Message), nil
		}
		if deep, ok := errors.AsType[*parse.NestingError](err); ok {
			return nil, &parse.NestingError{Offset: part.Start + deep.Offset}
		}
		noVerdict = cmp.Or(noVerdict, err)
	}
	return nil, noVerdict
}

// parseAs runs one language's parser, and exempts what was never meant for it.
func parseAs(ctx context.Context, interpreters *parse.Interpreters, l *lang.Language, path string, src []byte) (*Problem, error) {
	switch {
	case l == lang.None:
		return nil, parse.NotSource
	case l.Parse == nil:
		return nil, parse.NoParser
	}
	inCR := EndsLinesInCR(src)
	if !l.LFOnly {
		src = WithLF(src)
	}
	if err := parse.CheckNesting(src, l.Dialect); err != nil {
		return nil, err
	}
	f := l.File(path, src)
	f.Interpreters = interpreters
	problem, err := l.Parse(ctx, f)
	if problem == nil {
		return nil, err
	}
	why, conflict := parse.Exempt(src, *problem, l.Signs), conflictMarker(src)
	if why == parse.Template && l.IsTemplate {
		why = parse.NotExempt
	}
	switch {
	case why == parse.NotText, why != parse.NotExempt && conflict < 0:
		return nil, why
	case why != parse.NotExempt:
		return parse.ProblemAt(src, conflict, parse.ConflictAlone), nil
	case conflict >= 0:
		return parse.ProblemAt(src, conflict, "unresolved merge conflict"), nil
	}
	if line, _ := parse.LineOf(src, *problem); bytes.Contains(line, []byte("\u00a0")) {
		problem.Message += " (the line has a no-break space)"
	} else if l.Hint != nil {
		problem.Message += l.Hint(src, *problem)
	}
	if inCR {
		problem.Message += " (the file's lines end in CR alone)"
	}
	return problem, nil
}

// Mendable is Parse for code in a language that is repaired by rule. It is nil for a file past the
// nesting limit, which must not reach Strict.
func Mendable(l *lang.Language, path string, src []byte) *Problem {
	problem, _ := parseAs(context.Background(), nil, l, path, bom.Trim(src))
	return problem
}

// Strict is the bare parser's verdict, for a language that is repaired by rule. It exempts no
// template and limits no nesting: a repair must not pass by making a file look like something else.
func Strict(path string, src []byte) *Problem { return StrictAs(lang.Of(path), path, src) }

// StrictAs is Strict for code whose language is not that of the path's extension.
func StrictAs(l *lang.Language, path string, src []byte) *Problem {
	problem, _ := l.Parse(context.Background(), l.File(path, src))
	return problem
}

// HasConflict reports whether src holds the markers of an unresolved merge.
func HasConflict(src []byte) bool {
	return conflictMarker(WithLF(bom.Trim(src))) >= 0
}

func conflictMarker(src []byte) int {
	at := 0
	for line := range bytes.Lines(src) {
		switch string(bytes.TrimRight(line[:min(len(line), 8)], " \r\n")) {
		case "<<<<<<<", ">>>>>>>":
			return at
		}
		at += len(line)
	}
	return -1
}

// EndsLinesInCR reports whether every line of src ends in a carriage return alone.
func EndsLinesInCR(src []byte) bool {
	return bytes.IndexByte(src, '\n') < 0 && bytes.IndexByte(src, '\r') >= 0
}

// WithLF replaces each CR with LF if EndsLinesInCR. Offsets stay the same.
func WithLF(src []byte) []byte {
	if !EndsLinesInCR(src) {
		return src
	}
	return bytes.ReplaceAll(src, []byte("\r"), []byte("\n"))
}

// errFlowProject is parse.FlowTypes for a reason outside the file, so it is not cached.
var errFlowProject = errors.New(parse.FlowTypes.Error())

// isUnmarkedFlow recognises type annotations in a JS file with no @flow comment. Only the
// project can tell them from a mistake: React Native strips types from every file.
func (c *Checker) isUnmarkedFlow(path string, src []byte, p Problem) bool {
	return stopsAtAnnotation(src, p) && c.stripsFlow(path)
}

func stopsAtAnnotation(src []byte, p Problem) bool {
	line, column := parse.LineOf(src, p)
	if !bytes.ContainsAny(line[min(column, len(line)):min(column+1, len(line))], ":?<") && !bytes.Contains(line, []byte("type ")) {
		return false
	}
	depth := 0 // A lost brace also stops the parser at a colon.
	for t := range lex.All(src, lex.JSX) {
		depth += t.Nesting()
	}
	return depth == 0
}

// stripsFlow looks in the folders above a file, within the project.
func (c *Checker) stripsFlow(path string) bool {
	for dir := range pathname.FoldersAbove(path) {
		_, err := os.Stat(filepath.Join(c.root, dir, ".flowconfig"))
		manifest, _ := os.ReadFile(filepath.Join(c.root, dir, "package.json"))
		if err == nil || flowPackage().Match(manifest) {
			return true
		}
	}
	return false
}

var flowPackage = lazy.Regexp(`"flow-bin"|preset-flow"|"react-native"`)
