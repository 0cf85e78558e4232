package parse

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"runtime"

	sh "mvdan.cc/sh/v3/syntax"

	"mechanic/internal/lang/lex"
)

// Shell parses a script as bash would.
func Shell(ctx context.Context, f File) (*Problem, error) {
	src := f.Src
	if at := deepShell(src); at >= 0 {
		return nil, &NestingError{at}
	}
	in := &shallowReader{rest: src}
	_, err := sh.NewParser(sh.Variant(sh.LangBash)).Parse(in, "")
	if in.stopped {
		return nil, &NestingError{len(src) - len(in.rest)}
	}
	// The parser above reads a CRLF as a line ending. To bash, "fi\r" is no keyword.
	crlf := bytes.Index(src, []byte("\r\n"))
	if err == nil && crlf < 0 || bashAccepts(ctx, src) {
		return nil, nil
	}
	if crlf >= 0 {
		return ProblemAt(src, crlf, endsInCRLF), nil
	}
	if e, ok := errors.AsType[sh.ParseError](err); ok {
		return ProblemAt(src, int(e.Pos.Offset()), e.Text), nil
	}
	return nil, OtherDialect // The parser met a feature of another shell.
}

const endsInCRLF = "bash cannot read lines that end in CRLF"

// NeedsLF reports whether the fix is to change the file's line endings, which no edit does.
func (p Problem) NeedsLF() bool { return p.Message == endsInCRLF }

// A shallowReader ends the script early once the parser that reads it has recursed too
// far. Shell has more ways to nest than can be counted without parsing it.
type shallowReader struct {
	rest    []byte
	stopped bool
}

func (r *shallowReader) Read(p []byte) (int, error) {
	const maxFrames = 40 * MaxNesting // A level of arithmetic takes about twenty.
	r.stopped = r.stopped || runtime.Callers(maxFrames, make([]uintptr, 1)) > 0
	if r.stopped || len(r.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// bashAccepts asks bash itself. It reads some things only when it runs them,
// such as arithmetic and array keys, and so allows what a static parser cannot.
func bashAccepts(ctx context.Context, src []byte) bool {
	cmd := exec.CommandContext(ctx, "bash", "--norc", "-n", "-O", "extglob")
	cmd.Env = []string{}
	cmd.Stdin = bytes.NewReader(src)
	complaints, err := cmd.CombinedOutput()
	return err == nil && len(complaints) == 0 // An unclosed here-document is only a warning.
}

// deepShell returns the offset at which src nests too deeply, or -1. It counts roughly, by words and brackets.
func deepShell(src []byte) int {
	depth, word := 0, 0
	for i, c := range src {
		if lex.IsWordByte(c) {
			continue
		}
		switch string(src[word:i]) {
		case "then", "do", "case":
			depth++
		case "fi", "elif", "done", "esac":
			depth--
		}
		switch c {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		word, depth = i+1, max(depth, 0)
		if depth > MaxNesting {
			return i
		}
	}
	return -1
}
