package issue

import (
	"context"
	"fmt"

	"mechanic/internal/engine"
	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
)

// readIssue reads the issue, and looks for the one pull request that it may have.
func (w *work) readIssue(ctx context.Context, _ *engine.Run) (result engine.Result, err error) {
	hub, err := w.connect(ctx)
	switch {
	case err != nil:
		return result, err
	case hub.String() != w.Repo:
		return result, engine.End{State: task.Stale, Reason: "the project's repository is now " + hub.String()}
	case hub.anonymous && !w.dry():
		return result, errNoToken
	}
	f := facts{Dry: w.dry(), Head: github.Head{Branch: w.branch()}}
	if f.Issue, err = hub.Issue(ctx, w.Number); github.IsGone(err) {
		return result, decline("the issue no longer exists")
	} else if err != nil {
		return result, err
	}
	const longest = 16000
	f.Issue.Title, f.Issue.Body = w.Masker.Mask(f.Issue.Title), clip.Chars(w.asShown(f.Issue.Body), longest)
	if f.Head.Owner, err = hub.fork.Owner(ctx); err != nil {
		return result, err
	}
	if f.Pull, err = hub.PullFrom(ctx, f.Head); err != nil {
		return result, err
	} else if f.Pull.Number == 0 {
		comments, err := hub.maintainersComments(ctx, w.Number)
		f.Remarks = w.remarksIn(comments)
		return found("no pull request yet", f), err
	}
	f.Announced, err = hub.HasSaid(ctx, w.Number, announcement(f.Pull))
	return found(fmt.Sprintf("pull request #%d is %s", f.Pull.Number, f.Pull.State), f), err
}
