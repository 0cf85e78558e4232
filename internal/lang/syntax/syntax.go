// Package syntax says whether a file parses, and where it does not. Valid code is
// never a problem: a false alarm sends a model to "repair" what works, so a file
// in a dialect that no parser here understands gets no verdict at all.
package syntax

import (
	"bytes"
	"context"
	"errors"
)

// MaxSize is the size in bytes of the largest file that is checked.
const MaxSize = 5 << 20

// Parse returns nil if src parses, or if nothing here can tell.
func Parse(path string, src []byte) *Problem {
	problem, _ := Verdict(context.Background(), path, src)
	return problem
}

// Verdict returns what is wrong with src, or nil if it parses. The error says why there is
// no verdict. It starts an interpreter for each Python file; a Checker keeps one.
func Verdict(ctx context.Context, path string, src []byte) (*Problem, error) {
	py := newPython()
	defer py.close()
	problem, err := judge(ctx, py, path, src)
	return refusal(src, problem, err)
}

// refusal is the verdict on code about to be written, for which passing a limit is a problem.
func refusal(src []byte, problem *Problem, err error) (*Problem, error) {
	if deep, ok := errors.AsType[*nestingError](err); ok {
		return problemAt(WithLF(bytes.TrimPrefix(src, bom)), deep.offset, deep.Error()), nil
	}
	return problem, err
}

// judge returns an error when it has no verdict.
func judge(ctx context.Context, py *interpreter, path string, src []byte) (problem *Problem, err error) {
	src = bytes.TrimPrefix(src, bom)
	lang := languageIn(path, src)
	switch lang {
	case unknown:
		return nil, notSource
	case unparsed:
		return nil, noParser
	}
	inCR := EndsLinesInCR(src)
	if lang.allowsCR() {
		src = WithLF(src)
	}
	if err := checkNesting(lang, src); err != nil {
		return nil, err
	}
	switch lang {
	case yamlData:
		problem, err = parseYAML(src)
	case shellScript:
		problem, err = parseShell(ctx, src)
	case python:
		problem, err = parsePython(ctx, py, src)
	default:
		problem = Strict(path, src)
	}
	if problem == nil {
		return nil, err
	}
	why, conflict := foreign(lang, src, *problem), conflictMarker(src)
	switch {
	case why == notText, why != notExempt && conflict < 0:
		return nil, why
	case why != notExempt:
		return problemAt(src, conflict, conflictAlone), nil
	case conflict >= 0:
		return problemAt(src, conflict, "unresolved merge conflict"), nil
	}
	if problem.Message += cause(lang, src, *problem); inCR {
		problem.Message += " (the file's lines end in CR alone)"
	}
	return problem, nil
}

const conflictAlone = "unresolved merge conflict (the rest of this file cannot be checked)"

// Partial reports whether the file would have no verdict once this problem is gone.
func (p Problem) Partial() bool { return p.Message == conflictAlone }

// Slip is Parse for a file that has a Dialect, but nil for one past the nesting limit,
// which is no slip and must not reach Strict.
func Slip(path string, src []byte) *Problem {
	problem, _ := judge(context.Background(), nil, path, src)
	return problem
}

// Strict is the bare parser's verdict on a file that has a Dialect, with no allowance
// for templates or Flow and no limit on nesting. It is for trying out repairs, which
// must not pass by making a file look like something else.
func Strict(path string, src []byte) *Problem {
	src = bytes.TrimPrefix(src, bom)
	switch languageOf(path) {
	case jsonData:
		return parseJSON(path, src)
	case golang:
		return parseGo(src)
	}
	return parseScript(path, src)
}

// HasConflict reports whether src holds the markers of an unresolved merge.
func HasConflict(src []byte) bool { return conflictMarker(WithLF(bytes.TrimPrefix(src, bom))) >= 0 }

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
