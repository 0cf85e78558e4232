package repair

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check/suite"
	"mechanic/internal/store"
	"mechanic/internal/tree/git"
)

// testCount is how many tests passed when they were last counted.
type testCount struct {
	Branch string `json:"branch"`
	Passed int    `json:"passed"`
}

const testCountKey = "tests/count"

// Complete has the next Wait cover the whole suite, if only some tests have run since a save.
func (j *Tests) Complete() { j.monitor.RunRest() }

// Recount says so if fewer tests pass than at the last count on this branch, or with none than at its merge base.
// A deleted or skipped test fails nothing, so only the count shows it. Each drop is told once, since it may be meant.
func (j *Tests) Recount(ctx context.Context) (string, error) {
	status := j.Status()
	if len(status.New)+len(status.NoVerdict)+status.Flaky > 0 || status.Busy {
		return "", nil
	}
	now := testCount{Passed: status.Passed}
	now.Branch, _, _ = git.Open(j.Config.Root).Head(ctx) // outside git there is one count
	was, err := store.Recall[*testCount](j.Store, testCountKey)
	if was == nil || was.Branch != now.Branch {
		was = &testCount{}
		was.Passed, err = j.passingAtBase(ctx)
	}
	if err == nil && *was != now {
		err = store.Remember(j.Store, testCountKey, now)
	}
	if err != nil || now.Passed >= was.Passed {
		return "", err
	}
	return fmt.Sprintf("%s where %d did: a test was deleted or skipped, or no longer runs", english.Plural(now.Passed, "test passes", "tests pass"), was.Passed), nil
}

// passingAtBase is 0 where the base is no different, or is not known.
func (j *Tests) passingAtBase(ctx context.Context) (int, error) {
	back, _ := j.backToBase(ctx)
	if len(back) == 0 {
		return 0, nil
	}
	result, err := j.monitor.Try(ctx, suite.Trial{In: j.sandbox, Edit: back, Timeout: j.Config.Gates.Timeout.Duration})
	return len(slices.Compact(slices.Sorted(slices.Values(result.Passed)))), err
}
