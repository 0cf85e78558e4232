package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/ops/github"
	"mechanic/internal/store"
	"mechanic/internal/text/clip"
	"mechanic/internal/tree/gitcopy"
)

// unproposedKey lists the branches that may be at origin, and whose pull request has yet to be seen.
const unproposedKey = "improve/unproposed"

func (j *Job) unproposed() ([]string, error) {
	if !j.Config.Improve.PullRequest {
		return nil, nil
	}
	return store.Recall[[]string](j.Store, unproposedKey)
}

func (j *Job) wantPull(branch string) error {
	return j.setListed(unproposedKey, branch, j.Config.Improve.PullRequest)
}

// proposeAll opens each pushed branch's pull request. GitHub is asked for one first, so it is safe to repeat.
func (j *Job) proposeAll(ctx context.Context, result *publishResult) error {
	branches, err := j.unproposed()
	for _, branch := range branches {
		if result.Troubles[branch] != "" {
			continue
		}
		pull, failure := j.propose(ctx, branch)
		if failure != nil {
			result.Unproposed = j.Masker.Mask(fmt.Sprintf("%s has no pull request: %v. The next run tries again", branch, failure))
			continue
		} else if pull.Number != 0 {
			result.Pulls = append(result.Pulls, fmt.Sprintf("pull request #%d is %s: %s", pull.Number, pull.State, pull.URL))
		}
		err = errors.Join(err, j.setListed(unproposedKey, branch, false))
	}
	return errors.Join(err, context.Cause(ctx))
}

// propose returns no pull request for a branch that has been deleted or merged meanwhile.
func (j *Job) propose(ctx context.Context, branch string) (none github.Pull, err error) {
	base, err := j.Gates.Tree.Fetch(ctx)
	if err != nil {
		return none, err
	}
	head, err := j.Gates.Tree.RemoteBranch(ctx, branch)
	if err != nil || head == "" {
		return none, err
	}
	commits, err := j.Gates.Tree.Log(ctx, base.Commit, head)
	if err != nil || len(commits) == 0 {
		return none, err
	}
	upstream, owner, err := j.connect(ctx)
	if err != nil {
		return none, err
	}
	return upstream.ProposeOnce(ctx, github.Proposal{
		Head: github.Head{Owner: owner, Branch: branch}, Base: base.Branch,
		Title: "Improvements of " + strings.TrimPrefix(branch, branchPrefix), Body: pullBody(commits),
	})
}

// connect returns the repository that takes pull requests, and the owner of the one that has the branches.
func (j *Job) connect(ctx context.Context) (upstream github.Repo, owner string, err error) {
	upstream, origin, token, err := github.Connect(ctx, j.Config)
	if err != nil || token == "" {
		return upstream, "", cmp.Or(err, github.ErrNoToken)
	}
	j.Masker.Learn(token)
	owner, err = origin.Owner(ctx)
	return upstream, owner, err
}

// proposableBranch returns a branch on which a commit will be in an open pull request: its run's own while that has one,
// and else the day's, numbered if its one pull request has ended. If GitHub cannot say, it is the day's.
func (j *Job) proposableBranch(ctx context.Context, ofRun, ofDay string) string {
	if !j.Config.Improve.PullRequest || !j.pushes(ctx) {
		return ofDay
	}
	upstream, owner, err := j.connect(ctx)
	if err != nil {
		return ofDay
	}
	stateOf := func(branch string) github.PullState {
		pull, _ := upstream.PullFrom(ctx, github.Head{Owner: owner, Branch: branch})
		return pull.State
	}
	if ofRun != ofDay && stateOf(ofRun) == github.Open {
		return ofRun
	}
	branch := ofDay
	for n := 2; slices.Contains([]github.PullState{github.Merged, github.Closed}, stateOf(branch)); n++ {
		branch = fmt.Sprint(ofDay, "-", n)
	}
	return branch
}

// pullBody lists mechanic's own commits. Their names and reasons are a model's, or the code's, so each is made inert.
func pullBody(commits []gitcopy.Logged) string {
	var text strings.Builder
	text.WriteString("A local model suggested these changes. Each is one commit, whose message gives the results of its gates and who approved it.\n\n")
	commits = slices.DeleteFunc(commits, func(c gitcopy.Logged) bool { return taskOf(c) == 0 })
	for _, c := range commits[:min(len(commits), mostChildren)] {
		subject, rest, _ := strings.Cut(c.Message, "\n\n")
		reason, _, _ := strings.Cut(rest, "\n")
		fmt.Fprintf(&text, "- %.7s %s: %s\n", c.Commit, github.Prose(subject), github.Prose(clip.Line(reason, 300)))
	}
	return text.String() + "\nCommits that are approved or undone after this was opened are not listed here.\n"
}
