package check

import (
	"context"

	"mechanic/internal/shell"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// Copy is a tree that can be thrown away, so writes to it need no journal.
type Copy interface {
	// Root has its links resolved.
	Root() string
	// Hold waits for the tree, and takes out whatever was written to it.
	Hold(ctx context.Context) (release func(), err error)
}

// Sandbox is a copy of the working tree in which code that nobody has read may be run.
type Sandbox interface {
	Copy
	Run(context.Context, shell.Command) (shell.Result, error)
	// Unusable says why nothing may be run there, or returns nil.
	Unusable() error
}

// HoldWith waits for a copy, and lays some changes over it.
func HoldWith(ctx context.Context, c Copy, files []diff.File) (release func(), err error) {
	if release, err = c.Hold(ctx); err != nil {
		return nil, err
	}
	if err := tree.Dir(c.Root()).SwapAll(files); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
