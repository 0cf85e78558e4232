// Package parse holds the parser of each language. The table in package lang says which
// file gets which, and package syntax runs them.
package parse

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/bom"
)

// File is source code, with what its language's entry says about reading it.
type File struct {
	Path    string
	Src     []byte
	Dialect lex.Dialect
	Loader  api.Loader
	// Allowed, if set, matches the errors of a script that do not count.
	Allowed func() *regexp.Regexp
	// Interpreters is for the parsers that run Node or Python.
	Interpreters *Interpreters
}

func (f File) allows(message string) bool {
	return f.Allowed != nil && f.Allowed().MatchString(message)
}

// Func returns a file's first problem, or nil if it parses. An error means that it cannot tell.
type Func func(ctx context.Context, f File) (*Problem, error)

// Problem is the first thing wrong with a file. Line and Column count from 1, and
// Column counts characters.
type Problem struct {
	Line, Column int
	Message      string
}

func (p Problem) String() string { return fmt.Sprintf("%d:%d: %s", p.Line, p.Column, p.Message) }

// Offset is the problem's place in src, in bytes. It counts lines by their line feeds: see syntax.WithLF.
func (p Problem) Offset(src []byte) int {
	at := bom.Len(src)
	for line := 1; line < p.Line; line++ {
		i := bytes.IndexByte(src[at:], '\n')
		if i < 0 {
			return len(src)
		}
		at += i + 1
	}
	for column := 1; column < p.Column && at < len(src) && src[at] != '\n'; column++ {
		_, size := utf8.DecodeRune(src[at:])
		at += size
	}
	return at
}

// ProblemAt returns a problem at a byte offset.
func ProblemAt(src []byte, offset int, message string) *Problem {
	before := src[:max(0, min(offset, len(src)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &Problem{bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(line) + 1, message}
}

// LineOf returns the problem's line and its place there in bytes.
func LineOf(src []byte, p Problem) (line []byte, column int) {
	at := p.Offset(src)
	start := bytes.LastIndexByte(src[:at], '\n') + 1
	line, _, _ = bytes.Cut(src[start:], []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), at - start
}

// ConflictAlone is the message for a merge conflict in a file that is otherwise exempt.
const ConflictAlone = "unresolved merge conflict (the rest of this file cannot be checked)"

// Partial reports whether the file would have no verdict once this problem is gone.
func (p Problem) Partial() bool { return p.Message == ConflictAlone }

// tokenText is the tokens of src without its parentheses and commas.
func tokenText(src []byte, dialect lex.Dialect) string {
	var out []byte
	for t := range lex.All(src, dialect) {
		if t.Kind != lex.Comment && !t.Is(src, "(") && !t.Is(src, ")") && !t.Is(src, ",") {
			out = append(append(out, src[t.Start:t.End]...), 0)
		}
	}
	return string(out)
}
