package issue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/lazy"
)

// assignment is a finding's data: all that another machine needs to work on the issue.
type assignment struct {
	Repo    string `json:"repo"`
	Number  int    `json:"number"`
	Version string `json:"version"`
	// Command is the comment that asked for the fix, if one did, and By its author.
	Command int64  `json:"command,omitempty"`
	By      string `json:"by,omitempty"`
	// Followed is the pull request that the issue is known to have had, and Events what is new on it.
	Followed int      `json:"followed,omitempty"`
	Events   []string `json:"events,omitempty"`
}

// listedIssue is what a poll stores of an issue.
type listedIssue struct {
	Number   int    `json:"number"`
	Title    string `json:"title"`
	Detail   string `json:"detail"`
	Version  string `json:"version"`
	Eligible bool   `json:"eligible,omitempty"`
	Command  int64  `json:"command,omitempty"`
	By       string `json:"by,omitempty"`
	// Pull is set if the command was given on the issue's pull request.
	Pull int `json:"pull,omitempty"`
}

// Find lists the issues that are eligible or commanded, and those whose pull request needs revising. It also notes what has become of pull requests.
func (j *Job) Find(ctx context.Context) ([]task.Finding, error) {
	if !j.Enabled() {
		return nil, nil
	}
	hub, err := j.connect(ctx)
	if err != nil {
		return nil, err
	} else if hub.anonymous { // polling would use up the sixty anonymous requests an hour
		return nil, github.ErrNoToken
	}
	var watched map[int]watchedPull
	p, err := j.poll(ctx, hub)
	if err == nil {
		watched, err = j.watch(ctx, hub, p)
	}
	if err == nil {
		err = j.reportOutcomes(ctx, hub)
	}
	if err != nil {
		j.forgetRejectedToken(err)
		return nil, err
	}
	// These are read last, since a task may end during the poll.
	outcomes, err := j.Ledger.Outcomes(ctx, hub.String())
	if err != nil {
		return nil, err
	}

	var commanded, others []task.Finding
	for _, e := range withWatched(p.Entries, watched) {
		last := outcomes[e.Number]
		pull := watched[e.Number]
		pull.Events = last.unheard(j.marked(pull.Events))
		f := j.finding(hub.String(), e, last, pull)
		switch {
		case e.Command > last.Command || len(pull.Events) > 0:
			f.Start = j.unattendedIf(true)
			commanded = append(commanded, f)
		case e.Eligible && last.Pull == 0:
			f.Start = j.unattendedIf(j.Config.Issues.Triage && last.Version != j.versionOf(e.Version))
			others = append(others, f)
		}
	}
	return append(commanded, others...), nil
}

func (j *Job) unattendedIf(wanted bool) task.Start {
	if wanted && j.Serving {
		return task.Unattended
	}
	return task.OnRequest
}

// versionOf marks a dry run's version, so that its outcome does not prevent a real run.
func (j *Job) versionOf(version string) string {
	if j.Config.Issues.DryRun {
		return version + " dry"
	}
	return version
}

// marked does the same for events.
func (j *Job) marked(events []string) (marked []string) {
	for _, event := range events {
		marked = append(marked, j.versionOf(event))
	}
	return marked
}

func (j *Job) finding(repo string, e listedIssue, last Outcome, pull watchedPull) task.Finding {
	o := assignment{Repo: repo, Number: e.Number, Version: j.versionOf(e.Version), Followed: cmp.Or(e.Pull, last.Pull), Events: pull.Events}
	title, detail := fmt.Sprintf("#%d %s", e.Number, e.Title), e.Detail
	switch {
	case e.Command > last.Command:
		o.Command, o.By = e.Command, e.By
		detail = fmt.Sprintf("**%s asked for a fix.**\n\n%s", github.Prose(e.By), detail)
	case len(pull.Events) > 0:
		detail = fmt.Sprintf("**Pull request #%d has %s.**\n\n%s", pull.Number, describeEvents(pull.Events), detail)
	case last.Version == o.Version:
		detail = fmt.Sprintf("**Last time:** %s\n\n%s", github.Prose(last.Reason), detail)
	}
	fingerprint := fmt.Sprint(o.Version, " ", max(e.Command, last.Command))
	if pull.Number != 0 { // a round that is overtaken by a push, or by another round, is new work
		fingerprint += fmt.Sprint(" ", shortHash(pull.Pulse.Commit), " ", pull.Events, " after ", last.Command, " ", len(last.Events))
	}
	return task.Finding{
		Kind: task.Issue, Key: fmt.Sprintf("%s#%d", repo, e.Number), Fingerprint: fingerprint,
		Group: repo, Title: title, Message: title, Detail: detail, Start: task.OnRequest, Data: task.Encode(o),
	}
}

func (j *Job) listedIssueOf(issue github.Issue) listedIssue {
	const shown = 4000
	labels := slices.Sorted(slices.Values(issue.Labels))
	return listedIssue{
		Number: issue.Number, Title: j.Masker.Mask(issue.Title), Eligible: issue.Open && len(j.labelsOf(issue)) > 0,
		Detail:  cmp.Or(clip.Chars(j.asShown(issue.Body), shown), "*No description.*"),
		Version: string(task.HashOf(fmt.Appendf(nil, "%q %q %q %t", issue.Title, issue.Body, labels, issue.Open)))[:16],
	}
}

var htmlComments = lazy.Regexp("(?s)(```.*?```|`[^`\n]*`)|(?m:^) {0,3}<!--.*?(?:-->|$)|<!--.*?-->")

// asShown leaves out HTML comments, which the maintainer who asked for a fix never saw.
// One that starts a line and is never closed hides all that follows.
func (j *Job) asShown(markdown string) string {
	return j.Masker.Mask(strings.TrimSpace(htmlComments().ReplaceAllString(markdown, "$1")))
}

// labelsOf returns those of an issue's labels that make it eligible.
func (j *Job) labelsOf(issue github.Issue) []string {
	return slices.DeleteFunc(slices.Clone(issue.Labels), func(label string) bool { return !hasFold(j.Config.Issues.Labels, label) })
}

func hasFold(list []string, word string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return strings.EqualFold(item, word) })
}
