package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mechanic/internal/engine"
	"mechanic/internal/task"
)

// delivery is the record of a suggestion's commit or publish step.
type delivery struct {
	Branch  string `json:"branch,omitempty"`
	Trouble string `json:"trouble,omitempty"`
}

// deliver chooses the steps of a suggestion that has been approved.
func (c child) deliver() (engine.Step, error) {
	_, shepherded := c.shepherded.Load(c.task.Key)
	if !shepherded {
		c.Branch = branchOn(time.Now()) // its run's branch may be merged and gone by now
	}
	commit, done, err := c.untilDone(engine.Action{Name: stepCommit, Note: "commit to " + c.Branch, Run: c.commit})
	switch {
	case err != nil:
		return nil, err
	case done.Branch == "" && shepherded: // if this fails, the next run has the suggestion again
		return commit, nil
	case done.Branch == "":
		return c.keepingTrouble(commit), nil
	case shepherded:
		return c.appliedBy(commit), nil
	}
	c.Branch = done.Branch
	publish, done, err := c.untilDone(engine.Action{Name: stepPublish, Note: publishNote, Run: c.publish})
	if done.Branch == "" {
		return c.keepingTrouble(publish), err
	}
	return c.appliedBy(publish), err
}

func (c child) appliedBy(step engine.Action) engine.End {
	return engine.End{State: task.Applied, Reason: c.task.Step(step.Name).Note}
}

// untilDone names the try at a step that succeeded, with its record, or else the try
// that is due. Any but the first waits for a person, who knows when the trouble is over.
func (c child) untilDone(first engine.Action) (step engine.Action, done delivery, err error) {
	step = first
	step.Approval = engine.Nobody
	for try := 2; c.task.Done(step.Name); try++ {
		var last delivery
		if err = resultOf(c.task, step.Name, &last); err != nil || last.Trouble == "" {
			return step, last, err
		}
		step.Name, step.Note, step.Approval = fmt.Sprintf("%s, try %d", first.Name, try), last.Trouble+". Approving tries again now", engine.Person
	}
	return step, done, nil
}

// keepingTrouble records a step's failure, which would otherwise end the task and waste its approval.
func (c child) keepingTrouble(step engine.Action) engine.Action {
	run := step.Run
	step.Run = func(ctx context.Context, e *engine.Run) (engine.Result, error) {
		result, err := run(ctx, e)
		if _, ends := errors.AsType[engine.End](err); err == nil || ends || ctx.Err() != nil {
			return result, err
		}
		trouble := c.Masker.Mask(err.Error())
		return engine.Result{Note: "did not go through", Data: task.Encode(delivery{Trouble: trouble})}, e.Note(trouble)
	}
	return step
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
	return engine.Result{Note: cmp.Or(published.String(), "it is on "+c.Branch), Data: task.Encode(delivery{Branch: c.Branch})}, err
}
