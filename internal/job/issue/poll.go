package issue

import (
	"context"
	"fmt"
	"slices"
	"time"

	"mechanic/internal/ops/github"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

const command = "/mechanic fix"

const (
	pollKey = "issue/poll"
	// mostListed bounds what a repository with thousands of open issues costs.
	mostListed = 100
	// overlap is how far back each poll reaches, for a change that GitHub was slow to list.
	overlap = time.Minute
	// grace is how old a command may be when mechanic first sees a repository.
	grace = time.Hour
)

// pollState is what the polls have read. It is stored, so that a poll after a restart also costs only one 304.
type pollState struct {
	Repo   task.Hash    `json:"repo"` // of its server and name
	Labels []string     `json:"labels"`
	Pulse  github.Pulse `json:"pulse"`
	Listed time.Time    `json:"listed"` // when the open issues were last read whole
	// A comment is new if it was written after Began and has an ID above LastComment.
	Began       time.Time     `json:"began"`
	LastComment int64         `json:"lastComment"`
	Entries     []listedIssue `json:"entries"` // the most recently changed first
	// Pulls has each open pull request, whoever made it, with when it last changed.
	Pulls map[int]time.Time `json:"pulls,omitempty"`
}

// poll brings the stored state up to date.
func (j *Job) poll(ctx context.Context, hub *hub) (pollState, error) {
	p, err := store.Recall[pollState](j.Store, pollKey)
	if err != nil {
		return p, err
	}
	if repo := task.HashOf([]byte(github.API(j.Config) + " " + hub.String())); p.Repo != repo {
		p = pollState{Repo: repo, Began: time.Now().Add(-grace)}
	}
	if labels := j.Config.Issues.Labels; !slices.Equal(p.Labels, labels) {
		p.Labels, p.Pulse.ETag, p.Listed = labels, "", time.Time{}
	}
	pulse, changed, err := hub.Pulse(ctx, p.Pulse)
	if err != nil || !changed {
		return p, err
	}
	if err := j.readChanges(ctx, hub, &p); err != nil {
		return p, err
	}
	outcomes, err := j.Ledger.Outcomes(ctx, hub.String())
	if err != nil {
		return p, err
	}
	p.Pulse = pulse
	p.trim(outcomes)
	return p, store.Remember(j.Store, pollKey, p)
}

func (j *Job) readChanges(ctx context.Context, hub *hub, p *pollState) error {
	since := p.Began
	if !p.Pulse.Latest.IsZero() {
		since = p.Pulse.Latest.Add(-overlap)
	}
	// An issue that is deleted or transferred shows in no list of changes.
	if time.Since(p.Listed) > day {
		open, err := hub.OpenIssues(ctx)
		if err != nil {
			return err
		}
		for i := range p.Entries {
			p.Entries[i].Eligible = false
		}
		p.Listed, p.Entries, p.Pulls = time.Now(), j.mergeIssues(p.Entries, open), nil
		p.mergePulls(open)
	}
	changed, err := hub.IssuesSince(ctx, since)
	if err != nil {
		return err
	}
	p.Entries = j.mergeIssues(p.Entries, changed)
	p.mergePulls(changed)
	err = j.markDue(func(pull int) bool {
		return slices.ContainsFunc(changed, func(issue github.Issue) bool { return issue.Number == pull })
	})
	if err != nil {
		return err
	}
	return j.readCommands(ctx, hub, p, since)
}

// mergeIssues puts newly read issues in front of the old ones, replacing those with the same number.
func (j *Job) mergeIssues(old []listedIssue, issues []github.Issue) (entries []listedIssue) {
	known, seen := map[int]listedIssue{}, map[int]bool{}
	for _, e := range old {
		known[e.Number] = e
	}
	for _, issue := range issues {
		if !issue.IsPull && !seen[issue.Number] {
			e := j.listedIssueOf(issue)
			e.Command, e.By, e.Pull = known[e.Number].Command, known[e.Number].By, known[e.Number].Pull
			entries, seen[e.Number] = append(entries, e), true
		}
	}
	return append(entries, slices.DeleteFunc(old, func(e listedIssue) bool { return seen[e.Number] })...)
}

func (p *pollState) mergePulls(issues []github.Issue) {
	if p.Pulls == nil {
		p.Pulls = map[int]time.Time{}
	}
	for _, issue := range issues {
		if issue.IsPull && issue.Open {
			p.Pulls[issue.Number] = issue.Updated
		} else {
			delete(p.Pulls, issue.Number)
		}
	}
}

func (j *Job) readCommands(ctx context.Context, hub *hub, p *pollState, since time.Time) error {
	comments, err := hub.CommentsSince(ctx, since)
	if err != nil {
		return err
	}
	read := p.LastComment
	for _, c := range comments {
		p.LastComment = max(p.LastComment, c.ID)
		if c.ID <= read || c.Created.Before(p.Began) || !c.Says(command) {
			continue
		}
		if allowed, err := hub.MayWrite(ctx, c.Author); err != nil {
			return err
		} else if !allowed {
			continue
		}
		if err := j.recordCommand(ctx, hub, p, c); err != nil {
			return fmt.Errorf("take up the command of %s: %w", c.Author.Login, err)
		}
	}
	return nil
}

// recordCommand reads the issue again, since the command may be newer than the list of issues.
// A command on one of mechanic's pull requests is for that pull request's issue.
func (j *Job) recordCommand(ctx context.Context, hub *hub, p *pollState, c github.Comment) error {
	issue, err := hub.Issue(ctx, c.Issue)
	pull := 0
	if issue.IsPull {
		pull = issue.Number
		issue, err = hub.issueFixedBy(ctx, pull)
	}
	if github.IsGone(err) || err == nil && (issue.IsPull || issue.Number == 0) {
		return nil
	} else if err != nil {
		return err
	}
	p.Entries = j.mergeIssues(p.Entries, []github.Issue{issue})
	if e := &p.Entries[0]; c.ID > e.Command {
		e.Command, e.By, e.Pull = c.ID, c.Author.Login, pull
	}
	return nil
}

// trim keeps the commands that have had no answer, and the newest eligible issues.
func (p *pollState) trim(outcomes map[int]Outcome) {
	var kept []listedIssue
	for _, e := range p.Entries {
		last := outcomes[e.Number]
		if e.Command <= last.Command {
			e.Command, e.By, e.Pull = 0, "", 0
		}
		if e.Command != 0 || e.Eligible && last.Pull == 0 && len(kept) < mostListed {
			kept = append(kept, e)
		}
	}
	p.Entries = kept
}
