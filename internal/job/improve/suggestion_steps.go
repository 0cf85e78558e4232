package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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

func (j *Job) nextForSuggestion(ctx context.Context, t task.Task) (engine.Step, error) {
	data, err := task.Decode[survivor](t.Data)
	switch c := (child{j, data, t}); {
	case err != nil:
		return nil, err
	case t.Step(task.UndoStep) != nil:
		return engine.Action{Name: task.UndoStep, Note: "take it off the branch", Approval: engine.Nobody, Run: c.undo}, nil
	case !t.Done(stepSuggest):
		return c.edit(ctx), nil
	case len(t.Kept()) == 0:
		return engine.End{State: task.Unchanged, Reason: "no edit was needed"}, nil
	default:
		return c.deliver()
	}
}

func (c child) edit(ctx context.Context) engine.Edit {
	step := c.limitsOf(c.verdict, c.Base)
	step.Checks = append(c.Gates.StrictChecks(c.Base), check.Check{Name: gateNames[equivalenceGate], Run: c.equivalence})
	step.Suggest, step.Approval = c.offer, engine.Person
	step.Labels = []string{task.Unproven} // the gates show only that it does no harm
	if c.Gates.Confined(ctx) {
		step.CheckFirst, step.Review = true, c.review
	} else {
		step.Note = fmt.Sprintf("it is not run until you approve it: %v", gate.Sandbox(ctx))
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

// review decides about a suggestion. Reviewers see only what passed every gate. They can
// stop an intended difference, or what could not be run, but only a person can approve it.
func (c child) review(ctx context.Context, e *engine.Run, a task.Attempt) (decision engine.Decision, err error) {
	defer func() { decision.Score = score(a, decision) }()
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
	decision, err = c.askReviewers(ctx, e, c.question(c.suggestion, files, a.Option))
	if why := needsPerson(a.Option); decision.Verdict == task.Approve && why != "" {
		decision.Verdict, decision.Reason = "", decision.Reason+", but a person decides: "+why
	}
	return decision, err
}

// needsPerson says why reviewers alone cannot approve an edit that passed its gates, or returns "".
func needsPerson(edit task.Option) string {
	for _, c := range edit.Checks {
		if c.Name == task.Equivalence && c.Status != task.Pass {
			return c.Summary
		}
	}
	return edit.Flag
}

// score ranks what a person has to decide: by whether every gate could judge it,
// then by its reviewers' approval and confidence, and then the shortest first.
func score(a task.Attempt, decision engine.Decision) float64 {
	if decision.Verdict == task.Approve || decision.Verdict == task.Reject {
		return 0
	}
	total := 0.1 / float64(1+strings.Count(a.Diff, "\n+")+strings.Count(a.Diff, "\n-"))
	if unclearIn(a.Checks) == nil {
		total++
	}
	for _, review := range decision.Reviews {
		if review.Verdict == task.Approve {
			total += 2 + review.Confidence
		}
	}
	return total
}

// delivery is the record of a suggestion's commit step.
type delivery struct {
	Branch string `json:"branch"`
}

// deliver chooses the steps of a suggestion that has been approved.
func (c child) deliver() (engine.Step, error) {
	// If its run is still going, the run publishes it, and offers it again next time if the commit fails.
	_, awaited := c.awaited.Load(c.task.Key)
	ofRun := c.Branch
	if !awaited {
		c.Branch = branchOn(time.Now()) // its run's branch may be merged and gone by now
	}
	var committed delivery
	switch err := resultOf(c.task, stepCommit, &committed); {
	case err != nil:
		return nil, err
	case !c.task.Done(stepCommit):
		commit := func(ctx context.Context, e *engine.Run) (engine.Result, error) {
			c.Branch = c.proposableBranch(ctx, ofRun, c.Branch)
			return c.commit(ctx, e)
		}
		return engine.Action{Name: stepCommit, Note: "commit to " + c.Branch, Approval: engine.Nobody, Insist: !awaited, Run: commit}, nil
	case awaited:
		return c.appliedBy(stepCommit), nil
	case !c.task.Done(stepPublish):
		c.Branch = committed.Branch
		return engine.Action{Name: stepPublish, Note: publishNote, Approval: engine.Nobody, Insist: true, Shared: true, Run: c.publish}, nil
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
	note := cmp.Or(published.String(), "it is on "+c.Branch)
	return engine.Result{Note: strings.TrimSuffix(note+"; "+published.Unproposed, "; ")}, err
}
