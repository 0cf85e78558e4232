package github

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"mechanic/internal/text/clip"

	gh "github.com/google/go-github/v93/github"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Comment is a comment on an issue or a pull request. Later ones have greater IDs.
type Comment struct {
	ID      int64
	Issue   int
	Author  User
	Body    string
	Created time.Time
}

// Comments lists an issue's comments.
func (r Repo) Comments(ctx context.Context, number int) ([]Comment, error) {
	return r.comments(ctx, number, nil)
}

// CommentsSince lists the comments written or edited since a moment, on any issue.
func (r Repo) CommentsSince(ctx context.Context, moment time.Time) ([]Comment, error) {
	since := new(moment.UTC())
	all, err := r.comments(ctx, 0, since)
	if !IsGone(err) {
		return all, err
	}
	// A server with no list for the whole repository is asked about each issue that has changed.
	changed, err := r.IssuesSince(ctx, moment)
	for _, issue := range changed {
		comments, err := r.comments(ctx, issue.Number, since)
		if err != nil && !IsGone(err) {
			return nil, err
		}
		all = append(all, comments...)
	}
	return all, err
}

func (r Repo) comments(ctx context.Context, number int, since *time.Time) ([]Comment, error) {
	options := &gh.IssueListCommentsOptions{Since: since, ListOptions: fullPages}
	comments, err := collect(r.api.Issues.ListCommentsIter(ctx, r.owner, r.name, number, options), func(c *gh.IssueComment) Comment {
		on, _ := strconv.Atoi(path.Base(c.GetIssueURL())) // on an error, 0 matches no issue
		return Comment{c.GetID(), cmp.Or(number, on), userOf(c.GetUser()), c.GetBody(), c.GetCreatedAt().Time}
	})
	return comments, r.explain("list the comments in "+r.String(), err)
}

// signature starts the hidden line by which mechanic knows its own comments.
const signature = "<!-- mechanic: "

func signatureFor(subject string) string { return signature + subject + " -->" }

// Subject is what a comment of mechanic's is about, and is empty for any other. Anyone can write such a line.
func (c Comment) Subject() string {
	rest, signed := strings.CutPrefix(c.Body, signature)
	if subject, _, closed := strings.Cut(rest, " -->"); signed && closed {
		return subject
	}
	return ""
}

// HasSaid reports whether an issue has mechanic's comment on a subject.
func (r Repo) HasSaid(ctx context.Context, number int, subject string) (bool, error) {
	comments, err := r.Comments(ctx, number)
	for _, c := range comments {
		if c.Subject() == subject {
			return true, nil
		}
	}
	return false, err
}

// SayOnce comments on an issue, unless mechanic has already commented on that subject.
func (r Repo) SayOnce(ctx context.Context, number int, subject, body string) error {
	if said, err := r.HasSaid(ctx, number, subject); said || err != nil {
		return err
	}
	_, _, err := r.api.Issues.CreateComment(ctx, r.owner, r.name, number, gh.IssueCommentRequest{Body: clip.Chars(signatureFor(subject)+"\n"+body, longestBody)})
	return r.explain(fmt.Sprintf("comment on issue %d", number), err)
}

// Says reports whether a line of the comment starts with a command that its author
// wrote as plain text: not in a quotation, a list, code or HTML. Only a Markdown parser can
// tell, since a quotation runs on into lines that have no ">".
func (c Comment) Says(command string) bool {
	words := strings.Fields(command)
	if !strings.Contains(strings.ToLower(c.Body), words[0]) {
		return false
	}
	source := []byte(c.Body)
	for block := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		switch block.Kind() {
		case ast.KindHTMLBlock: // it may open a quotation that the blocks after it are in
			return false
		case ast.KindParagraph:
			for line := range strings.Lines(plainText(block, source)) {
				said := strings.Fields(strings.ToLower(line))
				if len(said) >= len(words) && slices.Equal(said[:len(words)], words) {
					return true
				}
			}
		}
	}
	return false
}

// plainText is a paragraph up to any HTML, with a mark in place of each span of code, link or emphasis.
func plainText(paragraph ast.Node, source []byte) string {
	var out strings.Builder
	for node := paragraph.FirstChild(); node != nil && node.Kind() != ast.KindRawHTML; node = node.NextSibling() {
		plain, ok := node.(*ast.Text)
		if !ok {
			out.WriteByte('_')
			continue
		}
		out.Write(plain.Segment.Value(source))
		if plain.SoftLineBreak() || plain.HardLineBreak() {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// OwnWords is the comment without what it quotes, which may be anyone's. It is empty for one of mechanic's.
func (c Comment) OwnWords() string {
	if c.Subject() != "" {
		return ""
	}
	body := strings.ReplaceAll(c.Body, "\r\n", "\n")
	lines := strings.SplitAfter(body, "\n")
	var dropQuoted func(block ast.Node, quoted bool)
	dropQuoted = func(block ast.Node, quoted bool) {
		for i := 0; quoted && i < block.Lines().Len(); i++ {
			lines[strings.Count(body[:block.Lines().At(i).Start], "\n")] = ""
		}
		for child := block.FirstChild(); child != nil && child.Type() == ast.TypeBlock; child = child.NextSibling() {
			dropQuoted(child, quoted || child.Kind() == ast.KindBlockquote)
		}
	}
	dropQuoted(goldmark.DefaultParser().Parse(text.NewReader([]byte(body))), false)
	return strings.TrimSpace(strings.Join(lines, ""))
}
