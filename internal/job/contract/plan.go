package contract

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"mechanic/internal/check"
	"mechanic/internal/engine"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree"
	"mechanic/internal/tree/live"
)

// plan is what came of rehearsing a whole cascade. It is a memo and no part of a task, since its files are not masked.
type plan struct {
	Task  int64         `json:"task"`
	Steps []plannedStep `json:"steps"`
	// Unattended means that each step had to pass the tests for being kept unattended, or else has a Warning.
	Unattended bool `json:"unattended,omitempty"`
	// Baselines are what each node satisfies once they are taken.
	Baselines []store.Memo `json:"baselines"`
}

const planKey = "contract/plan"

// plannedStep is one group's part in a plan.
type plannedStep struct {
	Key         string `json:"key"`
	Node        string `json:"node"`
	Fingerprint string `json:"fingerprint"`
	// Failure says why the step did not pass, if it did not.
	Failure string `json:"failure,omitempty"`

	By      task.Author `json:"by,omitempty"`
	Summary string      `json:"summary,omitempty"`
	Files   []diff.File `json:"files,omitempty"`
	// Warning is why it may not be kept unattended, and Doubt the part of that which a rule gave.
	Warning string   `json:"warning,omitempty"`
	Doubt   string   `json:"doubt,omitempty"`
	Labels  []string `json:"labels,omitempty"`
	// Generated are the other files that it changed, and Old is verify's result with the contract as it was.
	Generated []string    `json:"generated,omitempty"`
	Old       *task.Check `json:"old,omitempty"`
}

// planned returns the diff that the last plan has for a task, if that was made from the files as they are.
func (j *Job) planned(t *task.Task) (*plannedStep, error) {
	if len(t.Attempts) > 0 { // a plan gives only the first diff
		return nil, nil
	}
	p, err := store.Recall[plan](j.store, planKey)
	for _, step := range p.Steps {
		if step.Key == t.Key && step.Fingerprint == t.Fingerprint && step.Files != nil && j.fits(step.Files) {
			return &step, err
		}
	}
	return nil, err
}

func (j *Job) fits(files []diff.File) bool {
	return !slices.ContainsFunc(files, func(f diff.File) bool {
		now, err := tree.Dir(j.cfg.Root).Read(f.Path)
		return err != nil || !diff.Same(now, f.Before)
	})
}

// offer is a planned step as its node's first diff.
func (s *plannedStep) offer(context.Context, map[string][]byte) (engine.Suggestions, error) {
	all := engine.Suggestions{By: task.Ready, Vetted: true, Options: []engine.Suggestion{{Summary: s.Summary, Files: s.Files}}}
	if s.By == task.Rule {
		all.By, all.Provable, all.Doubt = task.Rule, true, s.Doubt
	}
	return all, nil
}

// stepOf returns a task's newest diff as part of a plan.
func stepOf(s *store.Store, t task.Task) (step plannedStep, err error) {
	step = plannedStep{Key: t.Key, Node: t.Node, Fingerprint: t.Fingerprint, Labels: t.Labels}
	a := t.Last()
	if !t.State.Succeeded() && t.Pending() == nil {
		step.Failure = cmp.Or(t.Reason, string(t.State))
		return step, nil
	}
	step.By, step.Summary, step.Warning, step.Doubt, step.Old = a.By, a.Summary, cmp.Or(a.Flag, a.Doubt), a.Doubt, t.Step(reconcile).Old
	if a.Others != nil && a.Doubt == "" {
		step.Doubt = "it is one of several that the rules offered"
	}
	step.Files, err = live.Load(s, a.Changes)
	for _, c := range t.Kept() {
		if c.Before != c.After && !slices.Contains(a.Changes, c) {
			step.Generated = append(step.Generated, c.Path)
		}
	}
	return step, err
}

// rehearse runs every step of the cascade in a copy, with the same engine and the same job as in the checkout.
func (j *Job) rehearse(ctx context.Context, r *engine.Run, t task.Task) (p plan, err error) {
	if err := j.Copy.Unusable(); err != nil {
		return p, engine.End{State: task.Skipped, Reason: "a cascade cannot be rehearsed, so take it step by step: " + err.Error()}
	}
	twin, done, err := r.Twin(ctx, j.Copy, filepath.Join(j.cfg.StateDir, "cascade"))
	if err != nil {
		return p, err
	}
	defer done()
	job, err := j.in(ctx, twin)
	if err != nil {
		return p, err
	}
	twin.Add(job)
	mode := task.Mode{Yes: t.Mode.Yes, NoModel: t.Mode.NoModel, NoRules: t.Mode.NoRules}
	for p.Task, p.Unattended = t.ID, mode.Yes; ; {
		if err := twin.Look(ctx); err != nil {
			return p, err
		}
		found := slices.DeleteFunc(twin.Board.InView(), func(t task.Task) bool {
			return slices.ContainsFunc(p.Steps, func(s plannedStep) bool { return s.Key == t.Key })
		})
		if len(found) == 0 {
			break
		}
		next := found[max(0, slices.IndexFunc(found, func(t task.Task) bool { return t.Blocked == "" }))]
		r.Say("rehearsing " + next.Node)
		ended, waited, err := twin.RunThrough(ctx, next.ID, mode)
		if err != nil {
			return p, err
		}
		step, err := stepOf(twin.Store, ended)
		if err != nil {
			return p, err
		}
		if mode.Yes {
			step.Warning = cmp.Or(step.Warning, waited)
		}
		p.Steps = append(p.Steps, step)
	}
	p.Baselines, err = job.baselines()
	return p, err
}

// in returns the job for a twin. It starts from what each node has satisfied here, and from the diffs that wait.
func (j *Job) in(ctx context.Context, twin *engine.Engine) (*Job, error) {
	cfg := *j.cfg
	cfg.Root = j.Copy.Root()
	job := New(&cfg, twin.Store, twin.Guard)
	job.Definition, job.repo = j.Definition, j.repo // the copy has no history of its own
	job.confine = func(c check.Check) check.Check { return check.Confined(c, j.Copy, tree.Dir(j.cfg.Root)) }

	memos, err := New(j.cfg, j.store, j.guard).baselines() // j's own caches are for whoever holds the tree
	tasks, tasksErr := j.store.InView()
	var waiting plan
	for _, t := range tasks {
		if t.Kind == task.Contract && t.Key != task.WholeCascade && t.Pending() != nil {
			step, stepErr := stepOf(j.store, t)
			waiting.Steps, err = append(waiting.Steps, step), cmp.Or(err, stepErr)
		}
	}
	if err = cmp.Or(err, tasksErr, context.Cause(ctx)); err != nil {
		return nil, fmt.Errorf("prepare the copy: %w", err)
	}
	return job, twin.Store.Commit(store.Change{Memos: append(memos, store.Memo{Key: planKey, Value: task.Encode(waiting)})})
}

// baselines returns what each node has satisfied.
func (j *Job) baselines() (memos []store.Memo, err error) {
	for _, n := range j.cfg.Nodes {
		b, err := j.baselineOf(n)
		content, contentErr := j.store.Content(b.Hash)
		if err = cmp.Or(err, contentErr); err != nil {
			return nil, err
		} else if content != nil {
			memos = append(memos, memoOf(n, content, b))
		}
	}
	return memos, nil
}
