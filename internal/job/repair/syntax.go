package repair

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"mechanic/internal/edit"
	"mechanic/internal/engine"
	"mechanic/internal/files"
	"mechanic/internal/syntax"
	"mechanic/internal/syntax/mend"
	"mechanic/internal/task"
	"mechanic/internal/workspace"
)

// Syntax repairs files that do not parse: by rule where it can, else with the model.
type Syntax struct {
	Project
	checker *syntax.Checker
	set     files.Set

	mu      sync.Mutex
	touched map[string]bool // nil when every file must be looked at
	broken  []syntax.Broken
	skipped map[string]string
	checked int
}

// NewSyntax returns the job for a set of files.
func NewSyntax(p Project, checker *syntax.Checker, set files.Set) *Syntax {
	return &Syntax{Project: p, checker: checker, set: set}
}

func (j *Syntax) Kind() task.Kind { return task.Syntax }

// Widen has searches cover some files or folders besides the usual roots, until it is called again.
func (j *Syntax) Widen(paths []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.set.Roots, j.touched = slices.Concat(j.Config.Repair.Roots, paths), nil
}

// Touch says which files the next search must look at again. With none, it is all of them.
func (j *Syntax) Touch(paths ...string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(paths) == 0 || j.touched == nil {
		j.touched = nil
		return
	}
	for _, path := range paths {
		j.touched[path] = true
	}
}

// Coverage says how many files the last whole search checked, and which are being passed over.
func (j *Syntax) Coverage() (checked int, skipped []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(j.skipped)) {
		skipped = append(skipped, fmt.Sprintf("skipped %s: %s", path, j.skipped[path]))
	}
	return j.checked, skipped
}

// scan returns the files that do not parse now.
func (j *Syntax) scan(ctx context.Context) ([]syntax.Broken, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	var paths []string
	var err error
	whole := j.touched == nil
	if whole {
		if paths, err = j.set.List(ctx); err != nil {
			return nil, j.Config.Wrong("repair.roots", err.Error(), "")
		}
		j.skipped = map[string]string{}
	} else {
		for _, b := range j.broken {
			j.touched[b.Path] = true
		}
		paths = j.set.Keep(ctx, slices.Sorted(maps.Keys(j.touched)))
	}
	report, err := j.checker.Check(ctx, paths)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(j.skipped, func(path, _ string) bool { return j.touched[path] })
	for _, s := range report.Skipped {
		j.skipped[s.Path] = s.Reason
	}
	if whole {
		j.checked = report.Checked
	}
	j.broken = report.Broken
	j.touched = map[string]bool{}
	return j.broken, nil
}

func (j *Syntax) Find(ctx context.Context) ([]task.Finding, error) {
	broken, err := j.scan(ctx)
	var findings []task.Finding
	for _, b := range broken {
		if j.Guard.IsContract(b.Path) { // it is its own job's finding
			continue
		}
		findings = append(findings, j.finding(task.Finding{
			Kind: task.Syntax, Key: b.Path, Fingerprint: b.Hash,
			File: b.Path, Line: b.Line, Column: b.Column, Message: b.Message, Title: b.Message,
		}, b.Modified))
	}
	return findings, err
}

func (j *Syntax) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	content, err := workspace.Dir(j.Config.Root).Read(t.File)
	if err != nil {
		return nil, err
	}
	if string(task.HashOf(content)) != t.Fingerprint {
		return engine.End{State: task.Stale, Reason: (&workspace.StaleError{Path: t.File}).Error()}, nil
	}
	limits, err := j.limits(t)
	if later := limits.later(t); later != nil || err != nil {
		return later, err
	}

	step := j.edit(t)
	step.Suggest = func(ctx context.Context, now map[string][]byte) (engine.Suggestions, error) {
		repairs := mend.Repair(t.File, now[t.File], j.checker.LastGood(ctx, t.File))
		all := engine.Suggestions{By: task.Rule, Sure: repairs.Sure}
		for _, option := range repairs.Options {
			all.Options = append(all.Options, engine.Suggestion{Summary: option.Summary, Files: []edit.File{{Path: t.File, Before: now[t.File], After: option.Content}}})
		}
		return all, nil
	}
	step.Brief = syntaxBrief(t.File, content, nil, syntax.Problem{Line: t.Line, Column: t.Column, Message: t.Message})
	step.Rebrief = j.rebrief(t.File)
	if syntax.HasConflict(content) {
		step.Approval = engine.Person // either side of it is someone's work
	}
	step.Checks, step.Labels, err = j.checks(ctx, t)
	return step, err
}

func (j *Syntax) checks(ctx context.Context, t task.Task) (checks []engine.Check, labels []string, err error) {
	line := j.Config.Repair.Verify
	if line == "" {
		return []engine.Check{engine.Skipped("verify", "repair.verify is not set")}, nil, nil
	}
	broken, err := j.scan(ctx)
	if i := slices.IndexFunc(broken, func(b syntax.Broken) bool { return b.Path != t.File }); i >= 0 {
		return []engine.Check{engine.Skipped("verify", broken[i].Path+" does not parse either; if it never will, list it in repair.ignore")}, []string{task.Unverified}, err
	}
	return []engine.Check{j.verify(line)}, nil, err
}
