package parse

import (
	"bytes"
	"context"
	_ "embed"
	"slices"
	"strings"

	"mechanic/internal/lang/lex"
	"mechanic/internal/text/lazy"
)

//go:embed compile.cjs
var nodeScript string

// Node finds, in a file that esbuild accepts, the early errors that esbuild leaves
// to the runtime: a malformed regular expression, "let {a};".
func Node(ctx context.Context, f File) (*Problem, error) {
	a, err := f.Interpreters.node.ask(ctx, f.Src)
	switch {
	case err != nil:
		return nil, ctx.Err() // With no Node that works, esbuild's verdict stands.
	case a.Message == "" || f.allows(a.Message) || newerThanNode().MatchString(a.Message):
		return nil, nil
	}
	return &a.Problem, nil
}

// newerThanNode matches Node's errors for JSX, decorators and syntax newer than itself.
// Since esbuild has accepted the grammar, a complaint about the grammar is one of those.
var newerThanNode = lazy.Regexp(`^(Unexpected|Invalid or unexpected|Invalid shorthand|Malformed arrow|missing \)|Missing \}|Invalid regular expression flags)` +
	`|Duplicate capture group name$|\(\?[ims-]+:.*Invalid group$|Invalid property name( in character class)?$`)

// NeedsNode looks, in a few microseconds, for signs of the errors that only Node finds.
// The first check of a large tree asks Node about these files alone.
func NeedsNode(src []byte) bool {
	at, patternEnd := 0, 0
	for line := range bytes.Lines(src) {
		start := at
		at += len(line)
		text := bytes.TrimSpace(line)
		if len(text) == 0 || text[0] == '*' || bytes.HasPrefix(text, []byte("//")) {
			continue
		}
		if bytes.IndexByte(text, '/') >= 0 && hasOddRegexp(text) {
			return true
		}
		if start >= patternEnd && declaresDestructuring(text) {
			end, valued := readDestructuring(src[start:])
			patternEnd = start + end
			if !valued {
				return true
			}
		}
	}
	return false
}

func declaresDestructuring(text []byte) bool {
	keyword, rest, _ := bytes.Cut(text[:min(len(text), len("const {"))], []byte(" "))
	return len(rest) > 0 && (rest[0] == '{' || rest[0] == '[') && slices.Contains([]string{"const", "let", "var"}, string(keyword))
}

// readDestructuring finds the end of the first bracketed part of src, and whether "=" follows.
func readDestructuring(src []byte) (end int, valued bool) {
	depth, closed := 0, false
	for t := range lex.All(src, lex.JSX) {
		if closed && t.Kind != lex.Comment {
			return t.End, t.Is(src, "=")
		}
		depth += t.Nesting()
		closed = closed || t.Kind == lex.Close && depth == 0
	}
	return len(src), false
}

func hasOddRegexp(text []byte) bool {
	for t := range lex.All(text, lex.JSX) {
		if t.Kind == lex.Regexp && isOddRegexp(text[t.Start+1:t.End]) {
			return true
		}
	}
	return false
}

// isOddRegexp looks for unbalanced groups, nothing to repeat and ranges out of order.
func isOddRegexp(body []byte) bool {
	depth, inClass, last := 0, false, byte('(')
	for i := 0; i < len(body) && depth >= 0; i++ {
		c := body[i]
		switch {
		case c == '\\':
			i++
		case inClass:
			inClass = c != ']'
			if c == '-' && i+1 < len(body) && lex.IsWordByte(last) && lex.IsWordByte(body[i+1]) && last > body[i+1] {
				return true
			}
		case c == '[':
			inClass = true
		case c == '(':
			depth++
		case c == ')':
			depth--
		case (c == '*' || c == '+') && strings.IndexByte("(|*+?^$", last) >= 0:
			return true
		}
		last = c
	}
	return depth != 0
}
