package app

import (
	"context"
	"math/rand/v2"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/job/improve"
	"mechanic/internal/job/issue"
	"mechanic/internal/ops/notify"
	"mechanic/internal/task"
)

// addBranchJobs adds the jobs that work on a git copy, and starts polling for issues.
func (a *App) addBranchJobs() {
	a.issues = issue.New(issue.Deps{
		Config: a.Config, Store: a.Store, Masker: a.masker, Guard: a.guard, Gates: a.gates,
		Note: a.engine.Note, Ledger: a.options.Ledger, Serving: a.options.Role == Server,
	})
	var issueJob engine.Job = a.issues
	if a.options.Enqueue != nil {
		issueJob = sharingIssues{a.issues, a.options.Enqueue}
	}
	a.engine.Add(issueJob, improve.New(improve.Deps{
		Config: a.Config, Store: a.Store, Masker: a.masker, Guard: a.guard, Gates: a.gates,
		Notify: func(title, body string) {
			a.post(notify.Message{Title: title, Body: body, To: notify.Remote, Awaited: true})
		},
	}))
	if a.options.Role != Command && a.issues.Enabled() {
		a.workers.Go(a.pollIssues)
	}
}

func (a *App) pollIssues() {
	pace := func() time.Duration { return 0 }
	if a.options.Pace != nil {
		pace = a.options.Pace
	}
	// Repositories that start together must not poll together.
	for wait := rand.N(pace() + 1); a.sleep(wait); wait = max(a.Config.Issues.Every.Duration, pace()) {
		if !a.Status().Paused {
			a.engine.Poke(task.Issue)
		}
	}
}

// sharingIssues is the issue job of a machine that shares its work.
type sharingIssues struct {
	*issue.Job
	enqueue func(context.Context, *config.Config, task.Finding) error
}

// Find enqueues what would be started unattended, and only lists it here.
func (s sharingIssues) Find(ctx context.Context) ([]task.Finding, error) {
	findings, err := s.Job.Find(ctx)
	for i, f := range findings {
		if f.Start == task.Unattended && err == nil {
			findings[i].Start, err = task.OnRequest, s.enqueue(ctx, s.Config, f)
		}
	}
	return findings, err
}

// Named returns the finding for work that can be asked for by name.
func (a *App) Named(ctx context.Context, kind task.Kind, name string) (task.Finding, error) {
	return a.engine.Named(ctx, kind, name)
}

// Take runs what another machine found.
func (a *App) Take(ctx context.Context, f task.Finding) (task.Task, error) {
	t, err := a.engine.Take(ctx, f)
	return t, a.masked(err)
}

// FollowUp notes what became of pull requests and posts the answers that are owed, where nothing polls for issues.
func (a *App) FollowUp(ctx context.Context) error { return a.masked(a.issues.FollowUp(ctx)) }
