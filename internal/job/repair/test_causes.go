package repair

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mechanic/internal/check/suite"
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
	j.settleAges(ctx, state)
	if !j.Repairs || ctx.Err() != nil {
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
	found, undescribed := j.causes(ctx, failing, state)
	if ctx.Err() != nil {
		return
	}
	j.mu.Lock()
	j.problems, j.undescribed, j.examined = slices.Concat(problems, found), undescribed, true
	j.mu.Unlock()
	// Until every test has run, work that is older than the last save may yet prove to have broken one.
	if state.Whole && len(j.Status().New) == 0 && len(state.NoVerdict) == 0 && !j.monitor.HasUntested() {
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
func (j *Tests) causes(ctx context.Context, failing []suite.Failure, state suite.State) (problems []*testProblem, leftOut int) {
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
	type cause struct {
		old     bool
		culprit *diff.File
		path    string // of the likeliest function, or else of the test
		line    int
	}
	byCause := map[cause]*testProblem{}
	for i, f := range failing {
		inFile := cause{old: !hasID(fresh, f.ID), path: f.File}
		c := inFile
		if culprit := culprits[f.ID]; culprit != nil {
			c = cause{culprit: culprit}
		} else if i < mostRanked && ctx.Err() == nil {
			if places := j.rank([]diagnostic.Diagnostic{f.Diagnostic}, nil); places != nil {
				c.path, c.line = places[0].Path, places[0].From
			}
		}
		p := byCause[c]
		if p == nil {
			p = &testProblem{culprit: c.culprit, old: c.old}
			byCause[c], problems = p, append(problems, p)
		}
		p.failures = append(p.failures, f.Diagnostic)
		if c.culprit == nil { // a hunk answers only for the tests that pass without it
			byCause[inFile] = cmp.Or(byCause[inFile], p)
		}
	}
	described := problems[:min(len(problems), mostProblems)]
	for _, p := range described {
		if ctx.Err() == nil {
			j.describe(p, changes, state, took)
		}
	}
	return described, len(problems) - len(described)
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
