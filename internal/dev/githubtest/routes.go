package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Route is a method and a path, as GitHub's description writes them.
type Route string

const (
	RateLimit     Route = "GET /rate_limit"
	GetRepo       Route = "GET /repos/{owner}/{repo}"
	GetPermission Route = "GET /repos/{owner}/{repo}/collaborators/{username}/permission"
	ListIssues    Route = "GET /repos/{owner}/{repo}/issues"
	GetIssue      Route = "GET /repos/{owner}/{repo}/issues/{issue_number}"
	ListEvents    Route = "GET /repos/{owner}/{repo}/issues/{issue_number}/events"
	AllComments   Route = "GET /repos/{owner}/{repo}/issues/comments"
	ListComments  Route = "GET /repos/{owner}/{repo}/issues/{issue_number}/comments"
	CreateComment Route = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments"
	ListPulls     Route = "GET /repos/{owner}/{repo}/pulls"
	GetPull       Route = "GET /repos/{owner}/{repo}/pulls/{pull_number}"
	CreatePull    Route = "POST /repos/{owner}/{repo}/pulls"

	ListReviews      Route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews"
	ListLineComments Route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/comments"
	ListCheckRuns    Route = "GET /repos/{owner}/{repo}/commits/{ref}/check-runs"
	ListAnnotations  Route = "GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations"
	GetStatuses      Route = "GET /repos/{owner}/{repo}/commits/{ref}/status"
	GetJobLog        Route = "GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs"
)

func (r Route) method() string { return strings.Fields(string(r))[0] }
func (r Route) path() string   { return strings.Fields(string(r))[1] }

// call is a request, with what it is about. The server is locked while it is handled.
type call struct {
	*http.Request
	*Repo
	server *Server
	item   *Item
	sent   struct {
		Title, Body, Head, Base string
		MaintainerCanModify     *bool `json:"maintainer_can_modify"`
	}
}

type handler func(*call) answer

var handlers = map[Route]handler{
	RateLimit:     (*call).rateLimit,
	GetRepo:       func(c *call) answer { return ok(c.repoJSON()) },
	GetPermission: (*call).permission,
	ListIssues:    (*call).listIssues,
	GetIssue:      func(c *call) answer { return ok(c.issueJSON(c.item)) },
	ListEvents:    func(c *call) answer { return page(c, c.item.Labels, eventJSON) },
	AllComments:   func(c *call) answer { return c.listComments(c.items...) },
	ListComments:  func(c *call) answer { return c.listComments(c.item) },
	CreateComment: (*call).createComment,
	ListPulls:     (*call).listPulls,
	GetPull:       (*call).getPull,
	CreatePull:    (*call).createPull,

	ListReviews:      func(c *call) answer { return page(c, c.item.reviews, reviewJSON) },
	ListLineComments: (*call).listLineComments,
	ListCheckRuns:    (*call).listCheckRuns,
	ListAnnotations:  func(c *call) answer { return page(c, c.check("check_run_id").Annotations, annotationJSON) },
	GetStatuses:      (*call).combinedStatus,
	GetJobLog:        (*call).jobLog,
}

func ok(body any) answer { return answer{status: http.StatusOK, body: body} }

func invalid(message string) answer {
	a := refusal(http.StatusUnprocessableEntity, "Validation Failed")
	a.body.(object)["errors"] = []any{object{"code": "custom", "message": message}}
	return a
}

func (c *call) query(name string) string { return c.URL.Query().Get(name) }

func (c *call) number(name string, usual int) int {
	n, _ := strconv.Atoi(c.query(name))
	return cmp.Or(n, usual)
}

func (c *call) since() time.Time {
	moment, _ := time.Parse(time.RFC3339, c.query("since")) // none is the beginning
	return moment
}

// page answers with part of a list: 30 unless more are asked for, and never over 100.
func page[T any](c *call, all []T, render func(T) object) answer {
	size, number, items := min(c.number("per_page", 30), 100), c.number("page", 1), []any{}
	for _, item := range all[min((number-1)*size, len(all)):min(number*size, len(all))] {
		items = append(items, render(item))
	}
	a := ok(items)
	if query := c.URL.Query(); number*size < len(all) {
		query.Set("page", strconv.Itoa(number+1))
		a.header = http.Header{"Link": {fmt.Sprintf(`<%s%s?%s>; rel="next"`, c.server.URL, c.URL.Path, query.Encode())}}
	}
	return a
}

func (c *call) rateLimit() answer {
	s := c.server
	core := object{"limit": HourlyLimit, "remaining": s.remaining, "used": HourlyLimit - s.remaining, "reset": s.reset.Unix()}
	return ok(object{"rate": core, "resources": object{"core": core}})
}

func (c *call) permission() answer {
	if c.readOnly {
		return refusal(http.StatusForbidden, "Must have push access to view collaborator permission.")
	}
	login, permission, role := c.PathValue("username"), "read", "read"
	switch login {
	case Self, Maintainer, Bot:
		permission, role = "write", "maintain"
	case Reader:
		role = "triage"
	}
	return ok(object{"permission": permission, "role_name": role, "user": userJSON(login)})
}

// matching returns the items in the state that is asked for, newest first.
func (c *call) matching(also func(*Item) bool) (items []*Item) {
	state := cmp.Or(c.query("state"), "open")
	for _, item := range slices.Backward(c.items) {
		if (state == "all" || state == item.state()) && also(item) {
			items = append(items, item)
		}
	}
	return items
}

// listIssues includes pull requests, and takes several labels to mean all of them.
func (c *call) listIssues() answer {
	wanted := strings.FieldsFunc(c.query("labels"), func(r rune) bool { return r == ',' })
	since := c.since()
	items := c.matching(func(item *Item) bool {
		return !item.updated.Before(since) && !slices.ContainsFunc(wanted, func(name string) bool {
			return !slices.ContainsFunc(item.Labels, func(l Label) bool { return l.Name == name })
		})
	})
	if c.query("sort") == "updated" {
		slices.SortStableFunc(items, func(a, b *Item) int { return b.updated.Compare(a.updated) })
	}
	if c.query("direction") == "asc" {
		slices.Reverse(items)
	}
	return page(c, items, c.issueJSON)
}

func (c *call) listComments(items ...*Item) answer {
	var comments []Comment
	for _, item := range items {
		comments = append(comments, item.Comments...)
	}
	comments = slices.DeleteFunc(comments, func(comment Comment) bool { return comment.updated.Before(c.since()) })
	slices.SortFunc(comments, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	return page(c, comments, c.commentJSON)
}

const longestBody = 65536

func (c *call) createComment() answer {
	if utf8.RuneCountInString(c.sent.Body) > longestBody {
		return invalid("body is too long")
	}
	return answer{status: http.StatusCreated, body: c.commentJSON(c.comment(c.item, Self, c.sent.Body))}
}

func (r *Repo) owner() string { return strings.Split(r.name, "/")[0] }

// listPulls ignores a head that is not written "owner:branch".
func (c *call) listPulls() answer {
	head := c.query("head")
	return page(c, c.matching(func(item *Item) bool {
		return item.Head != "" && (!strings.Contains(head, ":") || head == c.owner()+":"+item.Head)
	}), c.pullJSON)
}

// createPull refuses a second pull request from a branch only while the first is open.
func (c *call) createPull() answer {
	head, base := c.sent.Head[strings.Index(c.sent.Head, ":")+1:], c.sent.Base
	fromFork := head != strings.TrimPrefix(c.sent.Head, c.owner()+":")
	ahead, err := c.git.Run(c.Context(), "rev-list", "--count", "refs/heads/"+base+"..refs/heads/"+head)
	switch {
	case err != nil:
		return invalid("head or base is not a branch")
	case fromFork && c.readOnly && (c.sent.MaintainerCanModify == nil || *c.sent.MaintainerCanModify):
		return invalid("fork_collab Fork collab can't be granted by someone without permission")
	case ahead == "0":
		return invalid("No commits between " + base + " and " + head)
	case utf8.RuneCountInString(c.sent.Body) > longestBody || utf8.RuneCountInString(c.sent.Title) > 256:
		return invalid("title or body is too long")
	case slices.ContainsFunc(c.items, func(item *Item) bool { return item.Head == head && !item.Closed }):
		return invalid("A pull request already exists for " + c.owner() + ":" + head + ".")
	}
	pull := c.add(Item{Title: c.sent.Title, Body: c.sent.Body, Author: Self, Head: head, Base: base})
	return answer{status: http.StatusCreated, body: c.pullJSON(pull)}
}
