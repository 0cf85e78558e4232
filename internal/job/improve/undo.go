package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

// undoTrailer ends the message of a commit that reverts a task's.
const undoTrailer = "Mechanic-Undo: %d %s"

// undo takes a suggestion off its branch with a commit that reverts it, which is gated and pushed as any other is.
// If that cannot be done, the task stays applied.
func (c child) undo(ctx context.Context, e *engine.Run) (engine.Result, error) {
	var committed delivery
	err := resultOf(c.task, stepCommit, &committed)
	if c.Branch = committed.Branch; err == nil {
		err = c.revert(ctx)
	}
	var note string
	if err == nil {
		note, err = c.publishRevert(ctx, e)
	}
	switch {
	case ctx.Err() != nil:
		return engine.Result{}, context.Cause(ctx)
	case err != nil:
		return engine.Result{}, engine.End{State: task.Applied, Reason: err.Error()}
	}
	return engine.Result{}, engine.End{State: task.Undone, Reason: note}
}

func (c child) undid(commit gitcopy.Logged) bool {
	return strings.HasSuffix(commit.Message, "\n"+fmt.Sprintf(undoTrailer, c.task.ID, c.ID))
}

// log lists the commits that the task's branch has beyond the project's own line.
func (c child) log(ctx context.Context) (commits []gitcopy.Logged, head string, err error) {
	at, err := c.locate(ctx, c.Branch)
	if err == nil {
		commits, err = c.Gates.Tree.Log(ctx, at.base, at.head())
	}
	return commits, at.head(), err
}

func (c child) revert(ctx context.Context) error {
	if err := c.branching.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.branching.Release(1)
	log, head, err := c.log(ctx)
	own := slices.IndexFunc(log, c.made)
	switch {
	case err != nil:
		return err
	case own < 0:
		return fmt.Errorf("%s no longer has its commit; if it has been merged, revert it there", c.Branch)
	case slices.ContainsFunc(log, c.undid): // an earlier try got this far
		return c.setUnpushed(c.Branch, true)
	}
	_, files, err := c.changesIn(ctx, log[own].Commit)
	if err != nil {
		return err
	}
	for i, f := range files {
		files[i] = f.Reversed()
	}
	subject, _, _ := strings.Cut(log[own].Message, "\n")
	message := fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.\n\n"+undoTrailer, subject, log[own].Commit, c.task.ID, c.ID)
	if head, err = c.commitOn(ctx, head, message, files); err == nil {
		err = c.Gates.Tree.SetBranch(ctx, c.Branch, head)
	}
	if err != nil {
		return err
	}
	return c.setUnpushed(c.Branch, true)
}

func (c child) publishRevert(ctx context.Context, e *engine.Run) (note string, err error) {
	published, err := c.publishAll(ctx, e, c.task.ID)
	if err != nil {
		return "", err
	} else if cause := published.causes[c.Branch]; cause != nil {
		return "", fmt.Errorf("%s was not pushed: %w", c.Branch, cause)
	}
	log, _, err := c.log(ctx)
	if err == nil && !slices.ContainsFunc(log, c.undid) {
		var why string
		if i := slices.IndexFunc(published.Dropped, func(d dropped) bool { return d.Task == 0 }); i >= 0 {
			why = published.Dropped[i].Reason
		}
		err = errors.New("the commit that reverts it was left out: " + cmp.Or(why, "it does not pass the gates"))
	}
	return published.String(), err
}

// isAbandonedUndo reports whether a commit reverts a task that has stayed applied. It must not be pushed later, unasked.
func (j *Job) isAbandonedUndo(commit gitcopy.Logged) (bool, error) {
	id := idIn(commit, undoTrailer)
	if id == 0 {
		return false, nil
	}
	t, err := j.Store.Task(id)
	if errors.Is(err, store.ErrNoTask) {
		return false, nil
	}
	return t.State == task.Applied, err
}
