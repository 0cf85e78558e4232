package repair

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"

	"mechanic/internal/check"
	"mechanic/internal/engine"
	"mechanic/internal/lang/mend"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
	"mechanic/internal/tree/git"
)

// Syntax repairs files that do not parse: by rule where it can, else with the model.
type Syntax struct {
	Project
	checker *syntax.Checker
	set     files.Set

	mu      sync.Mutex
	touched map[string]bool // nil when every file must be looked at
	broken  []syntax.Broken
	skipped map[string]syntax.Skipped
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

// Coverage says how many files the last whole search checked, and which have no verdict.
func (j *Syntax) Coverage() (checked int, skipped []syntax.Skipped) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(j.skipped)) {
		s := j.skipped[path]
		s.Expected = s.Expected && !slices.Contains(j.set.Roots, path) // skipping a file that was named is never expected
		skipped = append(skipped, s)
	}
	return j.checked, skipped
}

// scan returns the files that do not parse now, and are meant to.
func (j *Syntax) scan(ctx context.Context) ([]syntax.Broken, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	paths, err := j.pathsToCheck(ctx)
	if err != nil {
		return nil, err
	}
	report, err := j.checker.Check(ctx, paths)
	if err != nil {
		return nil, err
	}
	fixtures := j.fixtures(ctx, report.Broken)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	maps.DeleteFunc(j.skipped, func(path string, _ syntax.Skipped) bool { return j.touched[path] })
	for _, s := range report.Skipped {
		j.skipped[s.Path] = s
	}
	j.skip(fixtures, brokenOnPurpose)
	// A file that is not source, such as an image, is reported only if it was named.
	j.skip(slices.DeleteFunc(report.Other, func(path string) bool { return !slices.Contains(j.set.Roots, path) }), syntax.ErrNotSource.Error())
	if j.touched == nil {
		j.checked = report.Checked - len(fixtures)
	}
	j.broken = slices.DeleteFunc(report.Broken, func(b syntax.Broken) bool { return j.skipped[b.Path].Expected })
	j.touched = map[string]bool{}
	return j.broken, nil
}

func (j *Syntax) skip(paths []string, reason string) {
	for _, path := range paths {
		j.skipped[path] = syntax.Skipped{Path: path, Reason: reason, Expected: true}
	}
}

// pathsToCheck lists all the files, or only those that were touched or broken.
func (j *Syntax) pathsToCheck(ctx context.Context) ([]string, error) {
	if j.touched != nil {
		for _, b := range j.broken {
			j.touched[b.Path] = true
		}
		return j.set.Keep(ctx, slices.Sorted(maps.Keys(j.touched))), nil
	}
	paths, denied, err := j.set.Walk(ctx)
	if err != nil {
		return nil, j.Config.Wrong("repair.roots", err.Error(), "")
	}
	j.skipped = map[string]syntax.Skipped{}
	for _, root := range j.set.Roots {
		if info, err := os.Stat(pathname.Abs(j.set.Root, root)); err == nil && !info.IsDir() && !slices.Contains(paths, root) {
			j.skip([]string{root}, "repair.ignore leaves it out")
		}
	}
	for folder, why := range denied {
		j.skipped[folder] = syntax.Skipped{Path: folder, Reason: "the folder " + why.Error()}
	}
	return paths, nil
}

func (j *Syntax) Find(ctx context.Context) ([]task.Finding, error) {
	broken, err := j.scan(ctx)
	var findings []task.Finding
	for _, b := range broken {
		if j.Guard.IsContract(b.Path) { // the contract job reports it
			continue
		}
		f := j.finding(task.Finding{
			Kind: task.Syntax, Key: b.Path, Fingerprint: b.Hash,
			File: b.Path, Line: b.Line, Column: b.Column, Message: b.Message, Title: b.Message,
		}, b.Modified)
		if b.NeedsLF() {
			f.Blocked = "save it with LF line endings"
		}
		findings = append(findings, f)
	}
	return findings, err
}

func (j *Syntax) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	content, err := tree.Dir(j.Config.Root).Read(t.File)
	if err != nil {
		return nil, err
	}
	if instead, _, err := j.notNow(t, t.File, string(task.HashOf(content))); instead != nil || err != nil {
		return instead, err
	}

	step := j.edit(t)
	step.Suggest = func(ctx context.Context, now map[string][]byte) (engine.Suggestions, error) {
		repairs := mend.Repair(t.File, now[t.File], j.checker.LastGood(ctx, git.Open(j.Config.Root), t.File))
		all := engine.Suggestions{By: task.Rule, Sure: repairs.Sure}
		for _, option := range repairs.Options {
			all.Options = append(all.Options, engine.Suggestion{Summary: option.Summary, Files: []diff.File{{Path: t.File, Before: now[t.File], After: option.Content}}})
		}
		return all, nil
	}
	step.Brief = syntaxBrief(t.File, content, nil, syntax.Problem{Line: t.Line, Column: t.Column, Message: t.Message})
	step.Rebrief = j.rebrief(t.File)
	if syntax.HasConflict(content) {
		step.Approval = engine.Person // both sides of a merge conflict are someone's work
	}
	step.Checks, step.Labels, err = j.checks(ctx, t)
	return step, err
}

func (j *Syntax) checks(ctx context.Context, t task.Task) (checks []check.Check, labels []string, err error) {
	line := j.Config.Repair.Verify
	if line == "" {
		return []check.Check{check.Skipped("verify", "repair.verify is not set")}, nil, nil
	}
	broken, err := j.scan(ctx)
	if i := slices.IndexFunc(broken, func(b syntax.Broken) bool { return b.Path != t.File }); i >= 0 {
		return []check.Check{check.Skipped("verify", broken[i].Path+" does not parse either; if it never will, list it in repair.ignore")}, []string{task.Unverified}, err
	}
	return []check.Check{j.verify(line)}, nil, err
}
