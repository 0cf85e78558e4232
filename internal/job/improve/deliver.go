package improve

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"mechanic/internal/engine"
	"mechanic/internal/task"
)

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
