package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/model/prompt"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// The steps of a suggestion.
const (
	stepSuggest = "suggestion"
	stepCommit  = "commit"
)

// survivor is a child task's own data.
type survivor struct {
	verdict
	Base   string `json:"base"`
	Branch string `json:"branch"`
}

func (r *run) findingOf(v verdict) task.Finding {
	v.Diff = "" // the attempt will have it
	return task.Finding{
		Kind: task.Improve, Key: fmt.Sprintf("%d/%s", r.task.ID, v.ID), Fingerprint: v.ID, File: v.File, Line: v.Line, Files: []string{v.File},
		Group: r.task.Group, Title: v.Function, Message: v.Function + ": " + v.headline(), Start: task.OnRequest,
		Data: task.Encode(survivor{v, r.scanned.Base, r.branch()}),
	}
}

func (s suggestion) headline() string {
	if s.Pass == "" {
		return s.Reason
	}
	return s.Reason + " (" + s.Pass + ")"
}

// child is a suggestion's task.
type child struct {
	*Job
	survivor
	task task.Task
}

func (j *Job) nextForSuggestion(ctx context.Context, t task.Task) (engine.Step, error) {
	data, err := task.Decode[survivor](t.Data)
	switch c := (child{j, data, t}); {
	case err != nil:
		return nil, err
	case !t.Done(stepSuggest):
		return c.edit(ctx), nil
	case len(t.Kept()) == 0:
		return engine.End{State: task.Unchanged, Reason: "no edit was needed"}, nil
	default:
		return c.deliver()
	}
}

func (c child) edit(ctx context.Context) engine.Edit {
	step := c.limitsOf(c.suggestion, c.Base)
	step.Checks = append(c.Gates.Checks(c.Base), check.Check{Name: gateNames[equivalenceGate], Run: c.equivalence})
	step.Suggest, step.Approval = c.offer, engine.Person
	step.Labels = []string{task.Unproven} // the gates show only that it does no harm
	if c.Gates.Confined(ctx) {
		step.CheckFirst, step.Review = true, c.review
	} else {
		step.Note = fmt.Sprintf("it is not run until you approve it: %v", gate.Sandbox(ctx))
	}
	if c.task.Round > 0 { // a person has asked for another
		step.Model, step.MaxAttempts = c.model, 2
		step.Brief = prompt.Brief{
			Task:  fmt.Sprintf("Improve the function %s, keeping its behaviour, and change no other. The aim: %s", c.Function, c.headline()),
			Files: []prompt.File{{Path: c.File, Lines: []int{c.Line}}},
			Places: func(files map[string][]byte) []prompt.Place {
				at, found := c.find(c.File, files[c.File], c.Function)
				if !found {
					return nil
				}
				return c.places(c.File, at.content, at.Line, at.LastLine-at.Line)
			},
		}
	}
	return step
}

func (c child) offer(_ context.Context, files map[string][]byte) (engine.Suggestions, error) {
	file, err := c.editOf(c.suggestion, files[c.File])
	offered := engine.Suggestions{By: task.Ready, Options: []engine.Suggestion{{Summary: c.headline(), Files: []diff.File{file}}}}
	if c.Outcome != ungated {
		offered.Options[0].Checks = c.Checks
	}
	return offered, err
}

func (c child) equivalence(ctx context.Context, in check.Target) task.Check {
	if len(in.Files) == 0 {
		return task.Check{Status: task.Skip, Summary: "nothing has changed"}
	}
	return c.compare(ctx, c.suggestion, in.Files[0], c.testFiles(ctx, c.Base))
}

// review decides about a suggestion. Reviewers see only what passed every gate,
// and they can stop a change to what happens on a crash, but only a person can approve it.
func (c child) review(ctx context.Context, e *engine.Run, a task.Attempt) (engine.Decision, error) {
	if doubt := unclearIn(a.Checks); doubt != nil {
		return engine.Decision{Verdict: task.Quarantine, Reason: doubt.Name + ": " + doubt.Summary}, nil
	}
	files, err := e.Load(a.Changes)
	if err != nil || len(files) == 0 {
		return engine.Decision{Verdict: task.Reject, Reason: "the model now suggests no change"}, err
	}
	if len(c.reviewers) < 2 {
		return engine.Decision{Reason: "it passed the gates; with fewer than two reviewers configured, a person reviews"}, nil
	}
	decision, err := c.askReviewers(ctx, e, c.question(c.suggestion, files[0], a.Checks))
	if decision.Verdict == task.Approve && crashChangeIn(a.Checks) != nil {
		decision.Verdict, decision.Reason = "", decision.Reason+", but it changes what happens on a crash, so a person decides"
	}
	return decision, err
}

// delivery is the record of a suggestion's commit step.
type delivery struct {
	Branch string `json:"branch"`
}

// deliver chooses the steps of a suggestion that has been approved.
func (c child) deliver() (engine.Step, error) {
	// If its run is still going, the run publishes it, and offers it again next time if the commit fails.
	_, awaited := c.awaited.Load(c.task.Key)
	if !awaited {
		c.Branch = branchOn(time.Now()) // its run's branch may be merged and gone by now
	}
	var committed delivery
	switch err := resultOf(c.task, stepCommit, &committed); {
	case err != nil:
		return nil, err
	case !c.task.Done(stepCommit):
		return engine.Action{Name: stepCommit, Note: "commit to " + c.Branch, Approval: engine.Nobody, Insist: !awaited, Run: c.commit}, nil
	case awaited:
		return c.appliedBy(stepCommit), nil
	case !c.task.Done(stepPublish):
		c.Branch = committed.Branch
		return engine.Action{Name: stepPublish, Note: publishNote, Approval: engine.Nobody, Insist: true, Run: c.publish}, nil
	}
	return c.appliedBy(stepPublish), nil
}

func (c child) appliedBy(step string) engine.End {
	return engine.End{State: task.Applied, Reason: c.task.Step(step).Note}
}

func (c child) publish(ctx context.Context, e *engine.Run) (engine.Result, error) {
	published, err := c.publishAll(ctx, e, c.task.ID)
	if err != nil {
		return engine.Result{}, err
	}
	if i := slices.IndexFunc(published.Dropped, func(d dropped) bool { return d.Task == c.task.ID }); i >= 0 {
		return engine.Result{}, published.Dropped[i].end()
	}
	if trouble := published.Troubles[c.Branch]; trouble != "" {
		return engine.Result{}, errors.New(trouble)
	}
	// Its run may have left it out, and a person then started it again.
	at, err := c.locate(ctx, c.Branch)
	if err != nil {
		return engine.Result{}, err
	}
	log, err := c.Gates.Tree.Log(ctx, c.Base, at.head())
	if err == nil && !slices.ContainsFunc(log, c.made) {
		err = engine.End{State: task.Reverted, Reason: "its commit was left out of " + c.Branch}
	}
	return engine.Result{Note: cmp.Or(published.String(), "it is on "+c.Branch)}, err
}
