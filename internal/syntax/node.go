package syntax

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"regexp"
	"strings"
	"sync"

	"mechanic/internal/syntax/lex"
)

//go:embed compile.cjs
var nodeScript string

func newNode() *interpreter {
	return &interpreter{program: "node", args: []string{"--experimental-vm-modules", "--no-warnings", "--input-type=commonjs", "-e", nodeScript}}
}

// askNode finds, in a file that esbuild accepts, the early errors that esbuild leaves
// to the runtime: a malformed regular expression, "let {a};".
func askNode(ctx context.Context, node *interpreter, src []byte) (*Problem, error) {
	a, err := node.ask(ctx, bytes.TrimPrefix(src, bom))
	switch {
	case errors.Is(err, errNotInstalled):
		return nil, nil
	case err != nil:
		return nil, err
	case a.Message == "" || newerThanNode().MatchString(a.Message):
		return nil, nil
	}
	return &a.Problem, nil
}

// newerThanNode matches how Node meets JSX, decorators and syntax younger than itself.
// Since esbuild has accepted the grammar, a complaint about the grammar is one of those.
var newerThanNode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(Unexpected|Invalid or unexpected|missing \)|Missing \}|Invalid regular expression flags)` +
		`|Duplicate capture group name$|\(\?[ims-]+:.*Invalid group$|Invalid property name( in character class)?$`)
})

// isDoubtful spots the signs of those early errors in a few microseconds, so that the
// first check of a large tree can ask Node about these files and spare it the rest.
func isDoubtful(src []byte) bool {
	var last lex.Token
	pattern := 0 // depth inside a declaration's destructuring pattern
	closed := false
	for t := range lex.All(src, lex.JSX) {
		switch {
		case t.Kind == lex.Comment:
			continue
		case closed && !t.Is(src, "=") && !t.Is(src, "of") && !t.Is(src, "in"):
			return true
		case t.Kind == lex.Regexp && isOddRegexp(src[t.Start+1:t.End]):
			return true
		case t.Kind == lex.Open && (pattern > 0 || last.Is(src, "const") || last.Is(src, "let") || last.Is(src, "var")):
			pattern++
		}
		closed = t.Kind == lex.Close && pattern == 1
		if t.Kind == lex.Close && pattern > 0 {
			pattern--
		}
		last = t
	}
	return closed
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
