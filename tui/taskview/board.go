// Package taskview draws a project's tasks: the tree of them all, and the detail of one.
// It handles no keys and sends no commands, so the Tasks and History tabs share it.
package taskview

import (
	"maps"
	"slices"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// Board is the console's copy of a project's tasks and status, built from updates.
type Board struct {
	Ready    bool // a snapshot has arrived
	Status   api.Status
	Tasks    map[int64]*task.Task
	Children map[int64][]*task.Task // the best first, and else the oldest; 0 has those with no parent on the board
	Waiting  int                    // how many tasks wait for a decision
	Live     []task.Live
	// Marked holds the decisions that the user has marked, to make together.
	Marked map[int64]Decision

	currentNodes map[string]bool // those that a task stands for
}

// Apply takes in one update.
func (b *Board) Apply(u api.Update) {
	b.Live = u.Live
	if u.Status != nil {
		b.Status = *u.Status
	}
	if u.Snapshot || b.Tasks == nil {
		b.Ready, b.Tasks = u.Snapshot, map[int64]*task.Task{}
	} else if len(u.Tasks)+len(u.Gone) == 0 {
		return
	}
	for _, t := range u.Tasks {
		b.Tasks[t.ID] = &t
		if obsolete(&t) {
			delete(b.Tasks, t.ID)
		}
	}
	for _, id := range u.Gone {
		delete(b.Tasks, id)
	}
	b.Children, b.currentNodes, b.Waiting = map[int64][]*task.Task{}, map[string]bool{}, 0
	for _, id := range slices.Sorted(maps.Keys(b.Tasks)) {
		t, parent := b.Tasks[id], int64(0)
		if b.parent(t) != nil {
			parent = t.Parent
		}
		b.Children[parent] = append(b.Children[parent], t)
		if t.Current() {
			b.currentNodes[t.Node] = true
		}
		if AwaitsDecision(t) {
			b.Waiting++
		}
	}
	for parent, children := range b.Children {
		if parent != 0 {
			slices.SortStableFunc(children, task.BestFirst)
		}
	}
	// A mark is for the diff that was on screen.
	maps.DeleteFunc(b.Marked, func(id int64, d Decision) bool { return b.Tasks[id] == nil || DecisionOf(b.Tasks[id]) != d })
}

// obsolete reports whether a task changed nothing, and its finding has since gone or passed to another
// task. Only the history shows it. One that was asked for had no finding to lose, and stays to be read.
func obsolete(t *task.Task) bool {
	return !t.InView() && !t.State.Succeeded() && !t.OnBranch() && !t.Asked
}

// Successor returns the row key of the task that now stands for another's finding, or nil.
func (b *Board) Successor(of *task.Task) any {
	for _, t := range b.Tasks {
		if t.Current() && t.Kind == of.Kind && t.Key == of.Key {
			return t.ID
		}
	}
	return nil
}

// ByKey returns the task that a row of the tree shows, or nil.
func (b *Board) ByKey(key any) *task.Task {
	id, _ := key.(int64)
	return b.Tasks[id]
}

func (b *Board) parent(t *task.Task) *task.Task { return b.Tasks[t.Parent] }

// Group returns a task's heading in the tree, which is that of its topmost ancestor.
func (b *Board) Group(t *task.Task) string {
	for b.parent(t) != nil {
		t = b.parent(t)
	}
	if t.Group == "" {
		return string(t.Kind)
	}
	return t.Group
}

func (b *Board) liveOf(t *task.Task) *task.Live {
	i := slices.IndexFunc(b.Live, func(l task.Live) bool { return l.Task == t.ID })
	if i < 0 || t.State != task.Running {
		return nil
	}
	return &b.Live[i]
}

// Eligible reports whether the task is only on offer, as an issue is, until someone starts it.
func Eligible(t *task.Task) bool { return t.State == task.Queued && t.Start == task.OnRequest }

// AwaitsDecision reports whether the task has an action or an attempt to approve.
func AwaitsDecision(t *task.Task) bool {
	return t.PendingAction() != nil || PendingAttempt(t) != nil
}

// PendingAttempt returns the attempt that can be approved, or nil. A dry run ends with an undecided attempt, which cannot be.
func PendingAttempt(t *task.Task) *task.Attempt {
	if t.State.Open() || t.State == task.Quarantined {
		return t.Pending()
	}
	return nil
}
