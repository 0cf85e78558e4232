package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

const publishNote = "gate the branch's head as a whole, and push it"

// publishResult is the record of a publish step.
type publishResult struct {
	Branches []published `json:"branches,omitempty"`
	Dropped  []dropped   `json:"dropped,omitempty"`
	// Troubles says, for each branch that could not be pushed, why.
	Troubles map[string]string `json:"troubles,omitempty"`
	// Pulls says what came of each pull request, and Unproposed why one could not be opened.
	Pulls      []string `json:"pulls,omitempty"`
	Unproposed string   `json:"unproposed,omitempty"`

	// causes are the errors behind Troubles.
	causes map[string]error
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
	tell := func(id int64, outcome engine.End) {
		if id != self {
			_ = e.Overrule(ctx, id, outcome) // it may have left the history
		}
	}
	result.Troubles, result.causes = map[string]string{}, map[string]error{}
	for _, branch := range branches {
		p := publishing{Job: j, live: e.Output(), drop: func(d dropped) {
			d.Reason = j.Masker.Mask(d.Reason)
			result.Dropped = append(result.Dropped, d)
			tell(d.Task, d.end())
		}}
		done, err := p.publish(ctx, branch)
		switch {
		case ctx.Err() != nil:
			return result, context.Cause(ctx)
		case err != nil:
			result.causes[branch] = err
			result.Troubles[branch] = j.Masker.Mask(fmt.Sprintf("%s was not pushed: %v. Its commits are kept, and the next run tries again; `%s` gets them", branch, err, j.Gates.Tree.FetchCommand(branch)))
		case done.Head != "":
			result.Branches = append(result.Branches, done)
			for _, commit := range p.commits {
				// One that is running will find this out for itself.
				if t, err := j.Store.Task(taskOf(commit)); err == nil && (t.State == task.Waiting || t.State == task.Queued) && t.Step(task.UndoStep) == nil {
					tell(t.ID, engine.End{State: task.Applied, Reason: done.String()})
				}
			}
		}
	}
	return result, j.proposeAll(ctx, &result)
}

// publishing is one branch on its way to origin.
type publishing struct {
	*Job
	live io.Writer
	drop func(dropped)

	// base is where the branch left the project's own line, and tip what origin has of it already.
	base, tip string
	onTip     []task.Check
	commits   []gitcopy.Logged
	// checks are those of the last head that passed.
	checks []task.Check
}

func (p *publishing) publish(ctx context.Context, branch string) (done published, err error) {
	tree := p.Gates.Tree
	at, err := p.locate(ctx, branch)
	if err != nil {
		return done, err
	} else if at.local == "" { // it was pushed just before a crash
		return published{Branch: branch, Head: at.remote}, p.setUnpushed(branch, false)
	}
	if p.base, err = tree.MergeBase(ctx, at.base, cmp.Or(at.remote, at.local)); err != nil {
		return done, err
	}
	p.tip = cmp.Or(at.remote, p.base)
	if p.commits, err = p.unpushedCommits(ctx, at); err != nil {
		return done, err
	}
	head, err := p.admit(ctx, p.tip, p.commits)
	if err != nil {
		return done, err
	}
	if wanted, err := p.withoutRejected(p.commits); err != nil {
		return done, err
	} else if len(wanted) < len(p.commits) { // one was rejected while the gates ran
		return p.publish(ctx, branch)
	}
	switch done = (published{Branch: branch, Head: head, Checks: gate.ToKeep(p.checks, p.Masker)}); {
	case head == p.tip && at.local != at.remote:
		done, err = published{}, tree.DropBranch(ctx, branch)
	case !p.pushes(ctx):
		done.Fetch, err = tree.FetchCommand(branch), tree.SetBranch(ctx, branch, head)
	default:
		if err = p.wantPull(branch); err == nil { // first, so that a crash after the push cannot lose it
			err = tree.Push(ctx, branch, head)
		}
	}
	if err != nil {
		return done, err
	}
	return done, p.setUnpushed(branch, false)
}

// unpushedCommits lists the commits that only the copy has, oldest first, but for any that a person has since rejected.
func (p *publishing) unpushedCommits(ctx context.Context, at branchHeads) ([]gitcopy.Logged, error) {
	beyondTip, err := p.Gates.Tree.Log(ctx, p.tip, at.local)
	if err != nil {
		return nil, err
	}
	beyondBase, err := p.Gates.Tree.Log(ctx, at.base, at.local)
	if err != nil {
		return nil, err
	}
	return p.withoutRejected(slices.DeleteFunc(beyondTip, func(l gitcopy.Logged) bool { return !slices.Contains(beyondBase, l) }))
}

// admit adds to head those commits with which it still passes the gates, and returns the new head.
// Usually that takes one run. Otherwise it bisects for the commits to leave out.
func (p *publishing) admit(ctx context.Context, head string, commits []gitcopy.Logged) (string, error) {
	if len(commits) == 0 {
		return head, nil
	}
	refusal := dropped{State: task.Stale, Reason: "the branch has changed the same lines"}
	next, err := p.replay(ctx, head, commits)
	if err == nil {
		if refusal.Reason, err = p.whyNotPush(ctx, next); err == nil && refusal.Reason == "" {
			return next, nil
		}
		refusal.State = task.Reverted
	}
	if err != nil && !errors.Is(err, gitcopy.ErrConflict) {
		return "", err
	}
	if len(commits) == 1 {
		refusal.Task = taskOf(commits[0])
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
func (p *publishing) replay(ctx context.Context, head string, commits []gitcopy.Logged) (string, error) {
	for _, c := range commits {
		parent, files, err := p.changesIn(ctx, c.Commit)
		if err != nil {
			return "", err
		} else if parent == head {
			head = c.Commit
		} else if head, err = p.commitOn(ctx, head, c.Message, files); err != nil {
			return "", err
		}
	}
	return head, nil
}

// whyNotPush says why a head may not be pushed, or returns "".
func (p *publishing) whyNotPush(ctx context.Context, head string) (string, error) {
	checks, err := p.Gates.Commit(ctx, p.base, head, p.live)
	if err != nil {
		return "", err
	}
	for i, check := range checks {
		if check.Status == task.Pass || check.Status == task.Skip {
			continue
		}
		if p.onTip == nil {
			if p.onTip, err = p.Gates.Commit(ctx, p.base, p.tip, p.live); err != nil {
				return "", err
			}
		}
		if last := p.onTip[len(p.onTip)-1]; last.Status == task.Fail {
			return "", fmt.Errorf("it fails the %s gate without the new commits too (%s)", last.Name, last.Summary)
		}
		// Ignore an unclear result that the base also has.
		if check.Status == task.Fail || check.Summary != p.onTip[i].Summary {
			return fmt.Sprintf("together with the branch's other commits, it does not pass the %s gate: %s", check.Name, check.Summary), nil
		}
	}
	p.checks = checks
	return "", nil
}

func (b published) String() string {
	if b.Fetch != "" {
		return fmt.Sprintf("%s is not pushed; `%s` gets it", b.Branch, b.Fetch)
	}
	return "pushed " + b.Branch
}

func (r publishResult) String() string {
	var parts []string
	for _, b := range r.Branches {
		parts = append(parts, b.String())
	}
	return strings.Join(append(parts, r.Pulls...), "; ")
}

func (r publishResult) trouble() string {
	return cmp.Or(strings.Join(slices.Sorted(maps.Values(r.Troubles)), ". "), r.Unproposed)
}
