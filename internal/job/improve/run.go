package improve

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mechanic/internal/engine"
	"mechanic/internal/task"
)

// The steps of a run. A suggestion that is approved after its run has a stepPublish too.
const (
	stepScan    = "scan"
	stepGates   = "gates"
	stepReview  = "review"
	stepPublish = "publish"
	stepSummary = "summary"
)

// What a run takes on, so that its record stays small and history is not flooded. The rest waits for the next.
const (
	mostGated    = 200
	mostChildren = 60
)

// run is a parent task with the results of its steps so far.
type run struct {
	*Job
	request
	task      task.Task
	scanned   scanResult
	gated     gateResult
	published publishResult
}

func (j *Job) runOf(t task.Task) (*run, error) {
	r := &run{Job: j, task: t}
	var err error
	r.request, err = task.Decode[request](t.Data)
	return r, errors.Join(err, resultOf(t, stepScan, &r.scanned), resultOf(t, stepGates, &r.gated), resultOf(t, stepPublish, &r.published))
}

func resultOf[T any](t task.Task, step string, into *T) (err error) {
	if t.Done(step) {
		*into, err = task.Decode[T](t.Step(step).Data)
	}
	return err
}

func (r *run) next() (engine.Step, error) {
	t, busy := r.task, len(r.scanned.Suggestions) > 0
	action := func(name, note string, harmless bool, do func(context.Context, *engine.Run) (engine.Result, error)) (engine.Step, error) {
		return engine.Action{Name: name, Note: note, Approval: engine.Nobody, Harmless: harmless, Run: do}, nil
	}
	unpushed, err := r.unpushed()
	unproposed, unread := r.unproposed()
	switch {
	case err != nil || unread != nil:
		return nil, errors.Join(err, unread)
	case !t.Done(stepScan):
		return action(stepScan, "ask the model about each function that has changed", true, r.scan)
	case busy && !t.Done(stepGates):
		return action(stepGates, "put each suggestion through the five gates", true, r.gate)
	case busy && !t.Done(stepReview):
		return action(stepReview, "have what passed reviewed", true, r.review)
	case t.Mode.DryRun:
	case !t.Done(stepPublish) && (len(unpushed)+len(unproposed) > 0 || t.Step(stepPublish) != nil):
		return action(stepPublish, publishNote, false, r.publish)
	case (busy || t.Done(stepPublish)) && !t.Done(stepSummary):
		return action(stepSummary, "send a summary", false, r.summarise)
	}
	return r.end()
}

func (r *run) end() (engine.Step, error) {
	children, err := r.Store.Children(r.task.ID)
	outcome := r.outcome(children)
	switch trouble := cmp.Or(r.published.trouble(), r.scanned.Trouble); {
	case trouble != "":
		return engine.End{State: task.Failed, Reason: trouble}, err
	case r.task.Mode.DryRun:
		return engine.End{State: task.Proposed, Reason: outcome}, err
	case len(r.published.Branches) > 0:
		return engine.End{State: task.Applied, Reason: outcome}, err
	}
	return engine.End{State: task.Unchanged, Reason: outcome}, err
}

// outOfTime reports whether a share of the run's window has passed.
func (r *run) outOfTime(share float64) bool {
	window := r.Until.Sub(r.task.Created)
	return !r.Until.IsZero() && time.Since(r.task.Created) >= min(window, time.Duration(share*float64(window)))
}

// branch is named for the day the run began, so that a night's work stays together.
func (r *run) branch() string { return branchOn(r.task.Created) }

// review makes a child task of each survivor, those that passed every gate first.
func (r *run) review(ctx context.Context, e *engine.Run) (engine.Result, error) {
	var survivors []verdict
	for _, v := range r.gated.Verdicts {
		if v.Outcome != rejected {
			survivors = append(survivors, v)
		} else if err := r.markDecided(v.suggestion); err != nil {
			return engine.Result{}, err
		}
	}
	slices.SortStableFunc(survivors, func(a, b verdict) int { return cmp.Compare(a.Outcome, b.Outcome) })
	survivors = survivors[:min(len(survivors), mostChildren)]

	var children []task.Task
	for pace := newPace(len(survivors)); len(children) < len(survivors) && !r.outOfTime(1); {
		e.Progress(pace.at(len(children), r.funnel(children)))
		child, err := r.runChild(ctx, e, survivors[len(children)])
		if err != nil {
			return engine.Result{}, err
		}
		children = append(children, child)
	}
	return engine.Result{Note: countByState(children), Detail: funnelTable(r.funnel(children))}, nil
}

func (r *run) runChild(ctx context.Context, e *engine.Run, v verdict) (task.Task, error) {
	finding := r.findingOf(v)
	r.awaited.Store(finding.Key, true)
	defer r.awaited.Delete(finding.Key)
	child, err := e.Child(ctx, finding)
	if err != nil || child.State == task.Failed || child.State == task.Queued { // no verdict on the suggestion itself
		return child, err
	}
	return child, r.markDecided(v.suggestion)
}

// markDecided makes sure that a suggestion is not offered again. A dry run uses nothing up.
func (r *run) markDecided(s suggestion) error {
	if r.task.Mode.DryRun {
		return nil
	}
	return r.remember(s.ID, memory{Asked: true})
}

func (r *run) publish(ctx context.Context, e *engine.Run) (engine.Result, error) {
	children, err := r.Store.Children(r.task.ID)
	if err != nil {
		return engine.Result{}, err
	}
	e.Progress(task.Progress{Funnel: r.funnel(children)})
	published, err := r.publishAll(ctx, e, r.task.ID)
	return engine.Result{Note: cmp.Or(published.trouble(), published.String(), "nothing is left to push"), Data: task.Encode(published)}, err
}
