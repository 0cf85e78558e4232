package engine

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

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

// Look is Poke done now, with fresh results.
func (e *Engine) Look(ctx context.Context, kinds ...task.Kind) error {
	var preparing errgroup.Group
	for _, job := range e.jobsOf(kinds) {
		if preparer, ok := job.Job.(Preparer); ok {
			preparing.Go(func() error { return preparer.Prepare(ctx) })
		}
	}
	errs := []error{preparing.Wait()}
	for _, job := range e.jobsOf(kinds) {
		errs = append(errs, e.search(ctx, job))
	}
	return errors.Join(errs...)
}

func (e *Engine) jobsOf(kinds []task.Kind) []*jobState {
	return slices.DeleteFunc(slices.Clone(e.jobs), func(job *jobState) bool {
		return !slices.Contains(kinds, job.Kind()) && (len(kinds) > 0 || job.Kind().Traits().OnBranch)
	})
}

func (e *Engine) search(ctx context.Context, job *jobState) error {
	if job.Kind().Traits().OnBranch && e.withheld(task.Finding{Kind: job.Kind()}) != nil {
		return nil
	}
	job.searching.Lock()
	defer job.searching.Unlock()
	release, err := e.holdFor(ctx, job.Kind())
	if err != nil {
		return err
	}
	defer release()
	if e.unrecovered.Load() && !job.Kind().Traits().OnBranch {
		if err := e.recover(); err != nil {
			return err
		}
	}
	defer signal(e.wake)
	for {
		endings := job.endings.Load()
		findings, err := job.Find(ctx)
		if err != nil {
			return err
		}
		// If a task ended meanwhile, its finding may be out of date, and would become a new task.
		// The tasks are read first, since one may end even while mu is held.
		e.mu.Lock()
		tasks := e.Board.InView()
		current := job.endings.Load() == endings
		if current {
			err = e.reconcile(job.Kind(), tasks, findings)
		}
		e.mu.Unlock()
		if current {
			return err
		}
	}
}

func (e *Engine) newTask(f task.Finding) *Run {
	f = e.masked(f)
	return e.handle(task.Task{Finding: f, Parent: e.parentOf(f), State: task.Queued, Created: time.Now()})
}

// masked hides the secrets in the parts of a finding that are shown.
func (e *Engine) masked(f task.Finding) task.Finding {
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

// reconcile brings the tasks of a kind into line with what was found, in one transaction. The caller holds mu.
func (e *Engine) reconcile(kind task.Kind, tasks []task.Task, findings []task.Finding) error {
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
	for _, t := range tasks {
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
