package github

import (
	"context"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"
)

// Review is a submitted review of a pull request. A lone comment on a line is in a review of its own.
type Review struct {
	Comment
	// Commit is the one that was reviewed.
	Commit string
	// WantsChanges means that it asks for changes, and that its author has not approved since.
	WantsChanges bool
	Lines        []LineComment
}

// LineComment is a comment on a line of a pull request, or on a whole file.
type LineComment struct {
	Comment
	Path string
	// Line is counted from 1, in the pull request's newest commit. It is 0 if that has no such line.
	Line int
	// Code is the line as the reviewer saw it.
	Code string
}

// Reviews lists a pull request's reviews, oldest first. Drafts and dismissed ones are left out.
func (r Repo) Reviews(ctx context.Context, number int) (reviews []Review, err error) {
	doing := fmt.Sprintf("list the reviews of pull request %d", number)
	for review, err := range r.api.PullRequests.ListReviewsIter(ctx, r.owner, r.name, number, new(fullPages)) {
		if IsGone(err) {
			return nil, nil
		} else if err != nil {
			return nil, r.explain(doing, err)
		}
		said, state := Comment{review.GetID(), number, userOf(review.GetUser()), review.GetBody(), review.GetSubmittedAt().Time}, review.GetState()
		for i, earlier := range reviews {
			if state == "APPROVED" && earlier.Author == said.Author {
				reviews[i].WantsChanges = false
			}
		}
		if state != "PENDING" && state != "DISMISSED" {
			reviews = append(reviews, Review{Comment: said, Commit: review.GetCommitID(), WantsChanges: state == "CHANGES_REQUESTED"})
		}
	}
	if reviews == nil {
		return nil, nil
	}
	// The list of one review's comments has no line numbers, so the whole pull request's is read.
	for c, err := range r.api.PullRequests.ListCommentsIter(ctx, r.owner, r.name, number, &gh.PullRequestListCommentsOptions{ListOptions: fullPages}) {
		if err != nil {
			return nil, r.explain(doing, err)
		}
		if i := slices.IndexFunc(reviews, func(review Review) bool { return review.ID == c.GetPullRequestReviewID() }); i >= 0 {
			reviews[i].Lines = append(reviews[i].Lines, lineCommentOf(number, c))
		}
	}
	return reviews, nil
}

func lineCommentOf(number int, c *gh.PullRequestComment) LineComment {
	comment := LineComment{Comment: Comment{c.GetID(), number, userOf(c.GetUser()), c.GetBody(), c.GetCreatedAt().Time}, Path: c.GetPath()}
	if c.GetSubjectType() == "file" {
		return comment
	}
	if c.GetSide() != "LEFT" { // a removed line is numbered as in the base
		comment.Line = c.GetLine()
	}
	// The hunk ends at the line, which starts with its sign.
	if i := strings.LastIndexByte(c.GetDiffHunk(), '\n'); i >= 0 && i+2 <= len(c.GetDiffHunk()) {
		comment.Code = strings.TrimSpace(c.GetDiffHunk()[i+2:])
	}
	return comment
}

// Says reports whether the review, or one of its comments, gives a command.
func (r Review) Says(command string) bool {
	return r.Comment.Says(command) || slices.ContainsFunc(r.Lines, func(c LineComment) bool { return c.Says(command) })
}
