package engine

import (
	"context"
	"time"

	"mechanic/internal/engine/board"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// waitingRehearsal is the rehearsal of a diff that a person is reading. It holds no claim, so a decision never waits for it.
type waitingRehearsal struct {
	attempt int
	cancel  context.CancelFunc
}

// unrehearsed returns the number of the attempt that waits for both a decision and a rehearsal, or 0.
func unrehearsed(t *task.Task) int {
	if a := t.Pending(); a != nil && t.State == task.Waiting && a.Rehearsed(task.NotRun) {
		return a.Number
	}
	return 0
}

// followWithRehearsal starts or stops the rehearsal of a task that has just changed.
func (e *Engine) followWithRehearsal(t *task.Task) {
	e.rehearsing.Lock()
	defer e.rehearsing.Unlock()
	attempt, current := unrehearsed(t), e.rehearsals[t.ID]
	if attempt == current.attempt {
		return
	}
	if current.cancel != nil {
		current.cancel()
		delete(e.rehearsals, t.ID)
	}
	if attempt != 0 && e.ctx.Err() == nil {
		ctx, cancel := context.WithCancel(e.ctx)
		e.rehearsals[t.ID] = waitingRehearsal{attempt, cancel}
		scratch := e.handle(t.Clone())
		scratch.feed.board = board.New() // only a running task shows its output
		e.workers.Go(func() { scratch.rehearseWaiting(ctx) })
	}
}

// rehearseWaiting works on a scratch copy of the task, and claims the real one only to record the result.
func (r *Run) rehearseWaiting(ctx context.Context) {
	a := r.task.Last()
	x, err := r.editing(ctx)
	if err == nil {
		x.rehearse(ctx, a)
	} else {
		a.Rehearsal = &task.Check{Name: task.Rehearsal, Status: task.Skip, Summary: r.e.Masker.Mask(err.Error())}
	}
	if ctx.Err() != nil {
		return
	}
	if x.Run, err = r.e.acquire(ctx, r.id, false); err != nil {
		return // a decision came first
	}
	if unrehearsed(&x.task) != a.Number {
		x.release()
		return
	}
	waiting := x.task.Last()
	x.task.Steps, waiting.Rehearsal, waiting.Others = r.task.Steps, a.Rehearsal, a.Others
	if !x.withdrawIfFailed(waiting) {
		_ = x.save(store.Change{}) // the diff can be approved without its result
		x.release()
		return
	}
	// The model is not asked about a file whose author may be mid-sentence.
	x.rulesOnly = a.By == task.Rule && x.task.Mode.Run == "" && time.Now().Before(x.task.Settles)
	x.unasked = x.rulesOnly
	_ = x.start(store.Change{}) // if it cannot be stored, the diff goes on waiting
}
