package syntax

import (
	"bytes"
	"context"
	_ "embed"
	"os/exec"
	"regexp"
	"sync"
)

//go:embed compile.cjs
var nodeScript string

func newNode() *interpreter {
	return &interpreter{program: "node", find: exec.LookPath, args: []string{"--experimental-vm-modules", "--no-warnings", "--input-type=commonjs", "-e", nodeScript}}
}

// askNode finds, in a file that esbuild accepts, the early errors that esbuild leaves
// to the runtime: a malformed regular expression, "let {a};".
func askNode(ctx context.Context, node *interpreter, src []byte) (*Problem, error) {
	a, err := node.ask(ctx, bytes.TrimPrefix(src, bom))
	switch {
	case err != nil:
		return nil, ctx.Err() // With no Node that works, esbuild's verdict stands.
	case a.Message == "" || newerThanNode().MatchString(a.Message):
		return nil, nil
	}
	return &a.Problem, nil
}

// newerThanNode matches how Node meets JSX, decorators and syntax younger than itself.
// Since esbuild has accepted the grammar, a complaint about the grammar is one of those.
var newerThanNode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(Unexpected|Invalid or unexpected|Invalid shorthand|Malformed arrow|missing \)|Missing \}|Invalid regular expression flags)` +
		`|Duplicate capture group name$|\(\?[ims-]+:.*Invalid group$|Invalid property name( in character class)?$`)
})
