package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mechanic/internal/check"
	"mechanic/internal/check/analysis"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/job/repair/quickfix"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// Next is the one edit that ends a problem's errors and brings no new one.
func (j *Diagnostics) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	data, err := task.Decode[errorsToFix](t.Data)
	if err != nil {
		return nil, err
	}
	if instead, _, err := j.notNow(t, t.File, j.fingerprint(t.Files, data)); instead != nil || err != nil {
		return instead, err
	}
	changes := j.lastPass.changes(ctx)
	step := j.edit(t)
	step.Rules = j.rulesFor(append(slices.Clone(t.Files), slices.DeleteFunc(t.EditedBy(task.Rule), func(path string) bool { return slices.Contains(t.Files, path) })...))
	step.Brief = diagnosticsBrief(t, data, step.Rules.Editable, changes)
	step.Suggest = func(ctx context.Context, _ map[string][]byte) (engine.Suggestions, error) {
		return j.suggest(ctx, t, changes)
	}
	step.VetModel = func(files []diff.File) error {
		return cmp.Or(quickfix.Silences(files), quickfix.TakesBack(j.quickfixProject(changes), files))
	}
	step.NeedsPerson = guard.ChangesAJudge
	step.Checks = []check.Check{j.checkOf(data)}
	if j.Types != nil {
		step.Checks = append(step.Checks, j.Types.checkOf(errorsToFix{}))
	}
	if line := j.Config.Repair.Verify; line != "" {
		step.Checks = append(step.Checks, j.verify(line))
	}
	return step, nil
}

// rulesFor lets a step edit those of some files that are not protected, tests among them.
func (j *monitored) rulesFor(paths []string) guard.Rules {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return j.Guard.IsContract(path) || j.Guard.Forbids(path, []string{path}) != nil
	})
	return guard.Rules{Editable: paths, About: paths, Conservative: true}
}

func (j *Diagnostics) quickfixProject(changes []diff.File) quickfix.Project {
	earlier := map[string][]byte{}
	for _, f := range changes {
		earlier[f.Path] = f.Before
	}
	return quickfix.Project{
		Files: j.monitor.SourceFiles(), Read: j.read, Changed: live.Paths(changes),
		Earlier: func(path string) []byte {
			if content, changed := earlier[path]; changed {
				return content
			}
			return j.read(path)
		},
	}
}

// suggest runs the rules. They need the errors themselves, which a task does not store.
func (j *Diagnostics) suggest(ctx context.Context, t task.Task, changes []diff.File) (all engine.Suggestions, err error) {
	j.mu.Lock()
	problem, known := j.problems[t.Key]
	j.mu.Unlock()
	if !known {
		return all, nil
	}
	tool := j.monitor.Only(problem.Lead[0].Tool)
	project := j.quickfixProject(changes)
	project.Diagnose, project.Fixes = tool.Diagnose, tool.Fixes
	for _, r := range j.monitor.Results() {
		old, _ := j.oldOf(r.Tool)
		project.Old = append(project.Old, old...)
	}
	result, err := quickfix.Repair(ctx, project, problem)
	if err != nil { // The tool's status says why it has no verdict, and the model may still be asked.
		return all, context.Cause(ctx)
	}
	all = engine.Suggestions{By: task.Rule, Sure: result.Sure, Provable: !result.Sure, Doubt: result.Doubt}
	if !result.Sure {
		all.Doubt = cmp.Or(all.Doubt, "it passes the check, which does not show that it was meant")
	}
	var paths []string
	for _, option := range result.Options {
		all.Options = append(all.Options, engine.Suggestion{Summary: option.Summary, Files: option.Files})
		paths = append(paths, live.Paths(option.Files)...)
	}
	all.Rules = new(j.rulesFor(paths))
	return all, nil
}

// checkOf passes if a problem's errors are gone, and no new one has come. The tools are given
// the edit as unsaved buffers, so they can judge it before it is written.
func (j *Diagnostics) checkOf(problem errorsToFix) check.Check {
	return check.Check{Name: j.Check, Rehearsal: check.Always, Run: func(ctx context.Context, in check.Target) task.Check {
		if !j.monitor.Started() { // as when `mechanic approve` is the only one running
			if _, err := j.monitor.Refresh(ctx); err != nil {
				return task.Check{Status: task.Broken, Summary: err.Error()}
			}
		}
		if len(j.monitor.Results()) == 0 {
			return task.Check{Status: task.Skip, Summary: "the project has no tool for it"}
		}
		left, err := j.remaining(ctx, problem, in)
		switch {
		case err != nil && (problem.Lead == nil || in.Sandbox != nil):
			return task.Check{Status: task.Skip, Summary: err.Error()}
		case err != nil:
			return task.Check{Status: task.Broken, Summary: err.Error()}
		case len(left) > 0:
			return task.Check{Status: task.Fail, Summary: diagnostic.Summary(left), Output: diagnostic.Details(left)}
		}
		return task.Check{Status: task.Pass}
	}}
}

// remaining returns the errors that an edit brings, and those of the problem that it leaves.
func (j *Diagnostics) remaining(ctx context.Context, problem errorsToFix, in check.Target) ([]diagnostic.Diagnostic, error) {
	files := in.Files
	before, after := analysis.Buffers{}, analysis.Buffers{}
	for _, f := range files {
		before[f.Path], after[f.Path] = f.Before, f.After
	}
	affected := j.monitor.Affected(live.Paths(files))
	for path := range problem.Lines {
		if !slices.Contains(affected, path) {
			affected = append(affected, path)
		}
	}
	now, err := j.monitor.Diagnose(ctx, affected, after)
	onDiskOnly := errors.Is(err, analysis.ErrNoBuffers) && in.Sandbox == nil
	if onDiskOnly {
		j.monitor.Touch(live.Paths(files))
		now, err = j.monitor.Diagnose(ctx, affected, nil)
	}
	if err != nil || len(now) == 0 {
		return nil, err
	}
	// An old error may have been hidden by the one that is fixed, so it counts as there before.
	var old, known []diagnostic.Diagnostic
	for _, r := range j.monitor.Results() {
		errs, _ := j.oldOf(r.Tool)
		old, known = append(old, errs...), append(known, r.Diagnostics...)
	}
	left := func(was []diagnostic.Diagnostic) []diagnostic.Diagnostic {
		was = append(was, diagnostic.Without(slices.Concat(old, problem.Lead, problem.Along), was)...)
		return newSince(now, diagnostic.Without(was, problem.Lead))
	}
	if errs := left(known); len(errs) == 0 || onDiskOnly {
		return errs, nil
	}
	// The last results may be behind, so ask how those files were without the edit.
	was, err := j.monitor.Diagnose(ctx, diagnostic.Files(now), before)
	return left(was), err
}

// newSince returns the errors that were not there before. One with the same code at the same
// place was, since a message may hold a path or a name that the edit has changed.
func newSince(now, was []diagnostic.Diagnostic) []diagnostic.Diagnostic {
	gone := diagnostic.Without(was, now)
	return slices.DeleteFunc(diagnostic.Without(now, was), func(d diagnostic.Diagnostic) bool {
		i := slices.IndexFunc(gone, func(old diagnostic.Diagnostic) bool {
			return old.File == d.File && old.Line == d.Line && old.Column == d.Column && old.Code == d.Code
		})
		if i >= 0 {
			gone = slices.Delete(gone, i, i+1)
		}
		return i >= 0
	})
}
