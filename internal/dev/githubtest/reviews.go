package githubtest

import (
	"context"
	"slices"
	"time"
)

// The states of a review.
const (
	ChangesRequested = "CHANGES_REQUESTED"
	Commented        = "COMMENTED"
	Approved         = "APPROVED"
	Dismissed        = "DISMISSED"
	Pending          = "PENDING"
)

// Review is a review of a pull request.
type Review struct {
	Author, State, Body string
	Lines               []LineComment

	id        int64
	commit    string
	submitted time.Time
}

// LineComment is a review's comment on a line, which reads Code. An outdated one has lost its Line.
type LineComment struct {
	Path       string
	Line       int
	Code, Body string
	Outdated   bool
}

// Review adds a review of a pull request's newest commit.
func (r *Repo) Review(number int, review Review) {
	r.Change(number, func(pull *Item) {
		r.s.lastID++
		review.id, review.commit, review.submitted = r.s.lastID, r.commitOf(pull.Head), r.now()
		pull.reviews = append(pull.reviews, review)
	})
}

func reviewJSON(r Review) object {
	return object{"id": r.id, "user": userJSON(r.Author), "state": r.State, "body": r.Body, "commit_id": r.commit, "submitted_at": stamp(r.submitted)}
}

func (c *call) listLineComments() answer {
	var comments []object
	for _, review := range c.item.reviews {
		for _, l := range review.Lines {
			comment := object{
				"id": len(comments) + 1, "pull_request_review_id": review.id, "user": userJSON(review.Author), "body": l.Body,
				"path": l.Path, "original_line": l.Line, "side": "RIGHT", "diff_hunk": "@@ -1 +1 @@\n+" + l.Code,
			}
			if !l.Outdated {
				comment["line"] = l.Line
			}
			comments = append(comments, comment)
		}
	}
	return page(c, comments, func(comment object) object { return comment })
}

// commitOf is where a branch is, or "" if there is none.
func (r *Repo) commitOf(branch string) string {
	if r.git.Dir == "" {
		return ""
	}
	commit, _ := r.git.Resolve(context.Background(), "refs/heads/"+branch)
	return commit
}

// getPull does not know whether two commits can be merged the first time that it is asked.
func (c *call) getPull() answer {
	pull := c.pullJSON(c.item)
	commits := [2]string{c.commitOf(c.item.Base), pull["head"].(object)["sha"].(string)}
	if mergeable, known := c.mergeable[commits]; known {
		pull["mergeable"] = mergeable
	} else if !slices.Contains(commits[:], "") {
		_, err := c.git.Run(context.Background(), "merge-tree", "--write-tree", commits[0], commits[1])
		c.mergeable[commits] = err == nil
	}
	return ok(pull)
}
