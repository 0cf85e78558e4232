package repair

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"mechanic/internal/check/suite"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/git"
)

// testAges tells old failures from new. It is replaced, never changed.
type testAges struct {
	// Old has the age of each failure that has been compared with the base, by its ID.
	Old map[string]bool `json:"old"`
	// Whole means that every test has been run, so any other failure has been seen absent.
	Whole bool `json:"whole"`
}

const testAgesKey = "old/tests"

func (j *Tests) currentAges() *testAges {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.ages == nil {
		recalled, _ := store.Recall[testAges](j.Store, testAgesKey) // what cannot be recalled is worked out again
		j.ages = &recalled
	}
	return j.ages
}

func (j *Tests) isOld(id string) (old, known bool) {
	ages := j.currentAges()
	old, known = ages.Old[id]
	passed := j.monitor.HasPassed(id)
	return old && !passed, known || ages.Whole || passed
}

// settleAges forgets the failures that have passed, and compares with the base those whose age is not known.
func (j *Tests) settleAges(ctx context.Context, state suite.State) {
	was := j.currentAges()
	now := &testAges{Old: map[string]bool{}, Whole: was.Whole || state.Whole && len(state.Suites) > 0 && len(state.NoVerdict) == 0}
	maps.Copy(now.Old, was.Old)
	maps.DeleteFunc(now.Old, func(id string, _ bool) bool { return j.monitor.HasPassed(id) })
	var unknown []diagnostic.Diagnostic
	for _, f := range state.Failures {
		if _, known := j.isOld(f.ID); !known && f.Standing == suite.Confirmed {
			unknown = append(unknown, f.Diagnostic)
		}
	}
	atBase := j.failingAtBase(ctx, unknown, state.InCheckout)
	for _, d := range unknown {
		now.Old[d.ID] = hasID(atBase, d.ID)
	}
	if ctx.Err() != nil {
		return
	}
	j.mu.Lock()
	j.ages = now
	j.mu.Unlock()
	if !bytes.Equal(task.Encode(now), task.Encode(was)) {
		_ = store.Remember(j.Store, testAgesKey, now) // it only spares the next start this work
	}
}

// failingAtBase runs some failed tests on the files of the branch's merge base, and returns those that fail there too.
func (j *Tests) failingAtBase(ctx context.Context, failed []diagnostic.Diagnostic, inCheckout bool) []diagnostic.Diagnostic {
	if len(failed) == 0 {
		return nil
	}
	back, known := j.backToBase(ctx)
	if !known {
		return nil
	}
	if len(back) == 0 {
		return failed
	} else if inCheckout { // which cannot be put back to the base
		return nil
	}
	result, _ := j.monitor.Try(ctx, suite.Trial{In: j.sandbox, Edit: back, Select: filesOf(failed), Timeout: j.Config.Gates.Timeout.Duration})
	return result.Failures
}

// backToBase returns the changes that turn the working tree into the branch's merge base, or false if there is none.
func (j *Tests) backToBase(ctx context.Context) (back []diff.File, known bool) {
	repo := git.Open(j.Config.Root)
	base := repo.MergeBase(ctx)
	changed, err := repo.ChangedSince(ctx, base)
	if base == "" || err != nil {
		return nil, false
	}
	for _, path := range j.Files.Keep(ctx, changed) {
		f := diff.File{Path: path, Before: j.read(path)}
		f.After, _ = repo.CheckedOut(ctx, base, path) // nil if the base has no such file
		if f.Changed() {
			back = append(back, f)
		}
	}
	return back, true
}

func hasID(all []diagnostic.Diagnostic, id string) bool {
	return slices.ContainsFunc(all, func(d diagnostic.Diagnostic) bool { return d.ID == id })
}

// filesOf selects the files of some tests, and not the tests alone, since one may fail only after its neighbours.
func filesOf(tests []diagnostic.Diagnostic) suite.Selection {
	paths := diagnostic.Files(tests)
	if slices.Contains(paths, "") {
		return suite.Selection{}
	}
	return suite.Selection{Changed: paths}
}
