package issue

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"mechanic/internal/ops/github"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

const watchKey = "issue/watched"

// watchedPull is an open pull request of mechanic's, as it was last read. It is
// stored, so that a poll after a restart also costs only 304s.
type watchedPull struct {
	Repo    task.Hash        `json:"repo"`
	Number  int              `json:"number"`
	Title   string           `json:"title"`
	Updated time.Time        `json:"updated"`
	Pulse   github.PullPulse `json:"pulse"`
	Events  []string         `json:"events,omitempty"`
}

// watch returns mechanic's open pull requests, by issue. Those that the poll saw change are read again.
// Of the rest, whose checks or base may have changed, one is asked about each time, so that a poll stays small.
func (j *Job) watch(ctx context.Context, hub *hub, p pollState) (map[int]watchedPull, error) {
	before, err := store.Recall[map[int]watchedPull](j.Store, watchKey)
	if err != nil {
		return nil, err
	}
	outcomes, err := j.Ledger.Outcomes(ctx, hub.String())
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(outcomes, func(_ int, o Outcome) bool {
		_, open := p.Pulls[o.Pull]
		return !open
	})
	watched, turn := map[int]watchedPull{}, int(j.polls.Add(1))
	for i, issue := range slices.Sorted(maps.Keys(outcomes)) {
		pull := before[issue]
		if number := outcomes[issue].Pull; pull.Number != number || pull.Repo != p.Repo {
			pull = watchedPull{Repo: p.Repo, Number: number}
		}
		if updated := p.Pulls[pull.Number]; !updated.Equal(pull.Updated) || i == turn%len(outcomes) {
			if err := j.refresh(ctx, hub, &pull); github.IsGone(err) {
				continue
			} else if err != nil {
				return nil, err
			}
			pull.Updated = updated
		}
		watched[issue] = pull
	}
	if len(watched)+len(before) == 0 || reflect.DeepEqual(watched, before) {
		return watched, nil
	}
	return watched, store.Remember(j.Store, watchKey, watched)
}

func (j *Job) refresh(ctx context.Context, hub *hub, pull *watchedPull) error {
	pulse, changed, err := hub.PullPulse(ctx, pull.Number, pull.Pulse)
	if pull.Pulse = pulse; !changed || err != nil {
		return err
	}
	f, err := hub.feedbackOn(ctx, pull.Number)
	pull.Title, pull.Events = j.Masker.Mask(f.pull.Title), f.events()
	return err
}

// withWatched adds the issues that are no longer listed because they have a pull request.
func withWatched(entries []listedIssue, watched map[int]watchedPull) []listedIssue {
	for _, issue := range slices.Sorted(maps.Keys(watched)) {
		if !slices.ContainsFunc(entries, func(e listedIssue) bool { return e.Number == issue }) {
			entries = append(entries, listedIssue{Number: issue, Title: strings.TrimPrefix(watched[issue].Title, fmt.Sprintf("Fix #%d: ", issue))})
		}
	}
	return entries
}
