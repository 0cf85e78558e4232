package gate

import (
	"context"
	"fmt"
	"io"

	"mechanic/internal/shell"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
)

// Commit runs the gates on a commit, against the base that it left, until one fails.
// One that cannot run is an error. It holds the copy meanwhile, so the caller must not.
func (g *Gates) Commit(ctx context.Context, base, commit string, live io.Writer) (results []task.Check, err error) {
	if _, err := g.Baseline(ctx, base, live); err != nil {
		return nil, err
	}
	release, err := g.Copy(base, commit).Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	for _, name := range names {
		result := g.check(ctx, base, name, live)
		results = append(results, result)
		if err := CannotRun(ctx, result); err != nil || result.Status == task.Fail {
			return results, err
		}
	}
	return results, nil
}

// CannotRun is an error if any result says nothing about the change: it is broken, or was cancelled.
func CannotRun(ctx context.Context, results ...task.Check) error {
	if broken := task.FirstWith(results, task.Broken); broken != nil && ctx.Err() == nil {
		return fmt.Errorf("the %s gate cannot run: %s", broken.Name, broken.Summary)
	}
	return context.Cause(ctx)
}

// ToKeep masks results for a job's own record, and keeps of their output only what explains a doubt or a failure.
func ToKeep(results []task.Check, masker *secret.Masker) (kept []task.Check) {
	const longest = 2500
	for _, c := range results {
		if c.Status == task.Pass {
			c.Output = ""
		}
		c = c.Masked(masker.Mask)
		c.Output = shell.Digest(c.Output, longest)
		kept = append(kept, c)
	}
	return kept
}
