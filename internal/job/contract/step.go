package contract

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"mechanic/internal/engine"
	"mechanic/internal/job/contract/carry"
	"mechanic/internal/task"
	"mechanic/internal/tree/live"
)

// Next is the one edit that brings a group up to its contract, unless the task is the whole cascade.
func (j *Job) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	g := j.group(t.Key)
	if t.Key == task.WholeCascade {
		return j.nextOfWhole(ctx, t)
	} else if g == nil {
		return engine.End{State: task.Stale, Reason: "its node is no longer in the config"}, nil
	} else if step := t.Step(reconcile); j.confine != nil && step != nil && step.Before != nil && step.Before.Status == task.Broken {
		return engine.End{State: task.Skipped, Reason: step.Before.Name + " cannot run in a copy: " + step.Before.Summary}, nil
	}
	d, err := j.driftOf(ctx, g)
	switch {
	case err != nil:
		return nil, err
	case d == nil:
		return engine.End{State: task.Stale, Reason: "withdrawn: " + g.consumes + " has changed back"}, nil
	case d.problem != nil || d.contract.Fingerprint() != t.Fingerprint:
		return engine.End{State: task.Stale, Reason: g.consumes + " has changed again"}, nil
	}
	return j.edit(ctx, &t, d)
}

func (j *Job) edit(ctx context.Context, t *task.Task, d *drift) (engine.Step, error) {
	g := d.group
	owned, ownedErr := j.owned(g)
	e, evidenceErr := j.evidenceOf(t, d)
	planned, err := j.planned(t)
	if err = cmp.Or(ownedErr, evidenceErr, err); err != nil {
		return nil, err
	}
	s := scope{owned: owned, generates: g.contractNode().Generates}
	s = j.widen(s, slices.Concat(e.broken(t, d), t.EditedBy(task.Rule), t.EditedBy(task.Ready)))
	if planned != nil {
		s = j.widen(s, live.Paths(planned.Files))
	}

	verifies := g.nodes[0].Verify != ""
	step := engine.Edit{
		Name: reconcile, Note: e.note(), Rules: s.rules(), NeedsPerson: s.needsPerson, Unowned: s.unowned, Last: true,
		Baseline: verifies, Locates: true, MayNeedNoEdit: e.Typed && (!e.Everywhere || s.files() == nil),
		Suggest: func(ctx context.Context, files map[string][]byte) (engine.Suggestions, error) {
			return j.suggest(ctx, d, e, s, files), nil
		},
	}
	if planned != nil {
		step.Suggest = planned.offer
	}
	if len(d.Lines) > 0 { // with no change, the failure is the drift itself
		step.Earlier = j.earlier(t, d)
	}
	for _, n := range g.nodes {
		step.MaxAttempts = max(step.MaxAttempts, n.MaxReconcileAttempts)
		step.Memos = append(step.Memos, memoOf(n, d.version.Content, baseline{}))
	}
	j.addChecks(&step, g, owned.Editable)
	// When no edit can be proposed, an edit made by hand must still be able to end the drift.
	byHand := owned.touched && (t.Mode.NoModel || owned.blocked != "")
	step.TryFirst = d.Outside || verifies && len(t.Attempts) == 0 && (byHand || j.arrivedByGit(ctx, d, owned.Editable))
	if owned.blocked == "" && s.files() != nil {
		step.Brief = d.brief(s, e)
	}
	return step, nil
}

// reconcile is the name of a node's one step.
const reconcile = "reconcile"

// suggest offers the edits that rules can make.
func (j *Job) suggest(ctx context.Context, d *drift, e evidence, s scope, snapshot map[string][]byte) engine.Suggestions {
	r, cancel := j.newResolver(ctx, e, s)
	defer cancel()
	maps.Copy(r.contents, snapshot)
	if j.Definition != nil {
		s, e.Resolve = j.widen(s, r.users(carry.Distinct(d.Changes))), r.resolve
	}
	files := map[string][]byte{}
	for _, path := range slices.DeleteFunc(s.files(), isMigration) {
		files[path] = r.read(path)
	}
	result := carry.Changes(d.Changes, files, e.Evidence)
	if e.Typed && e.mirrored {
		result.Doubt = cmp.Or(result.Doubt, "it also changes types that were written by hand")
	}
	all := engine.Suggestions{By: task.Rule, Provable: true, Doubt: result.Doubt, Rules: new(s.rules())}
	for _, option := range result.Options {
		all.Options = append(all.Options, engine.Suggestion{Summary: option.Summary, Files: option.Files})
	}
	return all
}
