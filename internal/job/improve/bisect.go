package improve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mechanic/internal/check/gate"
	"mechanic/internal/job/improve/edit"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/pathname"
)

const unlimited = math.MaxInt

// bisection runs one of the project's gates on many suggestions at once. When that fails,
// it finds the ones at fault from the output, or else by halving the group.
type bisection struct {
	gating
	gate int
	runs int // that it may still make
	// seen holds the diagnostics of every run so far.
	seen []diagnostic.Diagnostic
	// untouched is the gate's result with no suggestion, once that has been needed.
	untouched *task.Check
}

func (g gating) bisection(gate, runs int) *bisection {
	return &bisection{gating: g, gate: gate, runs: runs}
}

func (s *bisection) test(ctx context.Context, candidates []*candidate) error {
	if len(candidates) == 0 || s.runs == 0 {
		return nil
	}
	files, group, clashing := combine(candidates)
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
	return s.test(ctx, clashing)
}

// combine puts as many edits as fit together into one set of files.
func combine(candidates []*candidate) (files []diff.File, group, clashing []*candidate) {
	for _, e := range candidates {
		if merged, ok := together(files, e.files); ok {
			files, group = merged, append(group, e)
		} else {
			clashing = append(clashing, e)
		}
	}
	return files, group, clashing
}

func together(files, more []diff.File) (all []diff.File, ok bool) {
	all = slices.Clone(files)
	for _, f := range more {
		i := diff.Index(all, f.Path)
		if i < 0 {
			all = append(all, f)
		} else if all[i].After, ok = edit.Merge(f, all[i].After); !ok {
			return nil, false
		}
	}
	return all, true
}

func (s *bisection) run(ctx context.Context, files []diff.File) (task.Check, error) {
	s.runs--
	result, err := s.engine.Try(ctx, s.Gates.Copy(s.base, s.base), files, s.Gates.StrictChecks(s.base)[s.gate-typesGate])
	s.seen = append(s.seen, diagnosticsIn(result)...)
	return result, cmp.Or(err, gate.CannotRun(ctx, result))
}

// holdsForAll reports whether a group's result is each member's: a pass, or an unclear result that the base also has.
func (s *bisection) holdsForAll(ctx context.Context, check task.Check) (bool, error) {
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

// divide finds which members of a group made it fail.
func (s *bisection) divide(ctx context.Context, group []*candidate, files []diff.File, check task.Check) error {
	if blamed := s.blame(group, files, check); s.gate != testsGate && len(blamed) > 0 {
		return s.failBlamed(ctx, group, blamed, check)
	}
	output := ansi.Strip(check.Output)
	// A candidate that is rejected already needs this result only for the record, so it gets no run of its own.
	if called, rest := partition(group, func(e *candidate) bool { return !e.passing() && callsFunction(output, e.suggestion) }); len(called) > 0 {
		check.Summary = "a test that calls it failed, in a run with other suggestions"
		for _, e := range called {
			e.set(s.gate, check)
		}
		return s.test(ctx, rest)
	}
	for _, part := range split(group, output) {
		if err := s.test(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

// split divides a group by what its failure mentions, or else in half. That only decides where to look first.
func split(group []*candidate, output string) [][]*candidate {
	if called, rest := partition(group, func(e *candidate) bool { return callsFunction(output, e.suggestion) }); len(called) > 0 {
		return append(slices.Collect(slices.Chunk(called, 1)), rest)
	}
	if tested, rest := partition(group, func(e *candidate) bool { return testsFile(output, e.suggestion) }); len(tested) > 0 && len(rest) > 0 {
		return [][]*candidate{rest, tested}
	}
	return [][]*candidate{group[:len(group)/2], group[len(group)/2:]}
}

// failBlamed fails the candidates with a diagnostic in their own lines, without running them alone.
// If the diagnostic is still there without them, it was not theirs, and they are run again.
func (s *bisection) failBlamed(ctx context.Context, group []*candidate, blamed map[*candidate][]diagnostic.Diagnostic, check task.Check) error {
	suspects, others := partition(group, func(e *candidate) bool { return blamed[e] != nil })
	before := len(s.seen)
	if err := s.test(ctx, others); err != nil {
		return err
	}
	since := slices.Clone(s.seen[before:])
	for _, e := range suspects {
		own := slices.DeleteFunc(blamed[e], func(d diagnostic.Diagnostic) bool {
			return slices.ContainsFunc(since, func(again diagnostic.Diagnostic) bool { return again.ID == d.ID })
		})
		if len(own) > 0 {
			e.set(s.gate, ownFailure(check, own))
		} else if err := s.test(ctx, []*candidate{e}); err != nil {
			return err
		}
	}
	return nil
}

func partition(candidates []*candidate, test func(*candidate) bool) (yes, no []*candidate) {
	for _, e := range candidates {
		if test(e) {
			yes = append(yes, e)
		} else {
			no = append(no, e)
		}
	}
	return yes, no
}

// diagnosticsIn returns the errors and new warnings in a check's output that name a line.
func diagnosticsIn(check task.Check) []diagnostic.Diagnostic {
	all := toolchain.Read(diagnostic.Lines(strings.ReplaceAll(check.Output, ": warning: ", ": error: "))).Failures
	return slices.DeleteFunc(all, func(d diagnostic.Diagnostic) bool { return d.Line == 0 })
}

// blame gives each diagnostic to the suggestion whose function it is in, or that is alone in its file.
func (j *Job) blame(group []*candidate, files []diff.File, check task.Check) map[*candidate][]diagnostic.Diagnostic {
	blamed := map[*candidate][]diagnostic.Diagnostic{}
	for _, c := range diagnosticsIn(check) {
		// A tool may give the whole path, or one from a workspace's own folder.
		named := slices.DeleteFunc(slices.Clone(files), func(f diff.File) bool {
			return !strings.HasSuffix("/"+c.File, "/"+f.Path) && !strings.HasSuffix(f.Path, "/"+c.File)
		})
		if len(named) != 1 || check.Status != task.Fail {
			continue
		}
		file := named[0]
		holds := func(t edit.Touched) bool {
			at, ok := j.find(file.Path, file.After, t.Name)
			return t.File == file.Path && ok && at.Line <= c.Line && c.Line <= at.LastLine
		}
		here, _ := partition(group, func(e *candidate) bool { return slices.Contains(e.Files, file.Path) })
		if len(here) > 1 {
			here, _ = partition(here, func(e *candidate) bool { return slices.ContainsFunc(e.touched, holds) })
		}
		if len(here) == 1 { // Where two share the function, halving tells them apart.
			blamed[here[0]] = append(blamed[here[0]], c)
		}
	}
	return blamed
}

// ownFailure is a group's failed check, with only one member's diagnostics.
func ownFailure(check task.Check, own []diagnostic.Diagnostic) task.Check {
	check.Summary, check.Output = "", ""
	for _, d := range own {
		message := clip.Words(strings.TrimPrefix(d.Code+": "+d.Message, ": "), 300)
		check.Summary = cmp.Or(check.Summary, message)
		check.Output += fmt.Sprintf("%s:%d: %s\n", d.File, d.Line, message)
	}
	return check
}

// callsFunction reports whether a failure shows a call of a suggestion's function.
func callsFunction(output string, s suggestion) bool {
	name := s.Function[strings.LastIndexByte(s.Function, '.')+1:]
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\(`).MatchString(output)
}

// testsFile reports whether a test that failed is named for a suggestion's file.
func testsFile(output string, s suggestion) bool {
	stem := pathname.Stem(s.File)
	return regexp.MustCompile(`FAIL.*\b` + regexp.QuoteMeta(stem) + `\.(test|spec)\.`).MatchString(output)
}
