package improve

import (
	"context"
	"math"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/check/gate"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

const unlimited = math.MaxInt

// sieve runs one of the project's gates on many suggestions at once. When that
// fails, the output says where to look, and halving finds whatever it does not.
type sieve struct {
	gating
	gate int
	runs int // that it may still make
	// heard holds each complaint of every run so far.
	heard []complaint
	// untouched is the gate's result with no suggestion, once that has been needed.
	untouched *task.Check
}

func (g gating) sieve(gate, runs int) *sieve { return &sieve{gating: g, gate: gate, runs: runs} }

func (s *sieve) sift(ctx context.Context, entries []*entry) error {
	if len(entries) == 0 || s.runs == 0 {
		return nil
	}
	files, group, clashing := combine(entries)
	check, err := s.run(ctx, files)
	if err != nil {
		return err
	}
	shared, err := s.holdsForAll(ctx, check)
	switch {
	case err != nil:
	case shared || len(group) == 1:
		for _, e := range group {
			e.set(s.gate, check)
		}
	default:
		err = s.divide(ctx, group, files, check)
	}
	if err != nil {
		return err
	}
	return s.sift(ctx, clashing)
}

// combine puts as many edits as fit together into one set of files.
func combine(entries []*entry) (files []diff.File, group, clashing []*entry) {
	for _, e := range entries {
		i := slices.IndexFunc(files, func(f diff.File) bool { return f.Path == e.file.Path })
		if i < 0 {
			files = append(files, e.file)
		} else if merged, ok := diff.Merge(e.file.Before, files[i].After, e.file.After); ok {
			files[i].After = merged
		} else {
			clashing = append(clashing, e)
			continue
		}
		group = append(group, e)
	}
	return files, group, clashing
}

func (s *sieve) run(ctx context.Context, files []diff.File) (task.Check, error) {
	s.runs--
	release, err := s.Gates.Copy(s.base, s.base).Hold(ctx)
	if err != nil {
		return task.Check{}, err
	}
	defer release()
	for _, f := range files {
		if err := s.dir().Swap(f); err != nil {
			return task.Check{}, err
		}
	}
	check := s.Gates.Checks(s.base)[s.gate-typesGate].Run(ctx, s.live, files)
	s.heard = append(s.heard, complaints(check)...)
	return check, gate.CannotRun(ctx, check)
}

// holdsForAll reports whether a group's result is each member's: a pass, or a doubt that the base raises by itself.
func (s *sieve) holdsForAll(ctx context.Context, check task.Check) (bool, error) {
	if check.Status != task.Unclear {
		return check.Status != task.Fail, nil
	}
	if s.untouched == nil {
		s.runs++
		untouched, err := s.run(ctx, nil)
		if err != nil {
			return false, err
		}
		s.untouched = &untouched
	}
	return s.untouched.Summary == check.Summary, nil
}

// divide finds out who in a group made it fail.
func (s *sieve) divide(ctx context.Context, group []*entry, files []diff.File, check task.Check) error {
	if blamed := s.blame(group, files, check); s.gate != testsGate && len(blamed) > 0 {
		return s.convict(ctx, group, blamed, check)
	}
	output := ansi.Strip(check.Output)
	// For one that is rejected already, only the record is at stake, and that is not worth a run each.
	if called, rest := partition(group, func(e *entry) bool { return !e.standing() && callsFunction(output, e.suggestion) }); len(called) > 0 {
		check.Summary = "a test that calls it failed, in a run with other suggestions"
		for _, e := range called {
			e.set(s.gate, check)
		}
		return s.sift(ctx, rest)
	}
	for _, part := range split(group, output) {
		if err := s.sift(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

// split parts a group by what its failure mentions, or else in half. That only decides where to look first.
func split(group []*entry, output string) [][]*entry {
	if called, rest := partition(group, func(e *entry) bool { return callsFunction(output, e.suggestion) }); len(called) > 0 {
		return append(slices.Collect(slices.Chunk(called, 1)), rest)
	}
	if tested, rest := partition(group, func(e *entry) bool { return testsFile(output, e.suggestion) }); len(tested) > 0 && len(rest) > 0 {
		return [][]*entry{rest, tested}
	}
	return [][]*entry{group[:len(group)/2], group[len(group)/2:]}
}

// convict fails those with a complaint in their own lines, without running them alone.
// A complaint that is made again in their absence was not about them, and they are tried afresh.
func (s *sieve) convict(ctx context.Context, group []*entry, blamed map[*entry][]complaint, check task.Check) error {
	accused, others := partition(group, func(e *entry) bool { return blamed[e] != nil })
	before := len(s.heard)
	if err := s.sift(ctx, others); err != nil {
		return err
	}
	since := slices.Clone(s.heard[before:])
	for _, e := range accused {
		own := slices.DeleteFunc(blamed[e], func(c complaint) bool { return slices.ContainsFunc(since, c.sameAs) })
		if len(own) > 0 {
			e.set(s.gate, failure(check, own))
		} else if err := s.sift(ctx, []*entry{e}); err != nil {
			return err
		}
	}
	return nil
}

func partition(entries []*entry, test func(*entry) bool) (yes, no []*entry) {
	for _, e := range entries {
		if test(e) {
			yes = append(yes, e)
		} else {
			no = append(no, e)
		}
	}
	return yes, no
}
