package improve

import (
	"context"
	"fmt"
	"strings"

	"mechanic/internal/check"
	"mechanic/internal/check/gate"
	"mechanic/internal/engine"
	"mechanic/internal/model/prompt"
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
		Kind: task.Improve, Key: fmt.Sprintf("%d/%s", r.task.ID, v.ID), Fingerprint: v.ID, File: v.File, Line: v.Line, Files: v.editable(),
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

func (j *Job) nextForSuggestion(t task.Task) (engine.Step, error) {
	data, err := task.Decode[survivor](t.Data)
	switch c := (child{j, data, t}); {
	case err != nil:
		return nil, err
	case t.Step(task.UndoStep) != nil:
		return engine.Action{Name: task.UndoStep, Note: "take it off the branch", Approval: engine.Nobody, Run: c.undo}, nil
	case !t.Done(stepSuggest):
		return c.edit(), nil
	case len(t.Kept()) == 0:
		return engine.End{State: task.Unchanged, Reason: "no edit was needed"}, nil
	default:
		return c.deliver()
	}
}

func (c child) edit() engine.Edit {
	step := c.limitsOf(c.verdict, c.Base)
	step.Checks = append(c.Gates.StrictChecks(c.Base), check.Check{Name: gateNames[equivalenceGate], Run: c.equivalence})
	step.Suggest, step.Approval = c.offer, engine.Person
	step.Labels = []string{task.Unproven} // the gates show only that it does no harm
	if c.Gates.Confined() {
		step.CheckFirst, step.Review = true, c.review
	} else {
		step.Note = fmt.Sprintf("it is not run until you approve it: %v", gate.Sandbox())
	}
	if c.task.Round > 0 { // a person has asked for another
		step.Model, step.MaxAttempts = c.model, 2
		step.Brief = c.briefAgain()
	}
	return step
}

func (c child) briefAgain() prompt.Brief {
	brief := prompt.Brief{Task: fmt.Sprintf("Improve the %s %s, keeping its behaviour. The aim: %s", site{path: c.File}.noun(), c.Function, c.headline())}
	for _, path := range c.editable() {
		brief.Files = append(brief.Files, prompt.File{Path: path})
	}
	brief.Files[0].Lines = []int{c.Line}
	for i := range brief.Files {
		for _, f := range c.With {
			brief.Files[i].Terms = append(brief.Files[i].Terms, f.Name[strings.LastIndexByte(f.Name, '.')+1:])
		}
	}
	brief.Places = func(files map[string][]byte) []prompt.Place {
		if at, found := c.find(c.File, files[c.File], c.Function); found && len(c.editable()) == 1 {
			return c.places(at, at.content)
		}
		return nil
	}
	return brief
}

func (c child) offer(ctx context.Context, base map[string][]byte) (engine.Suggestions, error) {
	files, err := c.editOf(c.suggestion, func(path string) ([]byte, error) { return base[path], nil })
	option := engine.Suggestion{Summary: c.headline(), Files: files}
	if c.Outcome != ungated {
		option.Files, option.Checks = c.Gates.Copy(c.Base, c.Base).Format(ctx, files), c.Checks
	}
	return engine.Suggestions{By: task.Ready, Options: []engine.Suggestion{option}}, err
}

func (c child) equivalence(ctx context.Context, in check.Target) task.Check {
	if len(in.Files) == 0 {
		return task.Check{Status: task.Skip, Summary: "nothing has changed"}
	}
	return c.compare(ctx, c.suggestion, in.Files, c.testFiles(ctx, c.Base))
}
