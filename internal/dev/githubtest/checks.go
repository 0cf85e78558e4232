package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Check is a check run or a commit status.
type Check struct {
	Name string
	// Conclusion is "success", "failure" and so on, or "" while it runs.
	Conclusion  string
	Summary     string
	Annotations []Annotation
	// Log makes it a job of GitHub Actions, and is what the job's last step printed.
	Log      string
	IsStatus bool

	id     int
	commit string
}

// Annotation is an error that a check run reports at a line.
type Annotation struct {
	Path    string
	Line    int
	Message string
}

// Check reports a check on a branch's newest commit, in place of any of that name. No pull request is marked as changed.
func (r *Repo) Check(branch string, check Check) {
	defer r.lock()()
	r.s.lastID++
	check.id, check.commit = int(r.s.lastID), r.commitOf(branch)
	if check.Log != "" {
		check.Annotations = append(check.Annotations, Annotation{".github", 1, exitCode})
	}
	r.checks = append(slices.DeleteFunc(r.checks, func(old Check) bool { return old.Name == check.Name && old.commit == check.commit }), check)
}

const exitCode = "Process completed with exit code 1."

// HideCheckRuns makes the token a fine-grained one, which cannot read them.
func (r *Repo) HideCheckRuns() {
	defer r.lock()()
	r.hidesCheckRuns = true
}

// check returns the check that a part of the path names.
func (c *call) check(part string) Check {
	return c.checks[slices.IndexFunc(c.checks, func(check Check) bool { return strconv.Itoa(check.id) == c.PathValue(part) })]
}

func (c *call) checksOnCommit(statuses bool) []Check {
	return slices.DeleteFunc(slices.Clone(c.checks), func(check Check) bool { return check.commit != c.PathValue("ref") || check.IsStatus != statuses })
}

func (c *call) listCheckRuns() answer {
	if c.hidesCheckRuns {
		return refusal(http.StatusForbidden, "Resource not accessible by personal access token")
	}
	runs := c.checksOnCommit(false)
	a := page(c, runs, func(check Check) object {
		output := object{"annotations_count": len(check.Annotations)}
		run := object{"id": check.id, "name": check.Name, "head_sha": check.commit, "status": "in_progress", "output": output}
		if check.Conclusion != "" {
			run["status"], run["conclusion"] = "completed", check.Conclusion
		}
		if check.Log != "" {
			run["app"] = object{"slug": "github-actions", "owner": userJSON("github")}
		} else {
			output["summary"] = check.Summary
		}
		return run
	})
	a.body = object{"total_count": len(runs), "check_runs": a.body}
	return a
}

func annotationJSON(a Annotation) object {
	return object{"path": a.Path, "start_line": a.Line, "end_line": a.Line, "annotation_level": "failure", "message": a.Message}
}

func (c *call) combinedStatus() answer {
	a := page(c, c.checksOnCommit(true), func(check Check) object {
		return object{"id": check.id, "context": check.Name, "state": cmp.Or(check.Conclusion, "pending"), "description": check.Summary}
	})
	a.body = object{"sha": c.PathValue("ref"), "statuses": a.body}
	return a
}

func (c *call) jobLog() answer {
	return answer{status: http.StatusFound, header: http.Header{"Location": {fmt.Sprintf("%s/storage/%s/%s", c.server.URL, c.name, c.PathValue("job_id"))}}}
}

// serveLog stands for the storage that holds logs, which is no part of the API.
func (s *Server) serveLog(w http.ResponseWriter, req *http.Request) {
	if req.Header.Get("Authorization") != "" {
		s.t.Errorf("githubtest: the token was sent to the storage of logs")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &call{Request: req, Repo: s.repoOf(req)}
	log := "##[group]Run actions/checkout@v4\n##[endgroup]\nSyncing repository\n##[group]Run npm test\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" +
		c.check("job_id").Log + "\n##[error]" + exitCode + "\nPost job cleanup.\n"
	fmt.Fprint(w, "\uFEFF")
	for line := range strings.Lines(log) {
		fmt.Fprint(w, "2020-01-01T00:00:00.0000000Z ", line)
	}
}
