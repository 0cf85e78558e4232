package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"mechanic/internal/text/clip"

	gh "github.com/google/go-github/v93/github"
)

// GitHub refuses longer text, counted in characters.
const (
	longestBody  = 65536
	longestTitle = 256
)

// PullState is what has become of a pull request.
type PullState string

const (
	Open   PullState = "open"
	Closed PullState = "closed"
	Merged PullState = "merged"
)

// Pull is a pull request. The zero value is none.
type Pull struct {
	Number int       `json:"number"`
	URL    string    `json:"url"`
	State  PullState `json:"state"`
	Title  string    `json:"title,omitempty"`
	Author User      `json:"author,omitzero"`
	// Head is its branch, Commit where that is, and Base the branch that it goes into.
	Head   Head   `json:"head,omitzero"`
	Commit string `json:"commit,omitempty"`
	Base   string `json:"base,omitempty"`
	// Conflicts is known only to Repo.Pull, and only once GitHub has tried the merge, which the first request sets off.
	Conflicts bool      `json:"conflicts,omitempty"`
	Opened    time.Time `json:"opened,omitzero"`
	Closed    time.Time `json:"closed,omitzero"`
}

func pullOf(p *gh.PullRequest) Pull {
	pull := Pull{
		Number: p.GetNumber(), URL: p.GetHTMLURL(), State: PullState(p.GetState()), Title: p.GetTitle(), Author: userOf(p.GetUser()),
		Head: headOf(p.GetHead()), Commit: p.GetHead().GetSHA(), Base: p.GetBase().GetRef(),
		Conflicts: p != nil && p.Mergeable != nil && !*p.Mergeable, Opened: p.GetCreatedAt().Time, Closed: p.GetClosedAt().Time,
	}
	if p.GetMerged() || !p.GetMergedAt().IsZero() {
		pull.State = Merged
	}
	return pull
}

// Head is a branch, and the owner of the repository that has it.
type Head struct{ Owner, Branch string }

func (h Head) String() string { return h.Owner + ":" + h.Branch }

func headOf(branch *gh.PullRequestBranch) Head {
	owner, _, labelled := strings.Cut(branch.GetLabel(), ":")
	if !labelled {
		owner = ""
	}
	return Head{cmp.Or(branch.GetRepo().GetOwner().GetLogin(), owner), branch.GetRef()}
}

// Is compares the owner and the name, or only the name if the server gave no owner for h.
func (h Head) Is(other Head) bool {
	return h.Branch == other.Branch && (h.Owner == "" || strings.EqualFold(h.Owner, other.Owner))
}

// Pull returns one pull request.
func (r Repo) Pull(ctx context.Context, number int) (Pull, error) {
	pull, _, err := r.api.PullRequests.Get(ctx, r.owner, r.name, number)
	return pullOf(pull), r.explain(fmt.Sprintf("read pull request %d of %s", number, r), err)
}

// PullFrom returns the newest pull request ever made from a branch, or none. The
// server's filter is checked, since anyone can give a branch of their fork the same name.
func (r Repo) PullFrom(ctx context.Context, head Head) (newest Pull, err error) {
	options := &gh.PullRequestListOptions{State: "all", Head: head.String(), ListOptions: fullPages}
	for pull, err := range r.api.PullRequests.ListIter(ctx, r.owner, r.name, options) {
		if err != nil {
			return Pull{}, r.explain("list the pull requests of "+r.String(), err)
		}
		if headOf(pull.GetHead()).Is(head) && pull.GetNumber() > newest.Number {
			newest = pullOf(pull)
		}
	}
	return newest, nil
}

// Proposal is a pull request to open. Others' text in it must be inert already.
type Proposal struct {
	Head              Head
	Base, Title, Body string
}

// ProposeOnce opens a pull request, unless one was ever made from that branch:
// then it returns that one, even if it is closed.
func (r Repo) ProposeOnce(ctx context.Context, p Proposal) (Pull, error) {
	if pull, err := r.PullFrom(ctx, p.Head); pull.Number != 0 || err != nil {
		return pull, err
	}
	head := p.Head.String()
	if strings.EqualFold(p.Head.Owner, r.owner) {
		head = p.Head.Branch
	}
	request := gh.CreatePullRequest{Head: head, Base: p.Base, Title: new(clip.Chars(p.Title, longestTitle)), Body: new(clip.Chars(p.Body, longestBody))}
	created, _, err := r.api.PullRequests.Create(ctx, r.owner, r.name, request)
	// By default maintainers may push to the fork's branch, which only a token that can write to the fork may grant.
	if refusedFor(err, "fork_collab") {
		request.MaintainerCanModify = new(false)
		created, _, err = r.api.PullRequests.Create(ctx, r.owner, r.name, request)
	}
	// A duplicate is one of several causes of a 422, so look for it in the list.
	if statusOf(err) == http.StatusUnprocessableEntity {
		if pull, err := r.PullFrom(ctx, p.Head); pull.Number != 0 || err != nil {
			return pull, err
		}
	}
	failure := r.explain("open the pull request", err)
	switch {
	case refusedFor(err, "not all refs are readable"):
		failure = fmt.Errorf("%w; the token needs to read the repository's contents", failure)
	case statusOf(err) == http.StatusForbidden && head != p.Head.Branch:
		failure = fmt.Errorf("%w. From a fork into someone else's repository, that takes a classic token or `gh auth login`, not a fine-grained one", failure)
	}
	return pullOf(created), failure
}
