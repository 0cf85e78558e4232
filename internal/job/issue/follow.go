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

// followed is a pull request whose fate is still to be written in its task's timeline.
// A closed one stays, since it can be reopened.
type followed struct {
	Task  int64            `json:"task"`
	Repo  string           `json:"repo"`
	Pull  int              `json:"pull"`
	State github.PullState `json:"state"`
	Due   bool             `json:"due,omitempty"` // it may have changed since State was read
}

// revise changes a stored list, which both a poll and an ending task may do.
func revise[T any](j *Job, key string, change func([]T) []T) error {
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
	return revise(j, followedKey, func(pulls []followed) []followed {
		pulls = slices.DeleteFunc(pulls, func(p followed) bool { return p.Task == pull.Task })
		if pull.State != github.Merged {
			pulls = append(pulls, pull)
		}
		return pulls[max(0, len(pulls)-store.Kept):]
	})
}

func (j *Job) markDue(changed func(pull int) bool) error {
	return revise(j, followedKey, func(pulls []followed) []followed {
		for i, p := range pulls {
			pulls[i].Due = p.Due || changed(p.Pull)
		}
		return pulls
	})
}

// FollowUp does for ended tasks what Find would, in a project that nothing polls.
// With nothing to follow it makes no request, and in a quiet repository one, for a 304.
func (j *Job) FollowUp(ctx context.Context) error {
	pulls, badPulls := store.Recall[[]followed](j.Store, followedKey)
	owed, badOwed := store.Recall[[]answer](j.Store, owedKey)
	last, badPulse := store.Recall[github.Pulse](j.Store, pulseKey)
	if err := errors.Join(badPulls, badOwed, badPulse); err != nil || len(pulls)+len(owed) == 0 {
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
	return j.settle(ctx, hub)
}

// settle notes what has become of pull requests, and posts the answers that are owed.
func (j *Job) settle(ctx context.Context, hub *hub) error {
	return errors.Join(j.notePulls(ctx, hub), j.postOwed(ctx, hub))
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
		if now.State != p.State && !j.noted(p, now.State) {
			continue
		}
		p.State, p.Due = now.State, false
		if err := j.follow(p); err != nil {
			return err
		}
	}
	return nil
}

// noted reports false if the task cannot take the note yet. One that has left the history needs none.
func (j *Job) noted(p followed, state github.PullState) bool {
	if _, err := j.Store.Task(p.Task); err != nil {
		return true
	}
	what := map[github.PullState]string{github.Open: "reopened", github.Closed: "closed without being merged", github.Merged: "merged"}
	return j.Note(p.Task, fmt.Sprintf("pull request #%d was %s", p.Pull, what[state])) == nil
}
