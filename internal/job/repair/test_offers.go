package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"mechanic/internal/check/suite"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/repair/mutate"
	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/lex"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// suggest offers what needs no model: a slip of one token put right, the test brought up to date, or the change taken back.
func (j *Tests) suggest(ctx context.Context, t task.Task, files map[string][]byte) (engine.Suggestions, error) {
	all := engine.Suggestions{By: task.Rule}
	j.mu.Lock()
	i := slices.IndexFunc(j.problems, func(p *testProblem) bool { return p.finding.Key == t.Key && p.finding.Fingerprint == t.Fingerprint })
	var p *testProblem
	if i >= 0 {
		p = j.problems[i]
	}
	j.mu.Unlock()
	if p == nil || p.data.InCheckout { // The rules need the failures themselves, which a task does not store, and a sandbox.
		return all, nil
	}
	all.Options, all.Doubt = j.slips(ctx, p, files)
	if p.data.Culprit != "" && !guard.IsTest(p.data.Culprit) {
		all.Doubt = "your change may have been meant"
		all.Options = append(all.Options, engine.Suggestion{
			Summary: fmt.Sprintf("take back the change at %s:%d", p.data.Culprit, p.culprit.Hunks()[0].Line()), Files: []diff.File{p.culprit.Reversed()},
		})
		if update := j.updatedTests(ctx, p, files); update != nil {
			at := len(all.Options)
			if changesOnlyValues(*p.culprit) { // which is rarely done by accident
				at = 0
			}
			all.Options = slices.Insert(all.Options, at, engine.Suggestion{Summary: "update the test to expect what the code now gives", Files: update})
		}
	}
	all.Sure, all.Provable = all.Doubt == "", all.Doubt != ""
	return all, context.Cause(ctx)
}

// slip is a mutant of one file.
type slip struct {
	path string
	mutate.Mutant
}

func (s slip) edit(files map[string][]byte) []diff.File {
	return []diff.File{{Path: s.path, Before: files[s.path], After: s.Apply(files[s.path])}}
}

// slips tries the likeliest mutants in the sandbox for a while, and returns those that pass, and why the first may not be the fix.
func (j *Tests) slips(ctx context.Context, p *testProblem, files map[string][]byte) (passed []engine.Suggestion, doubt string) {
	const mostOffered, leastTrials = 3, 5
	const leastRival = 0.4 // how likely a slip must be, beside the first that passes, to be tried against it
	patience := 30 * time.Second
	if p.culprit != nil { // there are other offers to wait for
		patience = 5 * time.Second
	}
	if p.data.Took*leastTrials > patience || slices.ContainsFunc(p.failures, diagnostic.Diagnostic.FailedToLoad) {
		return nil, ""
	}
	slips := slipsOf(p, files)
	// If the change was itself one token, any other slip would only make up for it, as `> 49` does for `>= 50`.
	if p.culprit != nil && slices.ContainsFunc(slips, func(s slip) bool { return p.data.takesBack(s.edit(files)) != "" }) {
		return nil, ""
	}
	var first slip
	started := time.Now()
	for _, s := range slips {
		if time.Since(started) > patience || ctx.Err() != nil || len(passed) == mostOffered || s.Weight < first.Weight*leastRival {
			break
		}
		edit := s.edit(files)
		if !j.mends(ctx, edit, p.data) {
			continue
		}
		summary := s.Describe(files[s.path])
		passed = append(passed, engine.Suggestion{Summary: summary, Files: edit})
		if len(passed) == 1 {
			first = s
		} else if s.path != first.path || s.Line != first.Line {
			doubt = cmp.Or(doubt, "another edit passes too: "+summary)
		}
	}
	return passed, doubt
}

// mends reports whether a mutant passes. Many loop for ever, so neither run is given all of gates.timeout.
func (j *Tests) mends(ctx context.Context, edit []diff.File, data testsToFix) bool {
	trial := suite.Trial{In: j.sandbox, Edit: edit, Timeout: 2*data.Took + time.Second}
	if j.judgeLead(ctx, trial, data).Status != task.Pass {
		return false
	}
	trial.Timeout = limitFor(max(j.monitor.State().WholeTook, data.Took))
	return j.judgeRelated(ctx, trial, data, edit).Status == task.Pass
}

// slipsOf lists the mutants of the likeliest places, or of the lines that broke the tests.
func slipsOf(p *testProblem, files map[string][]byte) (all []slip) {
	const mostPlaces, fade = 3, 0.5
	weight := 1.0
	for _, place := range p.data.Places[:min(len(p.data.Places), mostPlaces)] {
		for _, m := range mutate.Of(files[place.Path], lang.Of(place.Path).Dialect, place.From, place.To) {
			if m.Weight *= weight; p.culprit == nil || guard.IsTest(p.culprit.Path) || p.culprit.Path == place.Path && adds(*p.culprit, m.Line) {
				all = append(all, slip{place.Path, m})
			}
		}
		weight *= fade
	}
	slices.SortStableFunc(all, func(a, b slip) int { return cmp.Compare(b.Weight, a.Weight) })
	return all
}

// adds reports whether a change wrote a line, counted from 1.
func adds(f diff.File, line int) bool {
	return slices.ContainsFunc(diff.Lines(diff.Shown(f.Before), diff.Shown(f.After)), func(s diff.Span) bool { return s.ReplStart < line && line <= s.ReplEnd })
}

// changesOnlyValues reports whether a change leaves all but some strings, numbers and comments as they were.
func changesOnlyValues(f diff.File) bool {
	dialect := lang.Of(f.Path).Dialect
	return slices.EqualFunc(lex.Code(f.Before, dialect), lex.Code(f.After, dialect), func(a, b lex.Token) bool {
		return a.In(f.Before) == b.In(f.After) || a.Kind == b.Kind && (a.Kind == lex.String || a.Kind == lex.Number || a.Kind == lex.Text)
	})
}

// updatedTests puts what each failed assertion got in the place of what it expects, and goes on
// to the assertions that this uncovers. It returns nil unless the tests then pass.
func (j *Tests) updatedTests(ctx context.Context, p *testProblem, files map[string][]byte) (edit []diff.File) {
	const mostRounds = 5
	failures := p.failures
	for range mostRounds {
		for _, d := range failures {
			i := diff.Index(edit, d.File)
			if i < 0 {
				i, edit = len(edit), append(edit, diff.File{Path: d.File, Before: files[d.File], After: files[d.File]})
			}
			if edit[i].After = expecting(d, edit[i].After); edit[i].After == nil {
				return nil
			}
		}
		result, err := j.monitor.Try(ctx, suite.Trial{In: j.sandbox, Edit: edit, Select: filesOf(p.failures), Timeout: limitFor(p.data.Took)})
		if err != nil {
			return nil
		}
		if !slices.ContainsFunc(p.failures, func(d diagnostic.Diagnostic) bool { return !result.Passes(d.ID) }) {
			return edit
		}
		failures = slices.DeleteFunc(result.Failures, func(d diagnostic.Diagnostic) bool { return !hasID(p.failures, d.ID) })
		if len(failures) == 0 { // the run gave no verdict
			return nil
		}
	}
	return nil
}
