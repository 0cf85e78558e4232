package issue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mechanic/internal/ops/github"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

const pendingAnswersKey = "issue/answers"

// answer tells whoever gave a command why it led to no pull request, or a pull request why it was not revised.
type answer struct {
	Repo    string `json:"repo"`
	Issue   int    `json:"issue"`
	Command int64  `json:"command"`
	Body    string `json:"body"`
	// Subject is set for a round of revision, in place of Command.
	Subject string `json:"subject,omitempty"`
}

// post comments on the issue. If that fails, again says whether it is worth retrying.
func (a answer) post(ctx context.Context, hub *hub) (again bool, err error) {
	err = hub.SayOnce(ctx, a.Issue, cmp.Or(a.Subject, fmt.Sprint("answer to ", a.Command)), a.Body)
	failure, ok := errors.AsType[*github.Error](err)
	return ok && !failure.Retry.IsZero() || isBadToken(err) || ctx.Err() != nil, err
}

func (w *work) answerCommand(ctx context.Context) string {
	what := "mechanic did not open a pull request: "
	if w.Revising {
		what = fmt.Sprintf("mechanic did not revise pull request #%d: ", w.Pull.Number)
	}
	return w.send(ctx, answer{Repo: w.Repo, Issue: w.Number, Command: w.Command, Body: what + w.prose(w.publicReason())})
}

// send returns a line for the timeline. An answer that cannot be posted now is left for a poll.
func (w *work) send(ctx context.Context, a answer) string {
	hub, err := w.connect(ctx)
	again := false
	if err == nil {
		again, err = a.post(ctx, hub)
	}
	if err == nil {
		return fmt.Sprintf("answered on #%d", a.Issue)
	}
	if again {
		unsaved := updateList(w.Job, pendingAnswersKey, func(pending []answer) []answer { return append(pending, a) })
		if unsaved == nil {
			return "the answer will be posted later: " + err.Error()
		}
	}
	return "the answer could not be posted: " + err.Error()
}

// publicReason says why a task ended, in words that may be posted. It leaves out local errors,
// which may name servers and folders, and gate output that may be private.
func (w *work) publicReason() string {
	t := w.t
	if last := t.Last(); (t.State == task.Failed || t.State == task.Reverted) && (last == nil || last.Reason != t.Reason) {
		return fmt.Sprintf("the step %q could not be carried out. Task %d in mechanic's history says why.", t.Steps[len(t.Steps)-1].Name, t.ID)
	} else if t.State == task.Reverted && !w.mayQuoteGates() {
		return fmt.Sprintf("the fix did not pass its checks. Task %d in mechanic's history says why.", t.ID)
	}
	return cmp.Or(t.Reason, string(t.State))
}

func (j *Job) postPendingAnswers(ctx context.Context, hub *hub) error {
	pending, err := store.Recall[[]answer](j.Store, pendingAnswersKey)
	for _, a := range pending {
		if a.Repo != hub.String() {
			continue
		}
		if again, err := a.post(ctx, hub); again {
			return err
		}
		err = errors.Join(err, updateList(j, pendingAnswersKey, func(pending []answer) []answer {
			return slices.DeleteFunc(pending, func(other answer) bool { return other == a })
		}))
	}
	return err
}
