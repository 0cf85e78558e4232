package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
	"mechanic/internal/tree/live"
)

// checkAttempt runs the step's checks in order on an edit that is in dir, until one fails.
func (x editing) checkAttempt(ctx context.Context, dir tree.Dir, a *task.Attempt, files []diff.File) error {
	a.Checks, a.Checked = x.plan(files), false
	results := a.Checks[len(a.Checks)-len(x.Checks):]
	generators := len(x.generators())
	firstProducer := slices.IndexFunc(x.Checks, isProducer)
	for i, c := range x.Checks {
		if a.Unverified && !c.Produces {
			results[i].Status, results[i].Summary = task.Skip, "kept without it"
			continue
		}
		if (i == firstProducer || i == 0 && generators > 0) && dir == x.e.Live.Dir {
			if err := x.beginProducing(ctx, files); err != nil {
				return err
			}
		}
		x.e.Board.Put([]task.Task{x.task}) // the results so far; they are stored with the verdict
		result := x.runCheck(ctx, c, check.Target{Dir: dir, Files: files})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if c.OnlyNew {
			result = x.allowOld(result, a)
		}
		results[i] = result
		if failure(a) != nil {
			x.locate(ctx, result, files)
			break
		}
		if i == generators-1 && dir == x.e.Live.Dir {
			if err := x.endGenerating(); err != nil {
				return err
			}
		}
	}
	a.Checked = true
	return nil
}

// runCheck shows a check's output as it runs, and returns its result masked.
func (r *Run) runCheck(ctx context.Context, c check.Check, in check.Target) task.Check {
	r.Say(c.Name)
	defer r.feed.stop()
	started := time.Now()
	in.Live = r.feed
	result := c.Run(ctx, in)
	result.Name, result.Command, result.Took = c.Name, cmp.Or(result.Command, c.Command), time.Since(started)
	return result.Masked(r.e.Masker.Mask)
}

// inPlace makes sure that the checks judged the edit, and not something saved over it.
func inPlace(dir tree.Dir, files []diff.File) error {
	for _, f := range files {
		if now, err := dir.Read(f.Path); err != nil {
			return err
		} else if !f.InPlace(now) {
			return fmt.Errorf("the edit was overwritten while it was being checked: %w", &tree.StaleError{Path: f.Path})
		}
	}
	return nil
}

func failure(a *task.Attempt) *task.Check { return task.FirstWith(a.Checks, task.Fail, task.Broken) }

// unclear says what the checks could not tell, or returns "".
func unclear(a *task.Attempt) string {
	if c := task.FirstWith(a.Checks, task.Unclear); c != nil {
		return c.Name + ": " + c.Summary
	}
	return ""
}

// isStale reports whether an error says that the tree is no longer the one that a diff was made for.
func isStale(err error) bool {
	_, saved := errors.AsType[*tree.StaleError](err)
	_, switched := errors.AsType[*live.SwitchedError](err)
	return saved || switched
}
