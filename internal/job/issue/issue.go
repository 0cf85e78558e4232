// Package issue turns a GitHub issue into a pull request with a test that fails without the fix, or into a
// short reason why not, and revises that pull request when maintainers, its checks or a conflict call for it.
// Anyone can write an issue, so its text is only ever data. Each write to GitHub first
// checks whether it was already made, so that it can be repeated after a crash.
package issue

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"mechanic/internal/check/gate"
	"mechanic/internal/config"
	"mechanic/internal/engine/guard"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/github"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
)

// Deps is what the job shares with the rest of mechanic.
type Deps struct {
	Config *config.Config
	Store  *store.Store
	Masker *secret.Masker
	Guard  *guard.Guard
	Gates  *gate.Gates
	// Note adds a line to an ended task's timeline.
	Note func(id int64, text string) error
	// Ledger may be nil, for this machine's own, kept in Store.
	Ledger Ledger
	// Serving starts commanded and triaged issues unattended. Otherwise they are only listed.
	Serving bool
}

// Job is an engine.Job, Requester, Postponer and Ender.
type Job struct {
	Deps
	model *llm.Client

	connecting sync.Mutex
	hub        *hub

	mu sync.Mutex // guards the stored lists of followed pull requests and pending answers

	polls atomic.Int64
}

// New returns the job. It does no work.
func New(deps Deps) *Job {
	if deps.Ledger == nil {
		deps.Ledger = &localLedger{store: deps.Store}
	}
	return &Job{Deps: deps, model: llm.New(deps.Config.Issues.Model)}
}

// Kind is task.Issue.
func (*Job) Kind() task.Kind { return task.Issue }

// Enabled reports whether the config opts in to polling. An origin on GitHub does not.
func (j *Job) Enabled() bool {
	settings := j.Config.Issues
	return settings.Repo != "" || settings.API.Raw != "" || settings.Triage
}

// Request returns the finding for an issue, by its number.
func (j *Job) Request(ctx context.Context, name string) (task.Finding, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(name, "#"))
	if err != nil || number < 1 {
		return task.Finding{}, fmt.Errorf("%q is not an issue's number", name)
	}
	hub, err := j.connect(ctx)
	if err != nil {
		return task.Finding{}, err
	}
	issue, err := hub.Issue(ctx, number)
	if github.IsGone(err) && hub.anonymous {
		return task.Finding{}, fmt.Errorf("issue %d of %s is not public, and %w", number, hub, github.ErrNoToken)
	} else if err != nil {
		j.forgetRejectedToken(err)
		return task.Finding{}, err
	}
	outcomes, err := j.Ledger.Outcomes(ctx, hub.String())
	return j.finding(hub.String(), j.listedIssueOf(issue), Outcome{Pull: outcomes[number].Pull}, watchedPull{}), err
}

// hub is the project's repository on GitHub.
type hub struct {
	github.Repo
	// fork has the branches. It is usually the same repository.
	fork      github.Repo
	anonymous bool
}

// connect finds the repository and the token, and keeps them once it has both.
func (j *Job) connect(ctx context.Context) (*hub, error) {
	j.connecting.Lock()
	defer j.connecting.Unlock()
	if j.hub != nil && !j.hub.anonymous {
		return j.hub, nil
	}
	issues, pushes, token, err := github.Connect(ctx, j.Config)
	if err != nil {
		return nil, err
	}
	j.Masker.Learn(token)
	j.hub = &hub{issues, pushes, token == ""}
	return j.hub, nil
}

// sayOnce comments on an issue or a pull request, unless mechanic has spoken there on that subject.
func (j *Job) sayOnce(ctx context.Context, number int, subject, body string) error {
	hub, err := j.connect(ctx)
	if err != nil {
		return err
	}
	return hub.SayOnce(ctx, number, subject, body)
}

// forgetRejectedToken drops the client if err says that GitHub refused its token, so that a new login takes effect.
func (j *Job) forgetRejectedToken(err error) {
	if isBadToken(err) {
		j.connecting.Lock()
		defer j.connecting.Unlock()
		j.hub = nil
	}
}

func isBadToken(err error) bool {
	failure, ok := errors.AsType[*github.Error](err)
	return ok && failure.Status == http.StatusUnauthorized
}

// public takes this machine's secrets and folders out of text that is to be posted.
func (j *Job) public(text string) string {
	text = j.Masker.Mask(text)
	home, _ := os.UserHomeDir()
	for _, folder := range [][2]string{{j.Gates.Tree.Top(), "."}, {home + "/", "~/"}} {
		if name := folder[0]; len(name) > len("//") {
			// Node names a module by its URL.
			text = strings.NewReplacer(name, folder[1], (&url.URL{Path: name}).EscapedPath(), folder[1]).Replace(text)
		}
	}
	return text
}
