package githubtest

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mechanic/internal/tree/git"
)

// The people of every repository. Anyone else is a stranger, who may only read.
const (
	Self       = "sample-mechanic" // whose Token it is
	Maintainer = "sample-maintainer"
	// Reader is a member of the organisation with the role triage: they may label, and may not push.
	Reader = "sample-reader"
	// Bot may push.
	Bot = "sample-helper[bot]"
)

// Repo is one repository.
type Repo struct {
	s        *Server
	name     string
	git      git.Repo
	items    []*Item
	ago      time.Duration
	readOnly bool

	checks         []Check
	hidesCheckRuns bool
	// mergeable is by the commits of a base and a head.
	mergeable map[[2]string]bool
}

// Item is an issue or, if it has a Head, a pull request. They share their numbers.
type Item struct {
	Number              int
	Title, Body, Author string
	Labels              []Label
	Comments            []Comment
	Closed, Merged      bool
	Head, Base          string

	reviews                  []Review
	created, updated, closed time.Time
}

// Label is a label, and who put it on.
type Label struct{ Name, By string }

// Comment is a comment on an Item.
type Comment struct {
	ID           int64
	Author, Body string

	on               int
	created, updated time.Time
}

// Repo adds a repository, written "owner/name". Its branches are those of the bare
// repository at origin, which may be "" if no pull request is opened through the API.
func (s *Server) Repo(name, origin string) *Repo {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &Repo{s: s, name: name, mergeable: map[[2]string]bool{}, git: git.Repo{Dir: origin, Env: []string{"GIT_DIR=" + origin}}}
	s.repos[strings.ToLower(name)] = r
	return r
}

func (r *Repo) lock() (unlock func()) {
	r.s.mu.Lock()
	return r.s.mu.Unlock
}

func (r *Repo) now() time.Time { return time.Now().Add(-r.ago).UTC().Truncate(time.Second) }

// DenyPush makes the token one that can push neither to the repository nor to a fork of it.
func (r *Repo) DenyPush() {
	defer r.lock()()
	r.readOnly = true
}

// Backdate makes what is done from now on seem that long ago.
func (r *Repo) Backdate(ago time.Duration) {
	defer r.lock()()
	r.ago = ago
}

func (r *Repo) find(number int) *Item {
	if number < 1 || number > len(r.items) {
		return nil
	}
	return r.items[number-1]
}

// Open adds a stranger's issue, labelled by Maintainer, and returns its number.
func (r *Repo) Open(title, body string, labels ...string) int {
	item := Item{Title: title, Body: body, Author: "sample-stranger"}
	for _, name := range labels {
		item.Labels = append(item.Labels, Label{name, Maintainer})
	}
	return r.Add(item)
}

// Add adds an issue or a pull request, and returns its number.
func (r *Repo) Add(item Item) int {
	defer r.lock()()
	return r.add(item).Number
}

func (r *Repo) add(item Item) *Item {
	item.Number, item.created, item.updated, item.closed = len(r.items)+1, r.now(), r.now(), r.now()
	r.items = append(r.items, &item)
	return &item
}

// Change edits an issue or a pull request.
func (r *Repo) Change(number int, change func(*Item)) {
	defer r.lock()()
	item := r.find(number)
	if !item.Closed {
		item.closed = r.now()
	}
	change(item)
	item.updated = r.now()
}

// Comment adds someone's comment.
func (r *Repo) Comment(number int, author, body string) {
	defer r.lock()()
	r.comment(r.find(number), author, body)
}

func (r *Repo) comment(item *Item, author, body string) Comment {
	r.s.lastID++
	item.updated = r.now()
	c := Comment{r.s.lastID, author, body, item.Number, item.updated, item.updated}
	item.Comments = append(item.Comments, c)
	return c
}

// EditComment rewrites one of an issue's comments, counted from 0.
func (r *Repo) EditComment(number, index int, body string) {
	r.Change(number, func(item *Item) { item.Comments[index].Body, item.Comments[index].updated = body, r.now() })
}

// Merge marks a pull request merged, and closes each issue that its title, its body
// or one of its commits names after a closing keyword. It moves no branch.
func (r *Repo) Merge(number int) {
	closing := regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s*(?:[\w./-]*#|gh-|http\S+/issues/)(\d+)`)
	r.Change(number, func(pull *Item) {
		pull.Closed, pull.Merged = true, true
		commits, _ := r.git.Run(context.Background(), "log", "--format=%B", pull.Base+".."+pull.Head) // it may have no branch
		for _, match := range closing.FindAllStringSubmatch(pull.Title+"\n"+pull.Body+"\n"+commits, -1) {
			n, _ := strconv.Atoi(match[1])
			if issue := r.find(n); issue != nil {
				issue.Closed, issue.updated = true, r.now()
			}
		}
	})
}

// Item returns an issue or a pull request as it is now.
func (r *Repo) Item(number int) Item {
	defer r.lock()()
	item := *r.find(number)
	item.Comments = slices.Clone(item.Comments)
	return item
}

// Pulls lists the pull requests, oldest first.
func (r *Repo) Pulls() (pulls []Item) {
	defer r.lock()()
	for _, item := range r.items {
		if item.Head != "" {
			pulls = append(pulls, *item)
		}
	}
	return pulls
}

// Replies lists what Self has said on an issue.
func (r *Repo) Replies(number int) (bodies []string) {
	for _, c := range r.Item(number).Comments {
		if c.Author == Self {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies
}
