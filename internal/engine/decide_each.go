package engine

import (
	"context"
	"fmt"

	"mechanic/internal/api"
)

// decideEach stops each task at its Shared action, and then runs that for the last of them.
// If it is cut short, the others wait there, and approving any one of them finishes the work.
func (e *Engine) decideEach(ctx context.Context, each []api.Command) (reply api.Reply, err error) {
	var decided []int64
	var last int64
	for _, cmd := range each {
		if cmd.Op != api.Approve && cmd.Op != api.Reject {
			return reply, api.Errorf(api.BadUsage, "%q cannot be done to several tasks at once", cmd.Op)
		}
	}
	for _, cmd := range each {
		r, err := e.settle(ctx, cmd, true)
		if err != nil {
			reply.Notices = append(reply.Notices, e.Masker.Mask(fmt.Sprintf("%s %d: %v", cmd.Op, cmd.Task, err)))
			continue
		}
		if decided = append(decided, cmd.Task); r.putOff {
			last = cmd.Task
		}
	}
	if last != 0 {
		if _, err := e.settle(ctx, api.Command{Op: api.Approve, Task: last}, false); err != nil {
			reply.Notices = append(reply.Notices, e.Masker.Mask(err.Error()))
		}
	}
	for _, id := range decided {
		t, err := e.Store.Task(id)
		if err != nil {
			return reply, err
		}
		reply.Tasks = append(reply.Tasks, t.Brief())
	}
	return reply, context.Cause(ctx)
}

// settle carries out a decision, and waits until its task has ended or needs another.
func (e *Engine) settle(ctx context.Context, cmd api.Command, batched bool) (*Run, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	cmd.Wait = true
	r, err := e.decide(ctx, cmd, batched)
	if err != nil {
		return nil, err
	}
	return r, r.wait(ctx)
}
