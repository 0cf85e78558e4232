package tui

import (
	"maps"
	"slices"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

// board is the console's copy of a project, as the updates have told it.
type board struct {
	ready    bool // a snapshot has arrived
	status   api.Status
	tasks    map[int64]*task.Task
	children map[int64][]*task.Task // oldest first; 0 has those with no parent on the board
	waiting  int                    // decisions
	live     []task.Live
}

func (b *board) apply(u api.Update) {
	if b.live = u.Live; u.Status != nil {
		b.status = *u.Status
	}
	if u.Snapshot || b.tasks == nil {
		b.ready, b.tasks = u.Snapshot, map[int64]*task.Task{}
	} else if len(u.Tasks)+len(u.Gone) == 0 {
		return
	}
	for _, t := range u.Tasks {
		b.tasks[t.ID] = &t
	}
	for _, id := range u.Gone {
		delete(b.tasks, id)
	}
	b.children, b.waiting = map[int64][]*task.Task{}, 0
	for _, id := range slices.Sorted(maps.Keys(b.tasks)) {
		t, parent := b.tasks[id], int64(0)
		if p := b.parent(t); p != nil {
			parent = p.ID
		}
		b.children[parent] = append(b.children[parent], t)
		if awaitsDecision(t) {
			b.waiting++
		}
	}
}

func (b *board) parent(t *task.Task) *task.Task { return b.tasks[t.Parent] }

// group names the heading that a task stands under: its first ancestor's.
func (b *board) group(t *task.Task) string {
	for b.parent(t) != nil {
		t = b.parent(t)
	}
	if t.Group == "" {
		return string(t.Kind)
	}
	return t.Group
}

func (b *board) liveOf(t *task.Task) *task.Live {
	i := slices.IndexFunc(b.live, func(l task.Live) bool { return l.Task == t.ID })
	if i < 0 || t.State != task.Running {
		return nil
	}
	return &b.live[i]
}

// awaitsDecision reports whether y would answer something.
func awaitsDecision(t *task.Task) bool {
	return t.PendingAction() != nil || pending(t) != nil
}

// pending is the attempt that can be approved. A dry run's stays undecided, and cannot.
func pending(t *task.Task) *task.Attempt {
	if t.State.Open() || t.State == task.Quarantined {
		return t.Pending()
	}
	return nil
}
