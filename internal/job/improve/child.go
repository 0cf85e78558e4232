package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"mechanic/internal/edit"
	"mechanic/internal/engine"
	"mechanic/internal/gate"
	"mechanic/internal/prompt"
	"mechanic/internal/task"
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
	var published publishResult
	if err = errors.Join(err, resultOf(t, stepPublish, &published)); err != nil {
		return nil, err
	}
	c := child{j, data, t}
	_, shepherded := j.shepherded.Load(t.Key)
	if !shepherded {
		c.Branch = branchOn(time.Now()) // its run's branch may be merged and gone by now
	}
	switch {
	case !t.Done(stepSuggest):
		return c.edit(ctx), nil
	case len(t.Kept()) == 0:
		return engine.End{State: task.Unchanged, Reason: "no edit was needed"}, nil
	case !t.Done(stepCommit):
		return engine.Action{Name: stepCommit, Note: "commit to " + c.Branch, Approval: engine.Nobody, Run: c.commit}, nil
	case !shepherded && !t.Done(stepPublish):
		return engine.Action{Name: stepPublish, Note: publishNote, Approval: engine.Nobody, Run: c.publish}, nil
	case published.Trouble != "":
		return engine.End{State: task.Failed, Reason: published.Trouble}, nil
	}
	return engine.End{State: task.Applied, Reason: cmp.Or(published.String(), t.Step(stepCommit).Note)}, nil
}

func (c child) edit(ctx context.Context) engine.Edit {
	step := engine.Edit{
		Name: stepSuggest, Copy: c.Gates.Copy(c.Base, c.Base), Rules: rulesFor(c.suggestion), Suggest: c.offer, Vet: c.vet,
		Checks:   append(c.Gates.Checks(c.Base), engine.Check{Name: gateNames[equivalenceGate], Run: c.equivalence}),
		Approval: engine.Person,
	}
	if c.Gates.Confined(ctx) {
		step.DecideLast, step.Review = true, c.review
	} else {
		step.Note = fmt.Sprintf("it is not run until you approve it: %v", gate.Sandbox(ctx))
	}
	if c.task.Round > 0 { // a person has asked for another
		step.Model, step.MaxAttempts = c.model, 2
		step.Brief = prompt.Brief{
			Task:  fmt.Sprintf("Improve the function %s, keeping its behaviour, and change no other. The aim: %s", c.Function, c.headline()),
			Files: []prompt.File{{Path: c.File, Lines: []int{c.Line}}},
		}
	}
	return step
}

func (c child) offer(_ context.Context, files map[string][]byte) (engine.Suggestions, error) {
	file, err := c.editOf(c.suggestion, files[c.File])
	offered := engine.Suggestions{By: task.Ready, Options: []engine.Suggestion{{Summary: c.headline(), Files: []edit.File{file}}}}
	if c.Outcome != ungated {
		offered.Checks = c.Checks
	}
	return offered, err
}

func (c child) vet(files []edit.File) error {
	if len(files) == 0 {
		return nil
	}
	return keepsToItself(c.suggestion, files[0])
}

func (c child) equivalence(ctx context.Context, _ io.Writer, files []edit.File) task.Check {
	if len(files) == 0 {
		return task.Check{Status: task.Skip, Summary: "nothing has changed"}
	}
	return c.compare(ctx, c.suggestion, files[0], c.testFiles(ctx, c.Base))
}

// review decides about a suggestion. Reviewers see only what passed every gate.
func (c child) review(ctx context.Context, e *engine.Run, a task.Attempt) (engine.Decision, error) {
	if i := slices.IndexFunc(a.Checks, func(check task.Check) bool { return check.Status == task.Unclear }); i >= 0 {
		return engine.Decision{Verdict: task.Quarantine, Reason: a.Checks[i].Name + ": " + a.Checks[i].Summary}, nil
	}
	files, err := e.Load(a.Changes)
	if err != nil || len(files) == 0 {
		return engine.Decision{Verdict: task.Reject, Reason: "the model now suggests no change"}, err
	}
	if len(c.reviewers) < 2 {
		return engine.Decision{Reason: "it passed the gates; with fewer than two reviewers configured, a person reviews"}, nil
	}
	return c.consult(ctx, c.question(c.suggestion, files[0], a.Checks))
}

func (c child) publish(ctx context.Context, e *engine.Run) (engine.Result, error) {
	published, err := c.publishAll(ctx, e, c.task.ID)
	if i := slices.IndexFunc(published.Dropped, func(d dropped) bool { return d.Task == c.task.ID }); i >= 0 && err == nil {
		return engine.Result{}, published.Dropped[i].end()
	}
	if err != nil {
		return engine.Result{}, err
	}
	// Its run may have left it out, and a person then started it again.
	branch, _ := task.Decode[string](c.task.Step(stepCommit).Data)
	head, err := c.Gates.Tree.Branch(ctx, branch)
	if err != nil {
		return engine.Result{}, err
	}
	log, err := c.Gates.Tree.Log(ctx, c.Base, head)
	if err == nil && !slices.ContainsFunc(log, c.made) {
		err = engine.End{State: task.Reverted, Reason: "its commit was left out of " + branch}
	}
	return published.result(), err
}
