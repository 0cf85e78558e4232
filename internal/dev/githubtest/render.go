package githubtest

import (
	"fmt"
	"strings"
	"time"
)

func stamp(moment time.Time) string { return moment.Format(time.RFC3339) }

func userJSON(login string) object {
	if strings.HasSuffix(login, "[bot]") {
		return object{"login": login, "type": "Bot"}
	}
	return object{"login": login, "type": "User"}
}

func (r *Repo) repoJSON() object {
	return object{"full_name": r.name, "owner": userJSON(r.owner()), "private": true, "default_branch": "main"}
}

func (i *Item) state() string {
	if i.Closed {
		return "closed"
	}
	return "open"
}

func (i *Item) mergedAt() any {
	if i.Merged {
		return stamp(i.updated)
	}
	return nil
}

func (r *Repo) itemJSON(i *Item, kind string) object {
	o := object{
		"number": i.Number, "title": i.Title, "body": nil, "state": i.state(), "user": userJSON(i.Author),
		"updated_at": stamp(i.updated), "html_url": fmt.Sprintf("%s/%s/%s/%d", r.s.URL, r.name, kind, i.Number),
	}
	if i.Body != "" {
		o["body"] = i.Body
	}
	return o
}

func (r *Repo) issueJSON(i *Item) object {
	o, labels := r.itemJSON(i, "issues"), []any{}
	for _, label := range i.Labels {
		labels = append(labels, object{"name": label.Name})
	}
	o["labels"], o["comments"] = labels, len(i.Comments)
	if i.Head != "" {
		o["pull_request"] = object{"merged_at": i.mergedAt()}
	}
	return o
}

func (r *Repo) pullJSON(i *Item) object {
	o := r.itemJSON(i, "pull")
	o["head"], o["base"] = object{"ref": i.Head, "sha": r.commitOf(i.Head), "label": r.owner() + ":" + i.Head}, object{"ref": i.Base}
	o["merged_at"], o["created_at"] = i.mergedAt(), stamp(i.created)
	if i.Closed {
		o["closed_at"] = stamp(i.closed)
	}
	return o
}

// commentJSON calls everyone a member, which says nothing of what they may do.
func (r *Repo) commentJSON(c Comment) object {
	return object{
		"id": c.ID, "body": c.Body, "user": userJSON(c.Author), "author_association": "MEMBER",
		"created_at": stamp(c.created), "updated_at": stamp(c.updated),
		"issue_url": fmt.Sprintf("%s/repos/%s/issues/%d", r.s.URL, r.name, c.on),
	}
}

func eventJSON(l Label) object {
	return object{"event": "labeled", "actor": userJSON(l.By), "label": object{"name": l.Name}, "created_at": "2020-01-01T00:00:00Z"}
}
