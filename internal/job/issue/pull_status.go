package issue

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mechanic/internal/ops/github"
	"mechanic/internal/store"
)

const followedKey, pulseKey = "issue/pulls", "issue/pulse"

// followed is a pull request whose changes of state are noted in its task's
// timeline. A closed one stays on the list, since it can be reopened.
type followed struct {
	Task  int64            `json:"task"`
	Repo  string           `json:"repo"`
	Pull  int              `json:"pull"`
	State github.PullState `json:"state"`
	Due   bool             `json:"due,omitempty"` // it may have changed since State was read
}

// updateList changes a stored list under a lock, since a poll and an ending task may both do so.
func updateList[T any](j *Job, key string, change func([]T) []T) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	list, err := store.Recall[[]T](j.Store, key)
	if err != nil {
		return err
	}
	return store.Remember(j.Store, key, change(list))
}

// follow records a pull request's state, in place of what was known of it.
func (j *Job) follow(pull followed) error {
	return updateList(j, followedKey, func(pulls []followed) []followed {
		pulls = slices.DeleteFunc(pulls, func(p followed) bool { return p.Task == pull.Task })
		if pull.State != github.Merged {
			pulls = append(pulls, pull)
		}
		return pulls[max(0, len(pulls)-store.Kept):]
	})
}

func (j *Job) markDue(changed func(pull int) bool) error {
	return updateList(j, followedKey, func(pulls []followed) []followed {
		for i, p := range pulls {
			pulls[i].Due = p.Due || changed(p.Pull)
		}
		return pulls
	})
}

// FollowUp checks on pull requests and posts pending answers, for a project that is not polled. It makes
// no request if there are none, and one (a 304) if the repository has not changed.
func (j *Job) FollowUp(ctx context.Context) error {
	pulls, badPulls := store.Recall[[]followed](j.Store, followedKey)
	pending, badPending := store.Recall[[]answer](j.Store, pendingAnswersKey)
	last, badPulse := store.Recall[github.Pulse](j.Store, pulseKey)
	if err := errors.Join(badPulls, badPending, badPulse); err != nil || len(pulls)+len(pending) == 0 {
		return err
	}
	hub, err := j.connect(ctx)
	if err != nil {
		return err
	}
	pulse, changed, err := hub.Pulse(ctx, last)
	if changed {
		if err = j.markDue(func(int) bool { return true }); err == nil {
			err = store.Remember(j.Store, pulseKey, pulse)
		}
	}
	if err != nil {
		return err
	}
	return j.reportOutcomes(ctx, hub)
}

// reportOutcomes notes pull requests' new states, and posts the pending answers.
func (j *Job) reportOutcomes(ctx context.Context, hub *hub) error {
	return errors.Join(j.notePulls(ctx, hub), j.postPendingAnswers(ctx, hub))
}

func (j *Job) notePulls(ctx context.Context, hub *hub) error {
	pulls, err := store.Recall[[]followed](j.Store, followedKey)
	if err != nil {
		return err
	}
	for _, p := range pulls {
		if !p.Due || p.Repo != hub.String() {
			continue
		}
		now, err := hub.Pull(ctx, p.Pull)
		if github.IsGone(err) {
			now.State = github.Closed
		} else if err != nil {
			return err
		}
		if now.State != p.State && !j.notePull(p, now.State) {
			continue
		}
		p.State, p.Due = now.State, false
		if err := j.follow(p); err != nil {
			return err
		}
	}
	return nil
}

// notePull adds a pull request's new state to its task's timeline, and reports false
// if that must be retried. A task that was pruned needs no note.
func (j *Job) notePull(p followed, state github.PullState) bool {
	if _, err := j.Store.Task(p.Task); err != nil {
		return true
	}
	what := map[github.PullState]string{github.Open: "reopened", github.Closed: "closed without being merged", github.Merged: "merged"}
	return j.Note(p.Task, fmt.Sprintf("pull request #%d was %s", p.Pull, what[state])) == nil
}
