package github

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"
)

// User is whoever wrote or did something.
type User struct {
	Login string
	Bot   bool
}

func userOf(u *gh.User) User {
	return User{u.GetLogin(), u.GetType() == "Bot" || strings.HasSuffix(u.GetLogin(), "[bot]")}
}

// Issue is an issue or, since GitHub lists them together, a pull request.
type Issue struct {
	Number       int
	Title, Body  string
	Labels       []string
	Author       User
	Open, IsPull bool
}

func issueOf(i *gh.Issue) Issue {
	issue := Issue{
		Number: i.GetNumber(), Title: i.GetTitle(), Body: strings.ReplaceAll(i.GetBody(), "\r\n", "\n"), Author: userOf(i.GetUser()),
		Open: i.GetState() == "open", IsPull: i != nil && i.IsPullRequest(),
	}
	for _, label := range i.GetLabels() {
		issue.Labels = append(issue.Labels, label.Name)
	}
	return issue
}

var fullPages = gh.ListOptions{PerPage: 100}

// collect reads every page. If one fails, it returns only the error.
func collect[From, To any](items iter.Seq2[From, error], convert func(From) To) ([]To, error) {
	var all []To
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, convert(item))
	}
	return all, nil
}

// Issue returns one issue.
func (r Repo) Issue(ctx context.Context, number int) (Issue, error) {
	issue, _, err := r.api.Issues.Get(ctx, r.owner, r.name, number)
	return issueOf(issue), r.explain(fmt.Sprintf("read issue %d of %s", number, r), err)
}

// OpenIssues lists what is open, the most recently changed first.
func (r Repo) OpenIssues(ctx context.Context) ([]Issue, error) {
	return r.issues(ctx, "open", time.Time{})
}

// IssuesSince lists what has changed since a moment, open or closed, the most recent first.
func (r Repo) IssuesSince(ctx context.Context, moment time.Time) ([]Issue, error) {
	return r.issues(ctx, "all", moment)
}

func (r Repo) issues(ctx context.Context, state string, since time.Time) ([]Issue, error) {
	options := &gh.IssueListByRepoOptions{State: state, Sort: "updated", Direction: "desc", Since: since.UTC(), ListOptions: fullPages}
	issues, err := collect(r.api.Issues.ListByRepoIter(ctx, r.owner, r.name, options), issueOf)
	return issues, r.explain("list the issues of "+r.String(), err)
}

// Pulse is a cursor for polling a repository's issues and pull requests.
type Pulse struct {
	ETag   string    `json:"etag,omitempty"`
	Latest time.Time `json:"latest,omitzero"` // the last change, by the server's clock
}

// Pulse reports whether anything has happened since an earlier pulse. A comment, a
// label and a merge each move their issue to the top of one list, so a quiet
// repository costs one request, whose 304 does not count against the hourly limit.
func (r Repo) Pulse(ctx context.Context, last Pulse) (now Pulse, changed bool, err error) {
	// Ask for ten: times are rounded to the second, so the latest change may not be listed first.
	req, err := r.api.NewRequest(ctx, http.MethodGet, "repos/"+r.String()+"/issues?state=all&sort=updated&direction=desc&per_page=10", nil)
	if err != nil {
		return last, false, err
	}
	if last.ETag != "" {
		req.Header.Set("If-None-Match", last.ETag)
	}
	var top []*gh.Issue
	response, err := r.api.Do(req, &top)
	if statusOf(err) == http.StatusNotModified {
		return last, false, nil
	} else if err != nil {
		return last, false, r.explain("poll the issues of "+r.String(), err)
	}
	now = Pulse{response.Header.Get("ETag"), last.Latest}
	if len(top) > 0 {
		now.Latest = top[0].GetUpdatedAt().Time
	}
	return now, true, nil
}

// Labellers returns who last put each label on an issue, by the label's name.
func (r Repo) Labellers(ctx context.Context, number int) (map[string]User, error) {
	by := map[string]User{}
	for event, err := range r.api.Issues.ListIssueEventsIter(ctx, r.owner, r.name, number, &fullPages) {
		if err != nil && !IsGone(err) {
			return nil, r.explain(fmt.Sprintf("read the events of issue %d", number), err)
		}
		if event.GetEvent() == "labeled" && event.Label != nil {
			by[event.Label.Name] = userOf(event.Actor)
		}
	}
	return by, nil
}
