package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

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
	findings, err := job.Find(ctx)
	if err != nil {
		return err
	}
	defer signal(e.wake)
	return e.reconcile(job.Kind(), findings)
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
