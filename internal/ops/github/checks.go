package github

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"mechanic/internal/text/lazy"
)

// FailedCheck is a check run or a commit status that is red.
type FailedCheck struct {
	Name string
	// Output is what it says of itself. Repo.Diagnose finds more.
	Output string

	run                 int64
	annotated, isAction bool
}

// FailedChecks lists what is red on a commit, and reports whether a check is still running. Check runs
// that the token may not read are left out: a fine-grained one cannot, in a private repository.
func (r Repo) FailedChecks(ctx context.Context, commit string) (failed []FailedCheck, running bool, err error) {
	doing := fmt.Sprintf("read the checks of %.7s", commit)
	for run, err := range r.api.Checks.ListCheckRunsForRefIter(ctx, r.owner, r.name, commit, &gh.ListCheckRunsOptions{ListOptions: fullPages}) {
		if err != nil && !isUnreadable(err) {
			return nil, false, r.explain(doing, err)
		}
		running = running || run.GetStatus() == "queued" || run.GetStatus() == "in_progress"
		if out := run.GetOutput(); run.GetConclusion() == "failure" {
			failed = append(failed, FailedCheck{
				Name: run.GetName(), Output: joinLines(out.GetTitle(), out.GetSummary(), out.GetText()),
				run: run.GetID(), annotated: out.GetAnnotationsCount() > 0, isAction: run.GetApp().GetSlug() == "github-actions",
			})
		}
	}
	// A status may be pending for ever, so none is waited for.
	combined, _, err := r.api.Repositories.GetCombinedStatus(ctx, r.owner, r.name, commit, new(fullPages))
	if isUnreadable(err) {
		return failed, running, nil
	} else if err != nil {
		return nil, false, r.explain(doing, err)
	}
	for _, status := range combined.Statuses {
		if status.GetState() == "failure" || status.GetState() == "error" {
			failed = append(failed, FailedCheck{Name: status.GetContext(), Output: status.GetDescription()})
		}
	}
	return failed, running, nil
}

// Diagnose returns a failed check's errors, each as "path:line: message", and its output. A job of GitHub
// Actions has no output, and often no error but its exit code, so the log of its failed step is read.
func (r Repo) Diagnose(ctx context.Context, c FailedCheck) (errs []string, output string, err error) {
	if c.annotated {
		for a, err := range r.api.Checks.ListCheckRunAnnotationsIter(ctx, r.owner, r.name, c.run, new(fullPages)) {
			if err != nil && !isUnreadable(err) {
				return nil, "", r.explain("read the annotations of "+c.Name, err)
			}
			if a.GetAnnotationLevel() == "failure" && a.GetPath() != ".github" { // where Actions puts its own
				errs = append(errs, fmt.Sprintf("%s:%d: %s", a.GetPath(), a.GetStartLine(), joinLines(a.GetTitle(), a.GetMessage())))
			}
		}
	}
	if !c.isAction {
		return errs, c.Output, nil
	}
	log, err := r.jobLog(ctx, c.run)
	return errs, joinLines(c.Output, failedStep(log)), r.explain("read the log of "+c.Name, err)
}

// jobLog returns "" for a log that has expired or is out of reach. It lies on another server, which is not sent the token.
func (r Repo) jobLog(ctx context.Context, job int64) (string, error) {
	address, answer, err := r.api.Actions.GetWorkflowJobLogs(ctx, r.owner, r.name, job, 1)
	if err != nil && answer == nil {
		return "", err
	} else if err != nil || address.Scheme != "https" && address.Host != r.host {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return "", err
	}
	var log strings.Builder
	if response, err := http.DefaultClient.Do(req); err == nil {
		defer response.Body.Close()
		if response.StatusCode == http.StatusOK {
			_, _ = io.Copy(&log, io.LimitReader(response.Body, largestAnswer)) // a part is better than none
		}
	}
	return log.String(), nil
}

var logMarkup = lazy.Regexp(`(?m)^\x{FEFF}?\d{4}-\d\d-\d\dT[\d:.]+Z ?|\r$`)

// failedStep returns what the first step of a job's log to report an error printed.
func failedStep(log string) string {
	for step := range strings.SplitSeq(logMarkup().ReplaceAllString(log, ""), "##[group]Run ") {
		if last := strings.LastIndex(step, "##[error]"); last >= 0 {
			ending, _, _ := strings.Cut(step[last:], "\n")
			step = step[:last] + ending
			if _, printed, ok := strings.Cut(step, "##[endgroup]\n"); ok { // the group holds the command and its environment
				step = printed
			}
			return strings.ReplaceAll(step, "##[error]", "")
		}
	}
	return ""
}

func joinLines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}
