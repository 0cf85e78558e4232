package engine

import (
	"context"
	"errors"
	"os"

	"mechanic/internal/api"
	"mechanic/internal/check"
	"mechanic/internal/engine/board"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/tree/live"
)

// Twin returns an engine with no jobs and no history, whose checkout is a copy of this one's.
// Its state is in dir, which it empties. Both are the caller's until done.
func (r *Run) Twin(ctx context.Context, copy check.Copy, dir string) (twin *Engine, done func(), err error) {
	release, err := r.holdCopy(ctx, copy, nil)
	if err != nil {
		return nil, nil, err
	}
	parts := Parts{
		Guard: r.e.Guard.In(copy.Root()), Masker: r.e.Masker, Model: r.e.Model, Board: board.New(),
		Sandbox: r.e.Sandbox, Candidates: r.e.Candidates,
	}
	discard := func() {
		parts.Board.Close()
		os.RemoveAll(dir)
		release()
	}
	if err = os.RemoveAll(dir); err == nil { // which a crash may have left
		parts.Store, err = store.Open(dir)
	}
	if err != nil {
		discard()
		return nil, nil, err
	}
	parts.Live = live.New(copy.Root(), dir, parts.Store)
	if twin, err = New(parts); err != nil {
		defer discard()
		return nil, nil, errors.Join(err, parts.Store.Close())
	}
	twin.original = r.e.original
	return twin, func() {
		twin.Close()
		parts.Store.Close()
		discard()
	}, nil
}

// RunThrough takes a task of a twin to its end, approving each diff that waits, since no one's files are at stake.
// It also returns why the diff that was kept had waited, if it had.
func (e *Engine) RunThrough(ctx context.Context, id int64, mode task.Mode) (t task.Task, waited string, err error) {
	for cmd := (api.Command{Op: api.Start, Task: id, Mode: mode, Wait: true}); ; cmd.Op, cmd.Attempt = api.Approve, t.Pending().Number {
		reply, err := e.Do(ctx, cmd)
		if err != nil {
			return t, "", err
		}
		if t = *reply.Task; t.State != task.Waiting || t.Pending() == nil {
			return t, waited, nil
		}
		waited = t.Reason
	}
}
