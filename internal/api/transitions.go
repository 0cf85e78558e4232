package api

import (
	"errors"
	"fmt"
	"slices"

	"mechanic/internal/task"
)

// Route is how an operation reaches a task.
type Route uint8

const (
	no        Route = iota
	Here            // it acts on the task
	Successor       // a new task takes over the finding, and it acts on that
	Reclaim         // the task first takes its finding back from any task made since
	Report          // nothing happens, and the reply says where the task stands
)

// phase groups the states that allow the same operations.
type phase uint8

const (
	open        phase = iota // queued, running or waiting
	quarantined              // reviewers left it to a person
	proposed                 // a dry run ended
	reclaimed                // and it has taken its finding back
	unfixed                  // it failed, was reverted or was skipped, and its finding stands
	rejected                 // and its finding stands
	undone                   // and its finding stands
	past                     // unfixed or rejected, and it no longer stands for its finding
	succeeded
	closed // stale, or undone and no longer standing
)

func phaseOf(t *task.Task) phase {
	switch {
	case t.State.Open():
		return open
	case t.State == task.Quarantined:
		return quarantined
	case t.State == task.Proposed && t.Standing:
		return reclaimed
	case t.State == task.Proposed:
		return proposed
	case t.State.Succeeded():
		return succeeded
	case t.State == task.Stale, t.State == task.Undone && !t.Standing:
		return closed
	case !t.Standing:
		return past
	case t.State == task.Rejected:
		return rejected
	case t.State == task.Undone:
		return undone
	}
	return unfixed
}

// transitions says what may be done to a task in each phase. The engine and its clients both go by it.
var transitions = [...][6]Route{
	//            start, approve, reject, retry and edit, recheck and keep, undo
	open:        {Here, Here, Here, Here, Here, no},
	quarantined: {Report, Here, Here, Here, Here, no},
	proposed:    {no, Reclaim, Here, Reclaim, Reclaim, no},
	reclaimed:   {Successor, Here, Here, Here, Here, no},
	unfixed:     {Successor, no, Here, Here, Here, no},
	rejected:    {Successor, no, no, Here, Here, no},
	undone:      {Successor, no, Here, Successor, no, no},
	past:        {no, no, no, Reclaim, Reclaim, no},
	succeeded:   {no, no, no, no, no, Here},
	closed:      {},
}

var columns = map[Op]int{Start: 0, Approve: 1, Own: 1, Reject: 2, Retry: 3, Edit: 3, Recheck: 4, Keep: 4, Undo: 5}

// Allows reports whether op may be done to t now.
func Allows(t *task.Task, op Op) bool {
	route, _ := RouteOf(t, op)
	return route != no && route != Report
}

// RouteOf returns how op reaches t, or why it cannot.
func RouteOf(t *task.Task, op Op) (Route, error) {
	column, known := columns[op]
	if !known {
		return no, fmt.Errorf("unknown command %q", op)
	}
	phase := phaseOf(t)
	route := transitions[phase][column]
	revives := phase != open && phase != quarantined && op != Start && op != Reject && op != Undo
	switch {
	case op == Reject && t.Backup != "": // which dismisses it
		return Here, nil
	case op == Start && t.Standing && t.Blocked != "" && phase != open:
		return Report, nil
	case op == Start && route == no:
		return no, fmt.Errorf("task %d is %s, and there is nothing left to start", t.ID, t.State)
	case op == Undo && route == no:
		return no, fmt.Errorf("task %d is %s, so there is nothing to undo", t.ID, t.State)
	case route == no, revives && t.Mode.DryRun && t.OnBranch():
		return no, fmt.Errorf("task %d is %s already", t.ID, t.State)
	case revives && t.Blocked != "":
		return no, errors.New(t.Blocked)
	case op == Undo && (t.OnBranch() && (!t.Kind.Traits().Reverts || t.State != task.Applied) || t.Last() == nil):
		return no, fmt.Errorf("task %d changed nothing in this checkout, so there is nothing to undo", t.ID)
	case op == Approve && t.Pending() == nil && t.PendingAction() == nil:
		return no, fmt.Errorf("task %d is %s, and has no diff waiting", t.ID, t.State)
	case op == Own && !offersUnowned(t):
		return no, fmt.Errorf(`task %d has no diff waiting that changes a file outside "owns"`, t.ID)
	case column == columns[Keep] && t.LastFailed() == nil:
		return no, fmt.Errorf("task %d has no attempt that failed its checks", t.ID)
	case op == Keep && t.OnBranch():
		return no, errors.New("that attempt cannot be kept: work on a branch must pass its gates")
	}
	return route, nil
}

func offersUnowned(t *task.Task) bool {
	a := t.Pending()
	return t.State == task.Waiting && a != nil && slices.ContainsFunc(a.Options(), func(o task.Option) bool { return len(o.Unowned) > 0 })
}
