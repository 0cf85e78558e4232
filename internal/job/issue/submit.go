package issue

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"mechanic/internal/engine"
	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

// push puts the test and the fix on origin, as one commit. If it cannot, it says where that commit is.
func (w *work) push(ctx context.Context, r *engine.Run) (result engine.Result, err error) {
	tree := w.Gates.Tree
	files, err := r.Load(w.t.Kept())
	if err != nil {
		return result, err
	}
	commit, err := tree.Commit(ctx, w.Base.Commit, signed(w.commitMessage(), fmt.Sprint("issue ", w.Number)), files)
	if err == nil {
		err = tree.SetBranch(ctx, w.branch(), commit)
	}
	if err != nil {
		return result, err
	}
	result, err = w.pushCommit(ctx, commit)
	if _, declined := errors.AsType[engine.End](err); err != nil && !declined {
		err = fmt.Errorf("%w; the fix is kept: %s", err, tree.FetchCommand(w.branch()))
	}
	return result, err
}

// pushCommit pushes a commit, unless the branch has work on it.
func (w *work) pushCommit(ctx context.Context, commit string) (result engine.Result, err error) {
	if pull, err := w.recheck(ctx); pull.Number != 0 || err != nil {
		return found(fmt.Sprintf("not pushed: pull request #%d was opened meanwhile", pull.Number), facts{Pull: pull}), err
	}
	tree := w.Gates.Tree
	tip, err := w.tip(ctx, w.Base)
	if err == nil && tip == "" {
		tip, err = commit, tree.Push(ctx, w.branch(), commit)
		if refusal, ok := errors.AsType[*gitcopy.RejectedError](err); ok && refusal.Moved {
			tip, err = tree.RemoteBranch(ctx, w.branch())
		}
	}
	if err != nil {
		return result, err
	}
	// After a crash the branch holds the same files, in a commit with another date.
	if differences, err := tree.Diff(ctx, commit, tip); len(differences) > 0 || err != nil {
		return found("not pushed: "+w.branch()+" has other work on it", facts{Tip: tip}), err
	}
	return found(w.branch()+" at "+shortHash(tip), facts{Tip: tip, Gated: tip}), tree.DropBranch(ctx, w.branch())
}

// recheck asks GitHub again, since a decision may have waited for days. It looks for a new pull
// request before it checks the issue, whose closing may be due to that merge.
func (w *work) recheck(ctx context.Context) (github.Pull, error) {
	hub, err := w.connect(ctx)
	if err != nil {
		return github.Pull{}, err
	}
	pull, err := hub.PullFrom(ctx, w.Head)
	if pull.Number != 0 || err != nil {
		return pull, err
	}
	issue, err := hub.Issue(ctx, w.Number)
	if github.IsGone(err) || err == nil && !issue.Open {
		err = decline("the issue was closed meanwhile")
	}
	return pull, err
}

// propose is the step that opens the pull request. An adopted branch is approved here.
func (w *work) propose() engine.Step {
	name, approval, detail := stepPull, engine.Nobody, ""
	if w.Adopted.Tip == w.Tip {
		name, approval, detail = stepPull+" for "+shortHash(w.Tip), engine.Usual, w.Adopted.Diff
		if task.FirstWith(w.Regated, task.Unclear) != nil {
			approval = engine.Person
		}
	}
	if w.t.Done(name) {
		return w.branchKeepsMoving()
	}
	return w.writeStep(name, "open a pull request from "+w.branch()+" into "+w.Base.Branch, approval, detail, w.openPull)
}

func (w *work) openPull(ctx context.Context, _ *engine.Run) (result engine.Result, err error) {
	pull, err := w.recheck(ctx)
	if pull.Number != 0 || err != nil {
		return found(fmt.Sprintf("#%d %s", pull.Number, pull.URL), facts{Pull: pull}), err
	}
	// The pull request quotes the gates' results, so the branch must still be at the commit that they checked.
	switch tip, err := w.Gates.Tree.RemoteBranch(ctx, w.branch()); {
	case err != nil:
		return result, err
	case tip == "":
		return result, decline("someone has deleted %s", w.branch())
	case tip != w.Tip:
		return found("not yet: someone has pushed to "+w.branch(), facts{Tip: tip}), nil
	}
	hub, err := w.connect(ctx)
	if err != nil {
		return result, err
	}
	body, err := w.pullBody()
	if err != nil {
		return result, err
	}
	pull, err = hub.ProposeOnce(ctx, github.Proposal{Head: w.Head, Base: w.Base.Branch, Title: w.title(), Body: body})
	return found(fmt.Sprintf("#%d %s", pull.Number, pull.URL), facts{Pull: pull}), err
}

func announcement(pull github.Pull) string { return fmt.Sprint("pull request ", pull.Number) }

// announce comments on the issue with its pull request, or ends the task.
func (w *work) announce() engine.Step {
	pull := w.Pull
	done := engine.End{State: task.Applied, Reason: fmt.Sprintf("pull request #%d: %s", pull.Number, pull.URL)}
	switch {
	case pull.State == github.Merged && w.Gated != "": // this task's own, merged before it could say so
		return done
	case pull.State == github.Closed:
		return decline("pull request #%d was closed, which mechanic takes for a no; a new `%s` starts afresh", pull.Number, command)
	case pull.State == github.Open && w.Announced:
		return decline("pull request #%d is open already, and %s", pull.Number, cmp.Or(w.Round.Idle, "nothing new is asked of it"))
	case pull.State == github.Merged:
		return decline("pull request #%d is %s already", pull.Number, pull.State)
	case w.t.Done(stepComment):
		return done
	}
	approval := engine.Nobody
	if !w.t.Done(stepScope) { // the pull request is an earlier run's, so nobody has been asked anything
		approval = engine.Usual
	}
	will := fmt.Sprintf("tell the issue of pull request #%d", pull.Number)
	return w.writeStep(stepComment, will, approval, "", func(ctx context.Context, _ *engine.Run) (engine.Result, error) {
		err := w.sayOnce(ctx, w.Number, announcement(pull), fmt.Sprintf("mechanic has opened pull request #%d for this issue.", pull.Number))
		return engine.Result{Note: fmt.Sprintf("on issue #%d", w.Number)}, err
	})
}
