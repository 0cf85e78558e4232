// Package syntax says whether a file parses, and where it does not. Valid code is
// never a problem: a false alarm sends a model to "repair" what works, so a file
// in a dialect that no parser here understands gets no verdict at all.
package syntax

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"mechanic/internal/syntax/lex"
)

// MaxSize is the size in bytes of the largest file that is checked.
const MaxSize = 5 << 20

type language uint8

const (
	unknown language = iota
	javaScript
	typeScript
	tsx
	jsonData
	yamlData
	golang
	shellScript
	python
)

func languageOf(path string) language {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".js", ".jsx", ".mjs", ".cjs":
		return javaScript
	case ".ts", ".mts", ".cts":
		return typeScript
	case ".tsx":
		return tsx
	case ".json", ".jsonc":
		return jsonData
	case ".yaml", ".yml":
		return yamlData
	case ".go":
		return golang
	case ".sh", ".bash":
		return shellScript
	case ".py", ".pyi":
		return python
	}
	return unknown
}

func (l language) isScript() bool { return l == javaScript || l == typeScript || l == tsx }

// allowsCR reports whether a carriage return alone ends a line.
func (l language) allowsCR() bool { return l != golang && l != shellScript }

// Knows reports whether path is in a language that mechanic parses.
func Knows(path string) bool { return languageOf(path) != unknown }

// Dialect says how to split the file at path into tokens, if lex can.
func Dialect(path string) (d lex.Dialect, ok bool) {
	switch languageOf(path) {
	case javaScript, tsx:
		return lex.JSX, true
	case typeScript:
		return lex.TS, true
	case jsonData:
		return lex.JSON, true
	case golang:
		return lex.Go, true
	}
	return 0, false
}

// Parse returns nil if src parses, or if nothing here can tell. It starts an
// interpreter for each Python file; a Checker keeps one.
func Parse(path string, src []byte) *Problem {
	py := newPython()
	defer py.close()
	problem, err := judge(context.Background(), py, path, src)
	return refusal(src, problem, err)
}

// refusal is the verdict on code about to be written, for which passing a limit is a problem.
func refusal(src []byte, problem *Problem, err error) *Problem {
	if deep, ok := errors.AsType[*nestingError](err); ok {
		return problemAt(WithLF(bytes.TrimPrefix(src, bom)), deep.offset, deep.Error())
	}
	return problem
}

// errForeign marks a file that only borrows its extension: a template, Flow, zsh.
var errForeign = errors.New("not plain source code")

// judge returns an error when it has no verdict.
func judge(ctx context.Context, py *interpreter, path string, src []byte) (problem *Problem, err error) {
	lang := languageOf(path)
	if lang == unknown {
		return nil, errForeign
	}
	src = bytes.TrimPrefix(src, bom)
	inCR := EndsLinesInCR(src)
	if lang.allowsCR() {
		src = WithLF(src)
	}
	if err := checkNesting(path, src); err != nil {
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
	if isForeign(lang, src, *problem) {
		return nil, errForeign
	}
	if at := conflictMarker(src); at >= 0 {
		return problemAt(src, at, "unresolved merge conflict"), nil
	}
	if problem.Message += cause(lang, src, *problem); inCR {
		problem.Message += " (the file's lines end in CR alone)"
	}
	return problem, nil
}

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
