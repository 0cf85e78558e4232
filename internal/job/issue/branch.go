package issue

import (
	"context"
	"fmt"
	"strconv"

	"mechanic/internal/ops/github"
	"mechanic/internal/text/lazy"
)

// An issue's first branch is mechanic/fix-N. When its pull request has ended, the next is
// mechanic/fix-N-2, and so on, so that starting afresh overwrites nothing.
var branchName = lazy.Regexp(`^mechanic/fix-(\d+)(?:-(\d+))?$`)

// parseBranch returns the issue that a branch is for, or 0, and which of the issue's branches it is.
func parseBranch(name string) (issue, nth int) {
	m := branchName().FindStringSubmatch(name)
	if m == nil {
		return 0, 0
	}
	issue, _ = strconv.Atoi(m[1])
	nth, _ = strconv.Atoi(m[2]) // the first has none
	return issue, max(nth, 1)
}

func nextHead(head github.Head) github.Head {
	issue, nth := parseBranch(head.Branch)
	return github.Head{Owner: head.Owner, Branch: fmt.Sprintf("mechanic/fix-%d-%d", issue, nth+1)}
}

// pullFor returns an issue's newest pull request, if any, and its branch. It stops
// at an open one, unless that is older than the one that is being followed.
func (h *hub) pullFor(ctx context.Context, issue, followed int) (head github.Head, pull github.Pull, err error) {
	head.Branch = fmt.Sprint("mechanic/fix-", issue)
	if head.Owner, err = h.fork.Owner(ctx); err != nil {
		return head, pull, err
	}
	for next := head; pull.State != github.Open || pull.Number < followed; next = nextHead(next) {
		newer, err := h.PullFrom(ctx, next)
		if newer.Number == 0 || err != nil {
			return head, pull, err
		}
		head, pull = next, newer
	}
	return head, pull, nil
}

// issueFixedBy returns the issue that a pull request is for, or none if it is not from one of mechanic's branches.
func (h *hub) issueFixedBy(ctx context.Context, number int) (github.Issue, error) {
	pull, err := h.Pull(ctx, number)
	issue, _ := parseBranch(pull.Head.Branch)
	if issue == 0 || err != nil {
		return github.Issue{}, err
	}
	owner, err := h.fork.Owner(ctx)
	if err != nil || !pull.Head.Is(github.Head{Owner: owner, Branch: pull.Head.Branch}) {
		return github.Issue{}, err
	}
	return h.Issue(ctx, issue)
}
