package repair

import (
	"context"
	"iter"
	"slices"
	"time"

	"mechanic/internal/check/suite"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/repair/suspect"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/text/diff"
)

// blame takes the developer's hunks back one at a time in the sandbox, and returns for each test the first without which it passes.
func (j *Tests) blame(ctx context.Context, failures []diagnostic.Diagnostic, changes []diff.File, took time.Duration) map[string]*diff.File {
	const patience = 30 * time.Second
	culprits := map[string]*diff.File{}
	if len(failures) == 0 || len(changes) == 0 {
		return nil
	}
	left, started := slices.Clone(failures), time.Now()
	for hunk := range hunksOf(changes, j.rank(failures, changes)) {
		if len(left) == 0 || time.Since(started) > patience || ctx.Err() != nil {
			break
		}
		result, _ := j.monitor.Try(ctx, suite.Trial{In: j.sandbox, Edit: []diff.File{hunk.Reversed()}, Select: filesOf(left), Timeout: limitFor(took)})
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

// hunksOf yields each hunk as the only change to its file, those in the likeliest places first and tests last. Whole files
// follow, since hunks may depend on each other. A formatter leaves thousands, so each is made only when its turn comes.
func hunksOf(changes []diff.File, likeliest []suspect.Place) iter.Seq[diff.File] {
	type hunk struct {
		file         diff.File
		number, rank int
	}
	rank := func(path string, line int) int {
		if i := slices.IndexFunc(likeliest, func(p suspect.Place) bool { return p.Path == path && p.From <= line && line <= p.To+1 }); i >= 0 {
			return i
		} else if guard.IsTest(path) {
			return len(likeliest) + 1
		}
		return len(likeliest)
	}
	var single []hunk
	var whole []diff.File
	for _, f := range changes {
		if f.Before == nil || f.After == nil {
			continue
		}
		hunks := f.Hunks()
		for i, h := range hunks {
			single = append(single, hunk{f, i, rank(f.Path, h.Line())})
		}
		if len(hunks) > 1 {
			whole = append(whole, f)
		}
	}
	slices.SortStableFunc(single, func(a, b hunk) int { return a.rank - b.rank })
	return func(yield func(diff.File) bool) {
		for _, h := range single {
			if without := diff.Without([]diff.File{h.file}, []int{h.number}); without != nil {
				h.file.Before = without[0].After
			}
			if !yield(h.file) {
				return
			}
		}
		slices.Values(whole)(yield)
	}
}
