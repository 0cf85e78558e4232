package engine

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mechanic/internal/store"
	"mechanic/internal/task"
)

// Poke has the jobs of some kinds look for work soon. With none named, it is
// those that watch the live tree. It has no effect until Serve is called.
func (e *Engine) Poke(kinds ...task.Kind) {
	for _, job := range e.jobsOf(kinds) {
		signal(job.poked)
	}
}

// Look is Poke done now.
func (e *Engine) Look(ctx context.Context, kinds ...task.Kind) error {
	var errs []error
	for _, job := range e.jobsOf(kinds) {
		errs = append(errs, e.look(ctx, job))
	}
	return errors.Join(errs...)
}

func (e *Engine) jobsOf(kinds []task.Kind) []*jobState {
	return slices.DeleteFunc(slices.Clone(e.jobs), func(job *jobState) bool {
		return !slices.Contains(kinds, job.Kind()) && (len(kinds) > 0 || job.Kind().Background())
	})
}

func (e *Engine) look(ctx context.Context, job *jobState) error {
	if job.Kind().Background() && e.withheld(task.Finding{Kind: job.Kind()}) != nil {
		return nil
	}
	job.looking.Lock()
	defer job.looking.Unlock()
	release, err := e.holdFor(ctx, job.Kind())
	if err != nil {
		return err
	}
	defer release()
	if e.unrecovered.Load() && !job.Kind().Background() {
		if err := e.recover(); err != nil {
			return err
		}
	}
	findings, err := job.Find(ctx)
	if err != nil {
		return err
	}
	defer signal(e.wake)
	return e.reconcile(job.Kind(), findings)
}

// tally is what a search changes, gathered so that it is one transaction however many files broke.
type tally struct {
	e       *Engine
	changed []*Run
	deleted []int64
}

// reconcile brings the tasks of a kind into line with what was found.
func (e *Engine) reconcile(kind task.Kind, findings []task.Finding) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	found := map[string]*task.Finding{}
	for i := range findings {
		if err := e.blocking(findings[i]); err != nil && findings[i].Blocked == "" {
			findings[i].Blocked, findings[i].Untrusted = err.Error(), true
		}
		findings[i] = e.safe(findings[i])
		found[findings[i].Key] = &findings[i]
	}
	sum := &tally{e: e}
	covered := map[string]bool{}
	for _, t := range e.Board.InView() {
		if t.Kind != kind || !t.Current() {
			continue
		}
		covers, err := sum.compare(t, found[t.Key])
		if err != nil {
			return err
		}
		covered[t.Key] = covered[t.Key] || covers
	}
	for _, f := range findings {
		if !covered[f.Key] {
			covered[f.Key], sum.changed = true, append(sum.changed, e.newTask(f))
		}
	}
	if len(sum.changed)+len(sum.deleted) == 0 {
		return nil
	}
	if err := e.save(store.Change{Delete: sum.deleted}, sum.changed...); err != nil {
		return err
	}
	return e.pruneLocked()
}

// compare deals with one task, given its finding now or nil. It reports whether
// the task still stands for that finding, so that no new one is needed.
func (sum *tally) compare(t task.Task, f *task.Finding) (covers bool, err error) {
	e := sum.e
	same := f != nil && f.Fingerprint == t.Fingerprint
	committed := t.Asked || len(t.Kept()) > 0 || t.Kind.Background() && (len(t.Steps) > 0 || t.State == task.Running)
	if r := e.runs[t.ID]; r != nil {
		// An action may itself be why its finding has gone.
		if !same && !committed && t.State == task.Running && !r.acted.Load() {
			r.cancel(errSuperseded)
		}
		r.missed = r.missed || !same
		return true, nil
	}
	switch open := t.State.Open(); {
	case open && committed, t.State == task.Quarantined:
		return true, nil
	case open && same && bytes.Equal(task.Encode(f), task.Encode(t.Finding)):
		return true, nil
	case open && (same || f != nil && len(t.Attempts)+len(t.Steps) == 0):
		return true, sum.update(t.ID, func(r *Run) {
			if !same || !f.Settles.Equal(t.Settles) {
				r.task.RetryAt = time.Time{}
			}
			r.task.Finding, r.task.Parent = *f, e.parentOf(*f)
		})
	case open && !t.Tried():
		sum.deleted = append(sum.deleted, t.ID)
		return false, nil
	case open:
		return false, sum.update(t.ID, func(r *Run) {
			if r.end(task.Stale, errSuperseded.Error()); f == nil {
				r.task.Reason = "withdrawn: it is no longer needed"
			}
		})
	case same && f.Blocked == t.Blocked && (t.RetryAt.IsZero() || time.Now().Before(t.RetryAt)):
		return true, nil
	}
	return false, sum.update(t.ID, func(r *Run) { r.task.Standing = false })
}

func (sum *tally) update(id int64, change func(*Run)) error {
	t, err := sum.e.Store.Task(id) // the board's copy lacks its prompts
	if err == nil {
		r := sum.e.handle(t)
		change(r)
		sum.changed = append(sum.changed, r)
	}
	return err
}

func (e *Engine) newTask(f task.Finding) *Run {
	f = e.safe(f)
	return e.handle(task.Task{Finding: f, Parent: e.parentOf(f), State: task.Queued, Created: time.Now()})
}

// safe masks the parts of a finding that are shown.
func (e *Engine) safe(f task.Finding) task.Finding {
	for _, text := range []*string{&f.Message, &f.Group, &f.Title, &f.Detail, &f.Blocked} {
		*text = e.Masker.Mask(*text)
	}
	// Stored as JSON, such a name would no longer be the file's.
	if !utf8.ValidString(f.Key + f.File + strings.Join(f.Files, "")) {
		f.Key, f.File, f.Files = strings.ToValidUTF8(f.Key, "?"), strings.ToValidUTF8(f.File, "?"), nil
		f.Group, f.Blocked, f.Untrusted = f.File, "a file's name is not UTF-8: rename it", false
	}
	return f
}

// parentOf finds the task that left a finding's file as it is now.
func (e *Engine) parentOf(f task.Finding) int64 {
	if f.Origin == "" {
		return 0
	}
	holders, _ := e.Store.Holders(f.Origin) // without them the task merely stands alone
	for _, t := range holders {
		wrote := slices.ContainsFunc(t.Kept(), func(c task.Change) bool { return c.Path == f.File && c.After == f.Origin })
		if wrote && t.State.Succeeded() {
			return t.ID
		}
	}
	return 0
}

// pruneLocked bounds the history: at a process's first change, and now and then after that.
func (e *Engine) pruneLocked() error {
	const every = 50
	if e.changes++; e.changes%every != 1 {
		return nil
	}
	return e.Store.Prune()
}
