package issue

import (
	"context"
	"fmt"
	"slices"

	"mechanic/internal/engine"
	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
)

// readIssue reads the issue, and looks for its pull request.
func (w *work) readIssue(ctx context.Context, _ *engine.Run) (result engine.Result, err error) {
	hub, err := w.connect(ctx)
	switch {
	case err != nil:
		return result, err
	case hub.String() != w.Repo:
		return result, engine.End{State: task.Stale, Reason: "the project's repository is now " + hub.String()}
	case hub.anonymous && !w.dry():
		return result, github.ErrNoToken
	}
	f := facts{Dry: w.dry()}
	if f.Issue, err = hub.Issue(ctx, w.Number); github.IsGone(err) {
		return result, decline("the issue no longer exists")
	} else if err != nil {
		return result, err
	}
	const longest = 16000
	f.Issue.Title, f.Issue.Body = w.Masker.Mask(f.Issue.Title), clip.Chars(w.asShown(f.Issue.Body), longest)
	if f.Head, f.Pull, err = hub.pullFor(ctx, w.Number, w.Followed); err != nil {
		return result, err
	}
	note := "no pull request yet"
	if f.Pull.Number != 0 {
		note = fmt.Sprintf("pull request #%d is %s", f.Pull.Number, f.Pull.State)
	}
	if f.Revising = f.Pull.State == github.Open; f.Revising {
		f.Announced, err = hub.HasSaid(ctx, w.Number, announcement(f.Pull))
		return found(note, f), err
	}
	comments, err := hub.maintainersComments(ctx, w.Number, f.Pull.Number)
	if f.Pull.Number != 0 && w.startsAfresh(f.Issue, f.Pull, comments) {
		f.Head, f.Pull = nextHead(f.Head), github.Pull{}
		note += "; starting afresh on " + f.Head.Branch
	}
	f.Remarks, f.Heard = w.remarksIn(comments), newestCommand(comments)
	return found(note, f), err
}

// startsAfresh reports whether someone has asked for a fix since a pull request ended.
func (w *work) startsAfresh(issue github.Issue, ended github.Pull, comments []github.Comment) bool {
	if !issue.Open {
		return false
	} else if unasked(w.t) || len(w.Events) > 0 {
		return slices.ContainsFunc(comments, func(c github.Comment) bool { return c.ID == w.Command && !c.Created.Before(ended.Closed) })
	}
	// A merge into any branch but the default one leaves its issue open.
	return ended.State == github.Closed || w.t.Mode.Force
}
