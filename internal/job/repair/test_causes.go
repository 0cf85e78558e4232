package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"mechanic/internal/check/suite"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/repair/suspect"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// testProblem is some tests that fail for one cause.
type testProblem struct {
	failures []diagnostic.Diagnostic
	// culprit is the developer's hunk that broke them, as a change from the file without it. It may be nil.
	culprit *diff.File
	old     bool
	finding task.Finding
	data    testsToFix
}

// examine brings the problems up to date with the failures. One whose files have not changed is kept as it is.
func (j *Tests) examine(ctx context.Context, state suite.State) {
	j.examining.Lock()
	defer j.examining.Unlock()
	if j.settleAges(ctx, state); !j.Repairs || ctx.Err() != nil {
		return
	}
	j.OnChange()
	withOld := j.takesOld()
	var failing []suite.Failure
	for _, f := range state.Failures {
		if old, _ := j.isOld(f.ID); f.Standing == suite.Confirmed && (withOld || !old) {
			failing = append(failing, f)
		}
	}
	j.mu.Lock()
	problems := slices.Clone(j.problems)
	j.mu.Unlock()
	problems = slices.DeleteFunc(problems, func(p *testProblem) bool {
		mended := slices.ContainsFunc(p.failures, func(d diagnostic.Diagnostic) bool {
			return !slices.ContainsFunc(failing, func(f suite.Failure) bool { return f.ID == d.ID })
		})
		// The sandbox has nothing to say of tests that only run in the checkout.
		return !j.isCurrent(p.finding, p.data) || mended && (state.InCheckout || !p.data.InCheckout)
	})
	failing = slices.DeleteFunc(failing, func(f suite.Failure) bool { return slices.ContainsFunc(problems, hasFailure(f.ID)) })
	problems = append(problems, j.causes(ctx, failing, state)...)
	if ctx.Err() != nil {
		return
	}
	j.mu.Lock()
	j.problems, j.examined = problems, true
	j.mu.Unlock()
	if len(j.Status().New) == 0 && len(state.NoVerdict) == 0 && !j.monitor.HasUntested() {
		j.lastPass.note(ctx, j.monitor.SourceFiles())
	}
}

func hasFailure(id string) func(*testProblem) bool {
	return func(p *testProblem) bool { return hasID(p.failures, id) }
}

func (j *Tests) hasTask(id string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.ContainsFunc(j.problems, hasFailure(id))
}

// causes groups failures by the hunk that broke them, or else by the function that is likeliest to be wrong.
func (j *Tests) causes(ctx context.Context, failing []suite.Failure, state suite.State) (problems []*testProblem) {
	const mostRanked = 30 // the rest join the first failure in their file
	var fresh []diagnostic.Diagnostic
	var took time.Duration
	for _, f := range failing {
		if old, _ := j.isOld(f.ID); !old {
			fresh = append(fresh, f.Diagnostic)
		}
		took = max(took, f.Took)
	}
	var changes []diff.File
	var culprits map[string]*diff.File
	if len(fresh) > 0 {
		changes = j.lastPass.changes(ctx)
	}
	if !state.InCheckout {
		culprits = j.blame(ctx, fresh, changes, took)
	}
	byCause := map[string]*testProblem{}
	for i, f := range failing {
		old, culprit, cause := !hasID(fresh, f.ID), culprits[f.ID], f.File
		if culprit != nil {
			cause = fmt.Sprintf("%p", culprit)
		} else if i < mostRanked && ctx.Err() == nil {
			if places := j.rank([]diagnostic.Diagnostic{f.Diagnostic}, nil); places != nil {
				cause = fmt.Sprint(places[0].Path, places[0].From)
			}
		}
		p := byCause[fmt.Sprint(old, cause)]
		if p == nil {
			p = &testProblem{culprit: culprit, old: old}
			byCause[fmt.Sprint(old, cause)], problems = p, append(problems, p)
		}
		p.failures = append(p.failures, f.Diagnostic)
		byCause[fmt.Sprint(old, f.File)] = cmp.Or(byCause[fmt.Sprint(old, f.File)], p)
	}
	for _, p := range problems[:min(len(problems), mostProblems)] {
		j.describe(p, changes, state, took)
	}
	return slices.DeleteFunc(problems, func(p *testProblem) bool { return p.finding.Key == "" })
}

func (j *Tests) rank(failures []diagnostic.Diagnostic, broke []diff.File) []suspect.Place {
	return suspect.Rank(suspect.Evidence{
		Root: j.Config.Root, Files: j.monitor.SourceFiles(), Failures: failures, Broke: broke,
		Read: func(path string) []byte {
			if j.Guard.Forbids(path, []string{path}) != nil {
				return nil
			}
			return j.read(path)
		},
	})
}

// blame takes the developer's hunks back one at a time in the sandbox, and returns for each test the first without which it passes.
func (j *Tests) blame(ctx context.Context, failures []diagnostic.Diagnostic, changes []diff.File, took time.Duration) map[string]*diff.File {
	const patience = 30 * time.Second
	culprits := map[string]*diff.File{}
	if len(failures) == 0 || len(changes) == 0 {
		return nil
	}
	left, started := slices.Clone(failures), time.Now()
	for _, hunk := range hunksOf(changes, j.rank(failures, changes)) {
		if len(left) == 0 || time.Since(started) > patience {
			break
		}
		result, _ := j.monitor.Try(ctx, suite.Trial{In: j.sandbox, Edit: []diff.File{reversed(hunk)}, Select: filesOf(left), Timeout: limitFor(took)})
		left = slices.DeleteFunc(left, func(d diagnostic.Diagnostic) bool {
			if result.Passes(d.ID) {
				culprits[d.ID] = &hunk
			}
			return culprits[d.ID] != nil
		})
	}
	return culprits
}

// limitFor is how long a trial may take, of tests that usually take some time. A wrong edit may loop for ever.
func limitFor(took time.Duration) time.Duration { return 5*took + 10*time.Second }

func reversed(f diff.File) diff.File {
	return diff.File{Path: f.Path, Before: f.After, After: f.Before}
}

// hunksOf returns each hunk as the only change to its file, those in the likeliest places first. Whole files
// follow, since hunks may depend on each other, and tests come last.
func hunksOf(changes []diff.File, likeliest []suspect.Place) []diff.File {
	var single, whole []diff.File
	for _, f := range changes {
		n := len(f.Hunks())
		if f.Before == nil || f.After == nil {
			continue
		} else if n > 1 {
			whole = append(whole, f)
		}
		for i := range n {
			hunk := diff.File{Path: f.Path, Before: f.Before, After: f.After}
			if without := diff.Without([]diff.File{f}, []int{i}); without != nil {
				hunk.Before = without[0].After
			}
			single = append(single, hunk)
		}
	}
	rank := func(f diff.File) int {
		line := f.Hunks()[0].Line()
		if i := slices.IndexFunc(likeliest, func(p suspect.Place) bool { return p.Path == f.Path && p.From <= line && line <= p.To+1 }); i >= 0 {
			return i
		} else if guard.IsTest(f.Path) {
			return len(likeliest) + 1
		}
		return len(likeliest)
	}
	slices.SortStableFunc(single, func(a, b diff.File) int { return rank(a) - rank(b) })
	return append(single, whole...)
}
