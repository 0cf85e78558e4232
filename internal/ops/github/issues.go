package github

import (
	"context"
	"fmt"
	"iter"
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
	Updated      time.Time `json:",omitzero"`
}

func issueOf(i *gh.Issue) Issue {
	issue := Issue{
		Number: i.GetNumber(), Title: i.GetTitle(), Body: strings.ReplaceAll(i.GetBody(), "\r\n", "\n"), Author: userOf(i.GetUser()),
		Open: i.GetState() == "open", IsPull: i != nil && i.IsPullRequest(), Updated: i.GetUpdatedAt().Time,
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
