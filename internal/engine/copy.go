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
		return x.inTree(ctx, a, x.tryOnBranch)
	}
	files, err := x.Load(a.Changes)
	if err != nil {
		return err
	}
	return x.keep(a, files)
}

// tryOnBranch checks an attempt in the branch's copy, and records the results. It keeps nothing.
func (x editing) tryOnBranch(ctx context.Context, a *task.Attempt, files []diff.File) error {
	dir := x.dir()
	err := dir.SwapAll(files)
	if err == nil {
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
func (r *Run) Try(ctx context.Context, in check.Copy, files []diff.File, c check.Check) (task.Check, error) {
	release, err := check.HoldWith(ctx, in, files)
	if err != nil {
		return task.Check{}, err
	}
	defer release()
	return r.runCheck(ctx, c, check.Target{Dir: tree.Dir(in.Root()), Files: files}), context.Cause(ctx)
}
