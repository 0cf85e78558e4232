package syntax

import (
	"bytes"
	"context"
	"errors"
	"os/exec"

	sh "mvdan.cc/sh/v3/syntax"
)

func parseShell(ctx context.Context, src []byte) *Problem {
	_, err := sh.NewParser(sh.Variant(sh.LangBash)).Parse(bytes.NewReader(src), "")
	if err == nil || bashAccepts(ctx, src) {
		return nil
	}
	if e, ok := errors.AsType[sh.ParseError](err); ok {
		return problemAtByte(src, int(e.Pos.Line()), int(e.Pos.Col()), e.Text)
	}
	return nil // The parser met a feature of another shell.
}

// bashAccepts gives bash the last word. It reads some things only when it runs them,
// such as arithmetic and array keys, and so allows what a static parser cannot.
func bashAccepts(ctx context.Context, src []byte) bool {
	cmd := exec.CommandContext(ctx, "bash", "--norc", "-n", "-O", "extglob")
	cmd.Env = []string{}
	cmd.Stdin = bytes.NewReader(src)
	complaints, err := cmd.CombinedOutput()
	return err == nil && len(complaints) == 0 // An unclosed here-document is only a warning.
}
