package github

import (
	"context"
	"fmt"
	"net/http"
	"time"

	gh "github.com/google/go-github/v93/github"
)

// Pulse is a cursor for polling a repository's issues and pull requests.
type Pulse struct {
	ETag   string    `json:"etag,omitempty"`
	Latest time.Time `json:"latest,omitzero"` // the last change, by the server's clock
}

// Pulse reports whether anything has happened since an earlier pulse. A comment, a
// label and a merge each move their issue to the top of one list, so a quiet
// repository costs one request, whose 304 does not count against the hourly limit.
func (r Repo) Pulse(ctx context.Context, last Pulse) (now Pulse, changed bool, err error) {
	var top []*gh.Issue
	now = last
	// Ask for ten: times are rounded to the second, so the latest change may not be listed first.
	changed, err = r.getIfChanged(ctx, "issues?state=all&sort=updated&direction=desc&per_page=10", &now.ETag, &top)
	if len(top) > 0 {
		now.Latest = top[0].GetUpdatedAt().Time
	}
	return now, changed, r.explain("poll the issues of "+r.String(), err)
}

// PullPulse is a cursor for polling one pull request. It holds the ETag of each of its parts.
type PullPulse struct {
	Commit   string `json:"commit"`
	Pull     string `json:"pull"`
	Reviews  string `json:"reviews"`
	Runs     string `json:"runs"`
	Statuses string `json:"statuses"`
}

// unreadable stands in for the ETag of a part that the token may not read. A refusal
// counts against the hourly limit, so it is not asked for again until the next commit.
const unreadable = "unreadable"

// PullPulse reports whether a pull request, its reviews or its checks have changed. Neither a
// check nor a conflict shows in the repository's Pulse. A quiet pull request costs four 304s.
func (r Repo) PullPulse(ctx context.Context, number int, last PullPulse) (now PullPulse, changed bool, err error) {
	doing := fmt.Sprintf("poll pull request %d of %s", number, r)
	var pull gh.PullRequest
	now = last
	if changed, err = r.getIfChanged(ctx, fmt.Sprint("pulls/", number), &now.Pull, &pull); err != nil {
		return last, false, r.explain(doing, err)
	} else if commit := pull.GetHead().GetSHA(); changed && commit != last.Commit {
		now = PullPulse{Commit: commit, Pull: now.Pull}
	}
	for path, etag := range map[string]*string{
		fmt.Sprintf("pulls/%d/reviews", number): &now.Reviews,
		"commits/" + now.Commit + "/check-runs": &now.Runs,
		"commits/" + now.Commit + "/status":     &now.Statuses,
	} {
		if *etag == unreadable {
			continue
		}
		differs, err := r.getIfChanged(ctx, path+"?per_page=100", etag, nil)
		if isUnreadable(err) {
			*etag = unreadable
		} else if err != nil {
			return last, false, r.explain(doing, err)
		}
		changed = changed || differs
	}
	return now, changed, nil
}

// getIfChanged reads something of the repository's, and renews its ETag, unless that is current.
func (r Repo) getIfChanged(ctx context.Context, path string, etag *string, into any) (changed bool, err error) {
	req, err := r.api.NewRequest(ctx, http.MethodGet, "repos/"+r.String()+"/"+path, nil)
	if err != nil {
		return false, err
	}
	if *etag != "" {
		req.Header.Set("If-None-Match", *etag)
	}
	response, err := r.api.Do(req, into)
	if statusOf(err) == http.StatusNotModified {
		return false, nil
	} else if err != nil {
		return false, err
	}
	*etag = response.Header.Get("ETag")
	return true, nil
}
