package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/task"
	"mechanic/internal/worktree"
)

const publishNote = "gate the branch's head as a whole, and push it"

// publishResult is the record of a publish step.
type publishResult struct {
	Branches []published `json:"branches,omitempty"`
	Dropped  []dropped   `json:"dropped,omitempty"`
	Trouble  string      `json:"trouble,omitempty"`
}

// published is a branch whose head has passed the gates.
type published struct {
	Branch string       `json:"branch"`
	Head   string       `json:"head"`
	Checks []task.Check `json:"checks"`
	// Fetch is how to get a branch that was not pushed.
	Fetch string `json:"fetch,omitempty"`
}

// dropped is a commit that passed alone, and not with the others.
type dropped struct {
	Task   int64      `json:"task"`
	State  task.State `json:"state"`
	Reason string     `json:"reason"`
}

func (d dropped) end() engine.End { return engine.End{State: d.State, Reason: d.Reason} }

// publishAll deals with every branch that waits, so one whose push was refused is tried again.
func (j *Job) publishAll(ctx context.Context, e *engine.Run, self int64) (result publishResult, err error) {
	if err := j.branching.Acquire(ctx, 1); err != nil {
		return result, err
	}
	defer j.branching.Release(1)
	branches, err := j.unpushed()
	if err != nil {
		return result, err
	}
	for _, branch := range branches {
		p := publishing{Job: j, live: e.Output(), drop: func(d dropped) {
			d.Reason = j.Masker.Mask(d.Reason)
			if result.Dropped = append(result.Dropped, d); d.Task != self {
				_ = e.Overrule(ctx, d.Task, d.end()) // one that has left the history needs no telling
			}
		}}
		done, err := p.publish(ctx, branch)
		switch {
		case ctx.Err() != nil:
			return result, context.Cause(ctx)
		case err != nil:
			result.Trouble = j.Masker.Mask(fmt.Sprintf("%s was not pushed: %v. Its commits are kept, and the next run tries again; `%s` gets them now", branch, err, j.Gates.Tree.FetchCommand(branch)))
		case done.Head != "":
			result.Branches = append(result.Branches, done)
		}
	}
	return result, nil
}

// publishing is one branch on its way to origin.
type publishing struct {
	*Job
	live io.Writer
	drop func(dropped)

	// base is where the branch left the project's own line, and tip what origin has of it already.
	base, tip string
	onTip     []task.Check
	// checks are those of the last head that passed.
	checks []task.Check
}

func (p *publishing) publish(ctx context.Context, branch string) (done published, err error) {
	tree := p.Gates.Tree
	at, err := p.locate(ctx, branch)
	if err != nil || at.local == "" {
		return done, cmp.Or(err, p.setUnpushed(branch, err != nil))
	}
	if p.base, err = tree.MergeBase(ctx, at.base, cmp.Or(at.remote, at.local)); err != nil {
		return done, err
	}
	p.tip = cmp.Or(at.remote, p.base)
	commits, err := p.own(ctx, at)
	if err != nil {
		return done, err
	}
	head, err := p.admit(ctx, p.tip, commits)
	if err != nil {
		return done, err
	}
	if err := tree.SetBranch(ctx, branch, head); err != nil {
		return done, err
	}
	switch done = (published{Branch: branch, Head: head, Checks: p.fitToKeep(p.checks)}); {
	case head == p.tip && at.local != at.remote:
		done = published{}
	case !p.pushes(ctx):
		done.Fetch = p.Gates.Tree.FetchCommand(branch)
	default:
		if err := tree.Push(ctx, branch, head); err != nil {
			return done, err
		}
	}
	return done, p.setUnpushed(branch, false)
}

// own lists the commits that only the copy has, oldest first.
func (p *publishing) own(ctx context.Context, at place) ([]worktree.Logged, error) {
	beyondTip, err := p.Gates.Tree.Log(ctx, p.tip, at.local)
	if err != nil {
		return nil, err
	}
	beyondBase, err := p.Gates.Tree.Log(ctx, at.base, at.local)
	return slices.DeleteFunc(beyondTip, func(l worktree.Logged) bool { return !slices.Contains(beyondBase, l) }), err
}

// admit puts commits on a head that passes the gates, and returns a head that does.
// Usually that takes one run. Otherwise halving finds the commits to leave out.
func (p *publishing) admit(ctx context.Context, head string, commits []worktree.Logged) (string, error) {
	if len(commits) == 0 {
		return head, nil
	}
	refusal := dropped{State: task.Stale, Reason: "the branch has changed the same lines"}
	next, err := p.replay(ctx, head, commits)
	if err == nil {
		if refusal.Reason, err = p.objection(ctx, next); err == nil && refusal.Reason == "" {
			return next, nil
		}
		refusal.State = task.Reverted
	}
	if err != nil && !errors.Is(err, worktree.ErrConflict) {
		return "", err
	}
	if len(commits) == 1 {
		message, id := strings.TrimSpace(commits[0].Message), ""
		_, _ = fmt.Sscanf(message[strings.LastIndexByte(message, '\n')+1:], trailer, &refusal.Task, &id)
		p.drop(refusal)
		return head, nil
	}
	half := len(commits) / 2
	if head, err = p.admit(ctx, head, commits[:half]); err != nil {
		return "", err
	}
	return p.admit(ctx, head, commits[half:])
}

// replay makes again each commit that is not on head already.
func (p *publishing) replay(ctx context.Context, head string, commits []worktree.Logged) (string, error) {
	tree := p.Gates.Tree
	for _, c := range commits {
		parent, err := tree.MergeBase(ctx, c.Commit+"^", c.Commit)
		if err != nil {
			return "", err
		} else if parent == head {
			head = c.Commit
			continue
		}
		files, err := tree.Diff(ctx, parent, c.Commit)
		if err != nil {
			return "", err
		}
		if head, err = tree.Commit(ctx, head, c.Message, files); err != nil {
			return "", err
		}
	}
	return head, nil
}

// objection says why a head may not be pushed, or returns "".
func (p *publishing) objection(ctx context.Context, head string) (string, error) {
	checks, err := p.gate(ctx, head)
	if err != nil {
		return "", err
	}
	for i, check := range checks {
		if check.Status == task.Pass || check.Status == task.Skip {
			continue
		}
		if p.onTip == nil {
			if p.onTip, err = p.gate(ctx, p.tip); err != nil {
				return "", err
			}
		}
		if last := p.onTip[len(p.onTip)-1]; last.Status == task.Fail {
			return "", fmt.Errorf("it fails the %s gate without the new commits too (%s)", last.Name, last.Summary)
		}
		// A doubt that the base raises by itself was put to a person with each change.
		if check.Status == task.Fail || check.Summary != p.onTip[i].Summary {
			return fmt.Sprintf("together with the branch's other commits, it does not pass the %s gate: %s", check.Name, check.Summary), nil
		}
	}
	p.checks = checks
	return "", nil
}

// gate runs the project's gates on a commit, until one fails.
func (p *publishing) gate(ctx context.Context, commit string) (results []task.Check, err error) {
	if _, err := p.Gates.Baseline(ctx, p.base, p.live); err != nil {
		return nil, err
	}
	release, err := p.Gates.Copy(p.base, commit).Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	for _, check := range p.Gates.Checks(p.base) {
		result := check.Run(ctx, p.live, nil)
		results = append(results, result)
		if err := cannotRun(ctx, result); err != nil || result.Status == task.Fail {
			return results, err
		}
	}
	return results, nil
}

func (r publishResult) String() string {
	var parts []string
	for _, b := range r.Branches {
		if b.Fetch != "" {
			parts = append(parts, fmt.Sprintf("%s is not pushed; `%s` gets it", b.Branch, b.Fetch))
		} else {
			parts = append(parts, "pushed "+b.Branch)
		}
	}
	return strings.Join(parts, "; ")
}

func (r publishResult) result() engine.Result {
	return engine.Result{Note: cmp.Or(r.Trouble, r.String(), "nothing is left to push"), Data: task.Encode(r)}
}
