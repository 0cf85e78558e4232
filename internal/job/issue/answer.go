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

// answer tells whoever gave a command why it led to no pull request.
type answer struct {
	Repo    string `json:"repo"`
	Issue   int    `json:"issue"`
	Command int64  `json:"command"`
	Body    string `json:"body"`
}

// post comments on the issue. If that fails, again says whether it is worth retrying.
func (a answer) post(ctx context.Context, hub *hub) (again bool, err error) {
	err = hub.SayOnce(ctx, a.Issue, fmt.Sprint("answer to ", a.Command), a.Body)
	failure, ok := errors.AsType[*github.Error](err)
	return ok && !failure.Retry.IsZero() || isBadToken(err) || ctx.Err() != nil, err
}

// answerCommand returns a line for the timeline. An answer that cannot be posted now is left for a poll.
func (w *work) answerCommand(ctx context.Context) string {
	a := answer{w.Repo, w.Number, w.Command, "mechanic did not open a pull request: " + w.prose(w.publicReason())}
	hub, err := w.connect(ctx)
	again := false
	if err == nil {
		again, err = a.post(ctx, hub)
	}
	if err == nil {
		return "answered " + w.By + " on the issue"
	}
	if again {
		unsaved := updateList(w.Job, pendingAnswersKey, func(pending []answer) []answer { return append(pending, a) })
		if unsaved == nil {
			return "the command will be answered later: " + err.Error()
		}
	}
	return "the command could not be answered: " + err.Error()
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
