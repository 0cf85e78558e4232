package repair

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check/analysis"
	"mechanic/internal/job/repair/quickfix"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
	"mechanic/internal/tree"
)

// mostProblems bounds the tasks of one kind. A bad pull can break thousands of files.
const mostProblems = 50

// Find reads the latest results, and asks no tool. Until a tool has a verdict, its tasks stay as they are.
func (j *Diagnostics) Find(ctx context.Context) ([]task.Finding, error) {
	status, withOld := j.Status(), j.takesOld()
	all := status.New
	if withOld {
		all = append(all, status.Old...)
	}
	all, unparsed, err := j.meaningful(ctx, all)
	if err != nil {
		return nil, err
	}
	if j.Types != nil { // A linter often reports a type error again, or what follows from it.
		held := j.Types.unsoundFiles()
		all = slices.DeleteFunc(all, func(d diagnostic.Diagnostic) bool { return slices.Contains(held, d.File) })
	}
	problems := j.group(all)
	leftOut := max(0, len(problems)-mostProblems)
	byKey := map[string]quickfix.Problem{}
	var findings []task.Finding
	changes := sync.OnceValue(func() []diff.File { return j.lastPass.changes(ctx) })
	for _, problem := range problems[:len(problems)-leftOut] {
		f := j.findingOf(problem, changes())
		f.Old = withOld && len(diagnostic.Without(problem.Lead, status.Old)) == 0
		if f.Old {
			f.Start = task.OnRequest
		}
		findings, byKey[f.Key] = append(findings, f), problem
	}
	j.mu.Lock()
	j.problems, j.leftOut, j.unparsed = byKey, leftOut, unparsed
	j.mu.Unlock()
	unjudged, err := j.unjudged(byKey)
	return append(findings, unjudged...), err
}

// group sorts errors by cause. One type error often brings others, but each of a linter's rules stands alone.
func (j *Diagnostics) group(all []diagnostic.Diagnostic) (problems []quickfix.Problem) {
	if j.Check != toolchain.Lint {
		return quickfix.Group(all)
	}
	byRule := map[string][]diagnostic.Diagnostic{}
	for _, d := range all {
		byRule[d.Tool+d.Code] = append(byRule[d.Tool+d.Code], d)
	}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		for _, p := range quickfix.Group(byRule[rule]) {
			p.Key += rule
			problems = append(problems, p)
		}
	}
	return problems
}

// unsoundFiles lists those that have a new error, or whose verdict on a save is still to come.
func (j *Diagnostics) unsoundFiles() (paths []string) {
	for _, r := range j.monitor.Results() {
		if r.Err == nil {
			paths = append(paths, r.Unchecked...)
		}
	}
	for _, d := range j.Status().New {
		paths = append(paths, d.File)
	}
	return paths
}

// meaningful leaves out the errors of files that have been saved since they were checked, or that do
// not parse. A changed file that does not parse makes errors in others too, so then there are none.
func (j *Diagnostics) meaningful(ctx context.Context, all []diagnostic.Diagnostic) (_ []diagnostic.Diagnostic, unparsed string, err error) {
	if len(all) == 0 {
		return nil, "", nil
	}
	broken, err := j.Syntax.scan(ctx)
	if err != nil {
		return nil, "", err
	}
	if unparsed = j.unparsedCause(ctx, broken, all); unparsed != "" {
		return nil, unparsed, nil
	}
	hashes := map[string]task.Hash{"": ""}
	for _, b := range broken {
		hashes[b.Path] = "broken"
	}
	return slices.DeleteFunc(all, func(d diagnostic.Diagnostic) bool {
		if _, known := hashes[d.File]; !known {
			hashes[d.File] = task.HashOf(j.read(d.File))
		}
		return hashes[d.File] != d.Source
	}), "", nil
}

// unjudged returns the findings of the tasks whose tool has no verdict now, as after a restart.
func (j *Diagnostics) unjudged(found map[string]quickfix.Problem) (findings []task.Finding, err error) {
	pending := slices.DeleteFunc(j.monitor.Results(), func(r analysis.Result) bool { return r.Complete && r.Err == nil && len(r.Unjudged) == 0 })
	started := j.monitor.Started()
	if started && len(pending) == 0 {
		return nil, nil
	}
	return j.standingFindings(func(t task.Task) bool {
		_, again := found[t.Key]
		waits := !started || slices.ContainsFunc(pending, func(r analysis.Result) bool {
			return r.Tool.Covers(t.File) && (!r.Complete || r.Err != nil || r.Unjudged[t.File] != "")
		})
		return !again && waits && j.fingerprint(t.Files, dataOf(t)) == t.Fingerprint
	})
}

// errorsToFix is a task's own data.
type errorsToFix struct {
	// Lead identifies the errors that a fix must end, and Along those that may stay.
	Lead  []diagnostic.Diagnostic `json:"lead"`
	Along []diagnostic.Diagnostic `json:"along,omitempty"`
	// Causes are the changed files that have lost a name which the errors mention.
	Causes []string `json:"causes,omitempty"`
	// Lines has the lines with errors, by file.
	Lines map[string][]int `json:"lines"`
}

func dataOf(t task.Task) errorsToFix {
	data, _ := task.Decode[errorsToFix](t.Data) // without it, no fingerprint matches
	return data
}

func (j *Diagnostics) findingOf(problem quickfix.Problem, changes []diff.File) task.Finding {
	lead, all := problem.Lead[0], slices.Concat(problem.Lead, problem.Along)
	data := errorsToFix{Lead: problem.Lead, Along: problem.Along, Causes: causesOf(lead, changes), Lines: map[string][]int{}}
	var paths []string
	var modified time.Time
	for _, d := range all {
		if d.File != "" && data.Lines[d.File] == nil {
			paths = append(paths, d.File)
			if at := j.modified(d.File); at.After(modified) {
				modified = at
			}
		}
		data.Lines[d.File] = append(data.Lines[d.File], d.Line)
	}
	message := clip.Words(lead.FirstLine(), 300)
	if len(all) > 1 {
		message += fmt.Sprintf(" (%s in %s)", english.Plural(len(all), "error", ""), english.Plural(len(paths), "file", ""))
	}
	f := j.finding(task.Finding{
		Kind: j.TaskKind, Key: string(j.TaskKind) + ":" + diagnostic.ID(problem.Key), Fingerprint: j.fingerprint(paths, data),
		File: lead.File, Line: lead.Line, Column: lead.Column, Code: lead.Code, Message: message, Title: message,
		Detail: fence.Code("", diagnostic.Details(all)), Data: task.Encode(data),
	}, j.lastPass.latestSave(modified))
	f.Files = paths
	if lead.File == "" || !tree.Dir(j.Config.Root).Exists(lead.File) {
		f.Group, f.Blocked = lead.Tool, "it names no file in the project, so no edit is proposed"
	}
	return f
}

// fingerprint changes when the errors do, or any of their files or causes.
func (j *Diagnostics) fingerprint(paths []string, data errorsToFix) string {
	return j.fingerprintOf(slices.Concat(paths, data.Causes), data.Lead)
}
