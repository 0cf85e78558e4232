package contract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/tree/live"
)

// Request returns the finding for the whole cascade as one task. It goes by the tasks that the last search left.
func (j *Job) Request(context.Context, string) (task.Finding, error) {
	tasks, err := j.store.InView()
	f := task.Finding{Kind: task.Contract, Key: task.WholeCascade, Title: "the whole cascade"}
	var messages, nodes []string
	for _, t := range tasks {
		if t.Kind == task.Contract && t.Key != task.WholeCascade && t.Current() && (t.Blocked == "" || t.Untrusted) {
			f.File, f.Group, messages = cmp.Or(f.File, t.File), cmp.Or(f.Group, t.Group), append(messages, t.Message)
		}
	}
	if messages == nil {
		return f, cmp.Or(err, errors.New("no node is behind a contract that it can follow"))
	}
	for _, g := range j.groups {
		nodes = append(nodes, g.name())
	}
	f.Node, f.Message = strings.Join(nodes, "+"), strings.Join(slices.Compact(messages), "; ")
	return f, nil
}

// nextOfWhole rehearses the cascade, and then offers it as one edit.
func (j *Job) nextOfWhole(ctx context.Context, t task.Task) (engine.Step, error) {
	const rehearse = "rehearse"
	if !t.Done(rehearse) {
		return engine.Action{Name: rehearse, Note: "take every step in a copy", Approval: engine.Nobody, Harmless: true,
			Run: func(ctx context.Context, r *engine.Run) (engine.Result, error) {
				p, err := j.rehearse(ctx, r, t)
				if err != nil {
					return engine.Result{}, err
				}
				note := fmt.Sprintf("%d of %s passed in a copy", len(p.passed()), english.Plural(len(p.Steps), "step", ""))
				return engine.Result{Note: note, Detail: p.describe()}, store.Remember(j.store, planKey, p)
			}}, nil
	}
	p, err := store.Recall[plan](j.store, planKey)
	switch {
	case err != nil:
		return nil, err
	case p.Task != t.ID || len(p.Steps) == 0:
		return engine.End{State: task.Stale, Reason: "the cascade has been taken or rehearsed again since"}, nil
	case len(p.passed()) == 0:
		return engine.End{State: task.Failed, Reason: p.Steps[0].Node + ": " + p.Steps[0].Failure}, nil
	}
	return j.wholeEdit(ctx, p)
}

// wholeEdit is a plan's steps as one. Every diff is written at once, so all that is generated or produced is made before anything is verified.
func (j *Job) wholeEdit(ctx context.Context, p plan) (engine.Step, error) {
	offer := p.asOneDiff()
	paths := live.Paths(offer.Files)
	whole := engine.Edit{
		Name: "apply", Rules: guard.Rules{Editable: paths, About: paths}, Last: true, Memos: []store.Memo{{Key: planKey}},
		NeedsPerson: func([]diff.File) string { return p.warning() },
		Suggest: func(context.Context, map[string][]byte) (engine.Suggestions, error) {
			return engine.Suggestions{By: task.Ready, Vetted: true, Options: []engine.Suggestion{offer}}, nil
		},
	}
	if !p.Unattended {
		whole.Approval = engine.Person
	}
	var verifies []check.Check
	var taken []*group
	for _, s := range p.passed() {
		g := j.group(s.Key)
		if g == nil {
			return engine.End{State: task.Stale, Reason: s.Node + " is no longer in the config"}, nil
		}
		if !slices.ContainsFunc(taken, func(maker *group) bool { return slices.Contains(g.makers, maker) }) { // else its contract is yet to be made
			if d, err := j.driftOf(ctx, g); err != nil || d == nil || d.problem != nil || d.contract.Fingerprint() != s.Fingerprint {
				return engine.End{State: task.Stale, Reason: s.Node + " or its contract has changed since the rehearsal"}, err
			}
		}
		var own engine.Edit
		j.addChecks(&own, g, paths)
		for _, c := range own.Checks {
			if c.Name, c.Rehearsal = s.Node+" "+c.Name, check.Never; c.Produces {
				whole.Checks = append(whole.Checks, check.Generator(c))
			} else {
				verifies = append(verifies, check.Excusing(c, s.Old))
			}
		}
		taken = append(taken, g)
		whole.Generated, whole.Generates = append(whole.Generated, own.Generated...), append(whole.Generates, own.Generates...)
		whole.Labels = append(whole.Labels, s.Labels...)
		for _, n := range g.nodes {
			whole.Memos = append(whole.Memos, slices.DeleteFunc(slices.Clone(p.Baselines), func(m store.Memo) bool { return m.Key != memoKey(n) })...)
		}
	}
	whole.Checks = append(whole.Checks, verifies...)
	whole.Labels = slices.DeleteFunc(whole.Labels, func(label string) bool { return label == task.ByRule }) // not all of it may be
	return whole, nil
}

func (p plan) passed() []plannedStep {
	return slices.DeleteFunc(slices.Clone(p.Steps), func(s plannedStep) bool { return s.Failure != "" })
}

// asOneDiff joins the steps' diffs. A file that two of them change is listed under the first.
func (p plan) asOneDiff() engine.Suggestion {
	whole := engine.Suggestion{Groups: map[string]string{}}
	var nodes []string
	for _, s := range p.passed() {
		nodes, whole.Files = append(nodes, s.Node), diff.Then(whole.Files, s.Files)
		for _, f := range s.Files {
			whole.Groups[f.Path] = cmp.Or(whole.Groups[f.Path], s.Node)
		}
	}
	whole.Summary = strings.Join(nodes, ", ")
	return whole
}

// warning says why the plan is not taken unattended, or returns "".
func (p plan) warning() string {
	for _, s := range p.Steps {
		if why := cmp.Or(s.Failure, s.Warning); why != "" {
			return s.Node + ": " + why
		}
	}
	return ""
}

// describe is a Markdown list of the steps.
func (p plan) describe() string {
	var list strings.Builder
	for _, s := range p.Steps {
		parts := []string{s.Failure}
		if s.Failure == "" {
			parts = slices.Concat([]string{s.Summary}, s.Labels, []string{s.Warning})
		}
		if s.By == task.Model {
			parts[0] = "by the model"
		}
		if s.Generated != nil {
			parts = append(parts, "rewrites "+english.Plural(len(s.Generated), "generated file", ""))
		}
		outcome := map[bool]string{true: "passed", false: "did not pass"}[s.Failure == ""]
		fmt.Fprintf(&list, "- **%s** %s\n", s.Node, strings.Join(slices.DeleteFunc(append([]string{outcome}, parts...), func(part string) bool { return part == "" }), " · "))
	}
	return list.String()
}
