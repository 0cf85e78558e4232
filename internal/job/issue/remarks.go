package issue

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mechanic/internal/ops/github"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/fence"
	"mechanic/internal/text/lazy"
)

// maintainersComments returns the comments on some issues and pull requests
// whose authors have write permission, oldest first.
func (h *hub) maintainersComments(ctx context.Context, numbers ...int) ([]github.Comment, error) {
	if h.anonymous {
		return nil, nil
	}
	var all []github.Comment
	for _, number := range numbers {
		if number == 0 {
			continue
		}
		comments, err := h.Comments(ctx, number)
		if err != nil && !github.IsGone(err) {
			return nil, err
		}
		all = append(all, comments...)
	}
	slices.SortFunc(all, func(a, b github.Comment) int { return cmp.Compare(a.ID, b.ID) })
	return byMaintainers(ctx, h, byLatestAuthors(all), func(c github.Comment) github.User { return c.Author })
}

// byLatestAuthors keeps the comments of the hundred people who wrote last, since each author costs a request.
func byLatestAuthors(comments []github.Comment) []github.Comment {
	const most = 100
	authors := map[github.User]bool{}
	for _, c := range slices.Backward(comments) {
		if len(authors) < most {
			authors[c.Author] = true
		}
	}
	return slices.DeleteFunc(comments, func(c github.Comment) bool { return !authors[c.Author] })
}

// byMaintainers keeps the items whose authors have write permission.
func byMaintainers[T any](ctx context.Context, hub *hub, items []T, author func(T) github.User) (kept []T, err error) {
	allowed := map[github.User]bool{}
	for _, item := range items {
		who := author(item)
		if _, asked := allowed[who]; !asked {
			if allowed[who], err = hub.MayWrite(ctx, who); err != nil {
				return nil, err
			}
		}
		if allowed[who] {
			kept = append(kept, item)
		}
	}
	return kept, nil
}

func newestCommand(comments []github.Comment) (id int64) {
	for _, c := range comments {
		if c.Says(command) {
			id = c.ID
		}
	}
	return id
}

var commandWords = lazy.Regexp(`(?im)^[ \t]*/mechanic[ \t]+fix\b[ \t]*`)

// wordsOf is what a comment's author wrote for people to read, without the command.
func (j *Job) wordsOf(c github.Comment) string {
	return j.asShown(commandWords().ReplaceAllString(c.OwnWords(), ""))
}

// remarksIn writes comments out for a prompt. The newest are kept if there is no room for all.
func (j *Job) remarksIn(comments []github.Comment) string {
	const room = 3000
	remarks := ""
	for _, c := range slices.Backward(comments) {
		words := j.wordsOf(c)
		if words == "" {
			continue
		}
		remark := clip.Chars(c.Author.Login+": "+words, room)
		if remarks != "" && len(remark)+len(remarks) > room {
			break
		}
		remarks = remark + "\n\n" + remarks
	}
	return strings.TrimSpace(remarks)
}

func (w *work) remarksForPrompt() string {
	if w.Remarks == "" {
		return ""
	}
	return "The project's maintainers have commented, oldest first. Do as they say:\n" + fence.Code("text", w.Remarks)
}
