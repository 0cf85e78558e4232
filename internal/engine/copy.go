package engine

import (
	"context"

	"mechanic/internal/check"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
)

// applyToBranch keeps an approved attempt once it has passed. The job commits what its task has kept.
func (x editing) applyToBranch(ctx context.Context, a *task.Attempt) error {
	if !a.Checked {
		return x.tryInCopy(ctx, x.Branch, a)
	}
	files, err := x.Load(a.Changes)
	if err != nil {
		return err
	}
	return x.keep(a, files)
}

// tryInCopy checks an attempt in a copy, and records the results. It keeps nothing.
func (x editing) tryInCopy(ctx context.Context, in Copy, a *task.Attempt) error {
	files, err := x.Load(a.Changes)
	if err != nil {
		return err
	}
	var kept []diff.File
	if x.Branch != nil { // a copy of the checkout has them already
		if kept, err = x.Load(x.task.Kept()); err != nil {
			return err
		}
	}
	x.Say("waiting for the tree")
	release, err := holdWith(ctx, in, kept)
	if err != nil {
		return err
	}
	defer release()
	if err := x.stillAllowed(files); err != nil {
		return End{task.Stale, err.Error()}.take(ctx, x.Run)
	}
	dir := tree.Dir(in.Root())
	if err = swapAll(dir, files); err == nil {
		err = x.checkAttempt(ctx, dir, a, files)
	}
	if err == nil {
		err = inPlace(dir, files)
	}
	if err != nil || failure(a) != nil || unclear(a) != "" {
		x.notKept(ctx, err)
	}
	return x.save(store.Change{})
}

// Try runs a check on some changes in a copy, for a job that weighs many before it offers any.
func (r *Run) Try(ctx context.Context, in Copy, files []diff.File, c check.Check) (task.Check, error) {
	release, err := holdWith(ctx, in, files)
	if err != nil {
		return task.Check{}, err
	}
	defer release()
	return r.runCheck(ctx, c, tree.Dir(in.Root()), files), context.Cause(ctx)
}

// holdWith waits for a copy, and lays some changes over it.
func holdWith(ctx context.Context, c Copy, files []diff.File) (release func(), err error) {
	if release, err = c.Hold(ctx); err != nil {
		return nil, err
	}
	if err := swapAll(tree.Dir(c.Root()), files); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func swapAll(dir tree.Dir, files []diff.File) error {
	for _, f := range files {
		if err := dir.Swap(f); err != nil {
			return err
		}
	}
	return nil
}
