package engine

import (
	"bytes"
	"time"

	"mechanic/internal/store"
	"mechanic/internal/task"
)

// reaction is what a search does to a task.
type reaction uint8

const (
	leave    reaction = iota
	refresh           // give it the finding as it is now
	remove            // delete it: nothing was spent on it
	withdraw          // end it as stale
	release           // it has ended, and no longer stands for its finding
)

// reactions are to a finding that is the same, one that has changed, and one that has gone.
type reactions struct{ same, changed, gone reaction }

func reactionsOf(t *task.Task) reactions {
	switch {
	case t.State == task.Quarantined, t.State.Open() && committed(t):
		return reactions{leave, leave, leave}
	case !t.State.Open():
		return reactions{leave, release, release}
	case t.Tried():
		return reactions{refresh, withdraw, withdraw}
	case len(t.Attempts)+len(t.Steps) > 0:
		return reactions{refresh, remove, remove}
	}
	return reactions{refresh, refresh, remove}
}

// committed reports whether a task goes on whatever becomes of its finding.
func committed(t *task.Task) bool {
	return t.Asked || len(t.Kept()) > 0 || t.Kind.Traits().Resumes && (len(t.Steps) > 0 || t.State == task.Running)
}

// reactTo says what a search does to a task that is not running. f is its finding now, or nil.
func reactTo(t *task.Task, f *task.Finding) reaction {
	r := reactionsOf(t)
	due := !t.RetryAt.IsZero() && !time.Now().Before(t.RetryAt)
	switch {
	case f == nil:
		return r.gone
	case f.Fingerprint != t.Fingerprint, !t.State.Open() && (due || f.Blocked != t.Blocked):
		return r.changed
	case bytes.Equal(task.Encode(f), task.Encode(t.Finding)):
		return leave
	}
	return r.same
}

// reconcile brings the tasks of a kind into line with what was found, in one transaction.
func (e *Engine) reconcile(kind task.Kind, findings []task.Finding) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	found := map[string]*task.Finding{}
	for i, f := range findings {
		if err := e.blocking(f); err != nil && f.Blocked == "" {
			f.Blocked, f.Untrusted = err.Error(), true
		}
		findings[i] = e.masked(f)
		found[findings[i].Key] = &findings[i]
	}
	var changed []*Run
	var change store.Change
	covered := map[string]bool{}
	for _, t := range e.Board.InView() {
		if t.Kind != kind || !t.Current() {
			continue
		}
		f, react := found[t.Key], leave
		if r := e.runs[t.ID]; r == nil {
			react = reactTo(&t, f)
		} else if f == nil || f.Fingerprint != t.Fingerprint {
			r.supersede(&t)
		}
		covered[t.Key] = covered[t.Key] || react == leave || react == refresh
		if react == remove {
			change.Delete = append(change.Delete, t.ID)
		} else if react != leave {
			r, err := e.react(t.ID, react, f)
			if err != nil {
				return err
			}
			changed = append(changed, r)
		}
	}
	for _, f := range findings {
		if !covered[f.Key] {
			covered[f.Key], changed = true, append(changed, e.newTask(f))
		}
	}
	if len(changed)+len(change.Delete) == 0 {
		return nil
	}
	if err := e.save(change, changed...); err != nil {
		return err
	}
	return e.pruneLocked()
}

// supersede stops a running task whose finding has changed, unless its own action may be the cause.
func (r *Run) supersede(t *task.Task) {
	if !committed(t) && t.State == task.Running && !r.acted.Load() {
		r.cancel(errSuperseded)
	}
	r.searchAgain = true
}

// react returns a task, changed but not saved.
func (e *Engine) react(id int64, how reaction, f *task.Finding) (*Run, error) {
	t, err := e.Store.Task(id) // the board's copy lacks its prompts
	r := e.handle(t)
	switch {
	case how == release:
		r.task.Standing = false
	case how == withdraw && f == nil:
		r.end(task.Stale, "withdrawn: it is no longer needed")
	case how == withdraw:
		r.end(task.Stale, errSuperseded.Error())
	default:
		if f.Fingerprint != t.Fingerprint || !f.Settles.Equal(t.Settles) {
			r.task.RetryAt = time.Time{}
		}
		r.task.Finding, r.task.Parent = *f, e.parentOf(*f)
	}
	return r, err
}
