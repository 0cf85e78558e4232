package issue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

// pushRevision puts the round's commits on top of the branch, unless that has moved since the gates ran.
func (w *work) pushRevision(ctx context.Context, r *engine.Run) (result engine.Result, err error) {
	tree := w.Gates.Tree
	overtaken := engine.End{State: task.Stale, Reason: "someone has pushed to " + w.branch() + " meanwhile, so the round starts again from there"}
	if !unasked(w.t) {
		overtaken.Reason = "someone has pushed to " + w.branch() + " meanwhile; ask again"
	}
	tip, pushed, err := w.findPushed(ctx)
	if pushed != "" || err != nil {
		return found(w.branch()+" at "+shortHash(pushed), facts{Gated: pushed}), err
	}
	hub, err := w.connect(ctx)
	if err != nil {
		return result, err
	}
	switch pull, err := hub.Pull(ctx, w.Pull.Number); {
	case err != nil:
		return result, err
	case pull.State != github.Open || tip == "":
		return result, decline(pullEnded)
	case tip != w.Tip:
		return result, overtaken
	}
	commit, err := w.commitRevision(ctx, r)
	if err == nil {
		err = tree.Push(ctx, w.branch(), commit)
	}
	if refusal, ok := errors.AsType[*gitcopy.RejectedError](err); ok && refusal.Moved {
		return result, cmp.Or(tree.DropBranch(ctx, w.branch()), error(overtaken))
	} else if err != nil && commit != "" {
		err = fmt.Errorf("%w; the revision is kept: %s", err, tree.FetchCommand(w.branch()))
	}
	return found(w.branch()+" at "+shortHash(commit), facts{Gated: commit}), err
}

// findPushed returns the branch's commit, and the round's if a run that was cut short has pushed it.
func (w *work) findPushed(ctx context.Context) (tip, pushed string, err error) {
	tree := w.Gates.Tree
	if tip, err = tree.RemoteBranch(ctx, w.branch()); tip == "" || tip == w.Tip || err != nil {
		return tip, "", err
	}
	commits, err := tree.Log(ctx, w.Tip, tip)
	for _, c := range slices.Backward(commits) {
		if commitSubject(c) == w.Round.subject() {
			return tip, c.Commit, tree.DropBranch(ctx, w.branch())
		}
	}
	return tip, "", err
}

// commitRevision makes a commit of each edit that was kept: the merge, and then the change.
func (w *work) commitRevision(ctx context.Context, r *engine.Run) (string, error) {
	tree, commit := w.Gates.Tree, w.Tip
	if merge := w.kept(stepMerge); merge != nil {
		files, err := r.Load(merge.Changes)
		if err != nil {
			return "", err
		}
		message := fmt.Sprintf("Merge %s into %s", github.Line(w.Base.Branch), w.branch())
		if commit, err = tree.CommitMerge(ctx, *w.Round.Merge, signed(message, w.Round.subject()), files); err != nil {
			return "", err
		}
	}
	change := w.keptChange(stepRevision)
	if change == nil {
		return commit, nil
	}
	files, err := r.Load(change.Changes)
	if err != nil {
		return "", err
	}
	why := slices.DeleteFunc(slices.Clone(w.Round.Events), func(name string) bool { return strings.HasPrefix(name, conflictEvent) })
	message := fmt.Sprintf("Revise the change for #%d after %s", w.Number, describeEvents(why))
	return tree.Commit(ctx, commit, signed(message, w.Round.subject()), files)
}
