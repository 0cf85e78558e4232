package improve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mechanic/internal/engine"
	"mechanic/internal/job/improve/edit"
	"mechanic/internal/ops/github"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/gitcopy"
)

const branchPrefix = "optimized/"

func branchOn(day time.Time) string { return branchPrefix + day.Local().Format(time.DateOnly) }

// unpushedKey lists the branches with commits that have yet to be gated and pushed.
const unpushedKey = "improve/unpushed"

func (j *Job) unpushed() ([]string, error) { return store.Recall[[]string](j.Store, unpushedKey) }

func (j *Job) setUnpushed(branch string, waiting bool) error {
	return j.setListed(unpushedKey, branch, waiting)
}

// setListed adds a branch to one of the job's lists, or takes it off.
func (j *Job) setListed(key, branch string, listed bool) error {
	branches, err := store.Recall[[]string](j.Store, key)
	if err != nil {
		return err
	}
	branches = slices.DeleteFunc(branches, func(b string) bool { return b == branch })
	if listed {
		branches = append(branches, branch)
	}
	return store.Remember(j.Store, key, branches)
}

// trailer ends a commit's message. It finds the commit again after a crash, and its task from the commit.
const trailer = "Mechanic-Task: %d %s"

func (c child) commit(ctx context.Context, e *engine.Run) (engine.Result, error) {
	if err := c.branching.Acquire(ctx, 1); err != nil {
		return engine.Result{}, err
	}
	defer c.branching.Release(1)
	tree := c.Gates.Tree
	files, err := e.Load(c.task.Kept())
	if err != nil {
		return engine.Result{}, err
	}
	b, err := c.locate(ctx, c.Branch)
	if err != nil {
		return engine.Result{}, err
	}
	head := b.head()
	done := func(commit string) engine.Result {
		return engine.Result{Note: fmt.Sprintf("committed to %s as %.7s", c.Branch, commit), Data: task.Encode(delivery{Branch: c.Branch})}
	}
	log, err := tree.Log(ctx, b.base, head)
	if err != nil {
		return engine.Result{}, err
	}
	if i := slices.IndexFunc(log, c.made); i >= 0 {
		return done(log[i].Commit), c.setUnpushed(c.Branch, true)
	}
	for _, commit := range []string{b.base, head} {
		if err := c.stillIn(ctx, commit, files); err != nil {
			return engine.Result{}, err
		}
	}
	if err := c.globalsStillFree(ctx, head, files); err != nil {
		return engine.Result{}, err
	}
	commit, err := c.commitOn(ctx, head, c.message()+"\n"+c.mark(), files)
	if errors.Is(err, gitcopy.ErrConflict) {
		return engine.Result{}, engine.End{State: task.Stale, Reason: err.Error()}
	}
	if err == nil {
		err = tree.SetBranch(ctx, c.Branch, commit)
	}
	if err != nil {
		return engine.Result{}, err
	}
	return done(commit), c.setUnpushed(c.Branch, true)
}

// commitOn commits changes that may have been made from another version of their files.
func (j *Job) commitOn(ctx context.Context, parent, message string, files []diff.File) (string, error) {
	var merged []diff.File
	for _, f := range files {
		now, err := j.Gates.Tree.Read(ctx, parent, f.Path)
		if err != nil {
			return "", err
		}
		after, ok := edit.Merge(f, now)
		if !ok {
			return "", fmt.Errorf("commit %s: %w", f.Path, gitcopy.ErrConflict)
		}
		merged = append(merged, diff.File{Path: f.Path, Before: now, After: after})
	}
	return j.Gates.Tree.Commit(ctx, parent, message, merged)
}

// changesIn returns what one commit changed.
func (j *Job) changesIn(ctx context.Context, commit string) (parent string, files []diff.File, err error) {
	if parent, err = j.Gates.Tree.MergeBase(ctx, commit+"^", commit); err == nil {
		files, err = j.Gates.Tree.Diff(ctx, parent, commit)
	}
	return parent, files, err
}

func (c child) mark() string { return fmt.Sprintf(trailer, c.task.ID, c.ID) }

func (c child) made(commit gitcopy.Logged) bool {
	return strings.HasSuffix(commit.Message, "\n"+c.mark())
}

// taskOf reads a commit's trailer. It returns 0 for someone else's commit.
func taskOf(commit gitcopy.Logged) int64 { return idIn(commit, trailer) }

func idIn(commit gitcopy.Logged, trailer string) (id int64) {
	_, _ = fmt.Sscanf(commit.LastLine(), trailer, &id, new(string))
	return id
}

// stillIn ends the task if a function that was gated is not the one at a commit.
func (c child) stillIn(ctx context.Context, commit string, files []diff.File) error {
	touched, err := edit.Reach(files)
	for _, t := range touched {
		content, err := c.Gates.Tree.Read(ctx, commit, t.File)
		if err != nil {
			return err
		}
		gated := files[diff.Index(files, t.File)]
		was, _ := c.find(t.File, gated.Before, t.Name)
		if was.isPassage() && bytes.Contains(content, []byte(was.In(was.content))) { // its name changes when it moves
			continue
		}
		if now, ok := c.find(t.File, content, t.Name); !ok || now.id != was.id {
			return engine.End{State: task.Stale, Reason: fmt.Sprintf("the original is gone: %s has changed since it was scanned", t.Function)}
		}
	}
	return err
}

// globalsStillFree ends the task if a commit made since it was gated, such as another suggestion's, has taken the name of a global that it adds.
func (c child) globalsStillFree(ctx context.Context, head string, files []diff.File) error {
	added := newGlobals(files)
	if len(added) == 0 {
		return nil
	}
	since, err := c.Gates.Tree.Diff(ctx, c.Base, head)
	for _, f := range since {
		if clash := added.clashWith(f.Path, f.After); clash != nil && c.isSource(f.Path) {
			return engine.End{State: task.Stale, Reason: clash.Error()}
		}
	}
	return err
}

func (c child) message() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n%s\n\n", clip.Line("Improve "+c.String(), 100), c.headline())
	kept := c.task.Last()
	for _, check := range kept.Checks {
		fmt.Fprintln(&text, strings.TrimSuffix(fmt.Sprintf("%s: %s, %s", check.Name, check.Status, clip.Line(check.Summary, 200)), ", "))
	}
	for line := range strings.Lines(kept.Evidence()) {
		fmt.Fprintln(&text, clip.Line(line, 300))
	}
	for _, review := range kept.Reviews {
		fmt.Fprintf(&text, "%s: %s, %s\n", review.Reviewer, review.Verdict, review.Reason)
	}
	if !approvedByReviewers(*kept) || needsPerson(kept.Option) != "" {
		text.WriteString("Approved by a person.\n")
	}
	// Once merged, a model's "fixes #7" would close that issue.
	lines := strings.Split(c.Masker.Mask(text.String()), "\n")
	for i, line := range lines {
		lines[i] = github.Line(line)
	}
	return strings.Join(lines, "\n")
}

func approvedByReviewers(a task.Attempt) bool {
	return len(a.Reviews) > 0 && !slices.ContainsFunc(a.Reviews, func(r task.Review) bool { return r.Verdict != task.Approve })
}

// branchHeads is where a branch is in the copy and at origin, either of which may be "", and where its base is now.
// A push ends the copy's branch, so a commit that someone then takes off origin's stays off.
type branchHeads struct{ local, remote, base string }

func (p branchHeads) head() string { return cmp.Or(p.local, p.remote, p.base) }

func (j *Job) locate(ctx context.Context, branch string) (p branchHeads, err error) {
	base, err := j.Gates.Tree.Fetch(ctx)
	if err != nil {
		return p, err
	}
	if p.remote, err = j.Gates.Tree.RemoteBranch(ctx, branch); err != nil {
		return p, err
	}
	p.base = base.Commit
	p.local, err = j.Gates.Tree.Branch(ctx, branch)
	return p, err
}

func (j *Job) pushes(ctx context.Context) bool {
	return j.Config.Improve.Push && j.Gates.Tree.HasRemote(ctx)
}
