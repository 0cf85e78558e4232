package issue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/ops/github"
)

// An event is something on a pull request that calls for a revision. Its
// name, such as "review-7", is the same on every machine and at every poll.
const (
	commentEvent  = "comment"
	reviewEvent   = "review"
	checksEvent   = "checks"
	conflictEvent = "conflict"
)

func event(kind string, id any) string { return fmt.Sprint(kind, "-", id) }

func hasEvent(events []string, kind string) bool {
	return slices.ContainsFunc(events, func(name string) bool { return strings.HasPrefix(name, kind+"-") })
}

func describeEvents(events []string) string {
	var words []string
	for _, kind := range [][2]string{{commentEvent, "a request"}, {reviewEvent, "a review"}, {checksEvent, "a failed check"}, {conflictEvent, "a conflict"}} {
		if hasEvent(events, kind[0]) {
			words = append(words, kind[1])
		}
	}
	return english.WordSeries(words, "and")
}

// feedback is how a pull request stands on GitHub.
type feedback struct {
	pull github.Pull
	// reviews are those by people with write permission.
	reviews []github.Review
	// failed is empty until every check run has ended, so that one round sees all that is red.
	failed []github.FailedCheck
}

func (h *hub) feedbackOn(ctx context.Context, number int) (f feedback, err error) {
	if f.pull, err = h.Pull(ctx, number); err != nil || f.pull.State != github.Open {
		return f, err
	}
	if f.reviews, err = h.Reviews(ctx, number); err != nil {
		return f, err
	}
	if f.reviews, err = byMaintainers(ctx, h, f.reviews, func(r github.Review) github.User { return r.Author }); err != nil {
		return f, err
	}
	failed, running, err := h.FailedChecks(ctx, f.pull.Commit)
	if !running {
		f.failed = failed
	}
	return f, err
}

// events leaves out commands in comments, which the poll of the whole repository finds.
func (f feedback) events() (events []string) {
	for _, r := range f.reviews {
		if asksForChanges(r) {
			events = append(events, event(reviewEvent, r.ID))
		}
	}
	if len(f.failed) > 0 {
		events = append(events, event(checksEvent, shortHash(f.pull.Commit)))
	}
	if f.pull.Conflicts {
		events = append(events, event(conflictEvent, shortHash(f.pull.Commit)))
	}
	return events
}

// asksForChanges allows for a command, since GitHub lets nobody request changes to a pull request that their own token opened.
func asksForChanges(r github.Review) bool { return r.WantsChanges || r.Says(command) }
