package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/shell"
	"mechanic/internal/tree/gitcopy"
)

// SetupError is why the copy could not be set up, and the way on.
type SetupError struct {
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

func (e *SetupError) Error() string { return e.Cause + "; " + e.Remedy }

// setup has the user's environment and the network, as their own install has.
func (g *Gates) setup(ctx context.Context, p toolchain.Command, live io.Writer) error {
	if p.Line == "" {
		return nil
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return toolchain.Withheld(name)
	})
	// A hook installer must never find a repository above the copy.
	env = append(env, "CI=true", "GIT_CEILING_DIRECTORIES="+filepath.Dir(g.Tree.Top()))
	announce(live, p)
	result, err := shell.Run(ctx, shell.Command{
		Line: p.Line, Dir: filepath.Join(g.Tree.Root(), p.Dir), Env: env, Timeout: g.cfg.Gates.Timeout.Duration, Live: live,
	})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, shell.ErrNotFound):
		return &SetupError{fmt.Sprintf("`%s` cannot run in the copy (%v)", p.Line, err), "install it, or set gates.setup"}
	}
	said := g.masker().Mask(cmp.Or(diagnostic.Headline(result.Output), "no output"))
	failed := &SetupError{fmt.Sprintf("`%s` failed in the copy (%v): %s", p.Line, err, said), "correct gates.setup, or admit what it needs with gates.copy"}
	return gitcopy.MarkOutage(failed, result.Output)
}
