// Package improve runs improvement runs: a local model looks at each function, five
// gates and two reviewers throw most of its ideas away, and what is left lands on a
// dated branch. Most of its ideas are wrong, so each must be shown to be safe.
//
// A run is a parent task. It leaves a child task only for a suggestion that got
// through the gates; the other verdicts are kept in its own record.
package improve

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"mechanic/internal/check/gate"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/model/llm"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree/files"
)

// Deps are what the job works with.
type Deps struct {
	Config *config.Config
	Store  *store.Store
	Masker *secret.Masker
	Guard  *guard.Guard
	Gates  *gate.Gates
	// Notify sends a run's summary to Slack and email, under the project's name.
	Notify func(title, body string)
}

// Job is one project's improvement runs.
type Job struct {
	Deps
	model     *llm.Client
	reviewers []reviewer
	ignored   func() (files.Patterns, error)

	// branching is held while a branch is added to, or gated and pushed.
	branching *semaphore.Weighted
	// awaited holds the key of each suggestion that its run is waiting on. The
	// run publishes those together; any other has to publish itself.
	awaited sync.Map
}

// New returns the job. It does no work.
func New(deps Deps) *Job {
	j := &Job{Deps: deps, model: llm.New(deps.Config.Improve.Model), branching: semaphore.NewWeighted(1)}
	j.ignored = sync.OnceValues(func() (files.Patterns, error) { return files.Compile(deps.Config.Repair.Ignore) })
	for i, m := range deps.Config.Reviewers {
		j.reviewers = append(j.reviewers, newReviewer(m, i))
	}
	return j
}

// Kind is task.Improve.
func (*Job) Kind() task.Kind { return task.Improve }

// Find finds nothing: a run is asked for, by a person or by the schedule.
func (*Job) Find(context.Context) ([]task.Finding, error) { return nil, nil }

const runKey = "run"

// request is a run's own data.
type request struct {
	Until time.Time `json:"until,omitzero"`
}

// Request makes a run. name is empty, or the RFC 3339 time at which it must stop.
// That is its fingerprint too, which tells one night's run from the last.
func (*Job) Request(_ context.Context, name string) (task.Finding, error) {
	var req request
	if name != "" {
		var err error
		if req.Until, err = time.Parse(time.RFC3339, name); err != nil {
			return task.Finding{}, fmt.Errorf("an improvement run cannot stop at %q: %w", name, err)
		}
	}
	return task.Finding{
		Kind: task.Improve, Key: runKey, Fingerprint: name, Message: "improvement run", Group: "Improvements", Title: "run of " + time.Now().Format(time.DateOnly),
		Start: task.OnRequest, Data: task.Encode(req),
	}, nil
}

// Next chooses the next step of a run, or of one of its suggestions.
func (j *Job) Next(_ context.Context, t task.Task) (engine.Step, error) {
	if t.Key != runKey {
		return j.nextForSuggestion(t)
	}
	r, err := j.runOf(t)
	if err != nil {
		return nil, err
	}
	return r.next()
}
