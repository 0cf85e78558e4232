package repair

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check/analysis"
	"mechanic/internal/job/repair/quickfix"
	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/fence"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// mostProblems bounds the tasks of one kind. A bad pull can break thousands of files.
const mostProblems = 50

// Diagnostics turns the errors of the project's type checkers, or of its linters, into tasks.
type Diagnostics struct {
	Project
	DiagnosticsDeps
	monitor *analysis.Monitor

	mu       sync.Mutex
	old      map[string]*oldErrors // by tool
	lastPass *lastPass
	problems map[string]quickfix.Problem // by key, as of the last search
	withOld  bool
	leftOut  int
}

// DiagnosticsDeps are what tells the job for types from the job for lint, and what both work with.
type DiagnosticsDeps struct {
	TaskKind task.Kind
	Check    toolchain.Check
	// Command is the check's line in the config, if it has one.
	Command string
	// Types is the job for types, whose check a lint fix must pass too.
	Types  *Diagnostics
	Syntax *Syntax
	Files  files.Set
	// Untrusted says why no tool may be run, or is nil.
	Untrusted error
	// Steady waits until the tree holds no unverified write, and OnChange is told of each new result.
	Steady   func(context.Context) error
	OnChange func()
}

// NewDiagnostics returns the job. It starts no tool until Follow or Prepare is called.
func NewDiagnostics(p Project, deps DiagnosticsDeps) *Diagnostics {
	j := &Diagnostics{Project: p, DiagnosticsDeps: deps, old: map[string]*oldErrors{}}
	j.lastPass = &lastPass{root: p.Config.Root, changed: map[string]bool{}}
	j.monitor = analysis.NewMonitor(analysis.Options{
		Root: p.Config.Root, Files: deps.Files.List, Tools: j.tools, Timeout: p.Config.Repair.VerifyTimeout.Duration,
		Steady: func(ctx context.Context) error { return j.Steady(ctx) }, OnResult: j.onResult,
	})
	return j
}

func (j *Diagnostics) Kind() task.Kind { return j.TaskKind }

// Close stops the tools.
func (j *Diagnostics) Close() { j.monitor.Close() }

func (j *Diagnostics) tools(files []string) []toolchain.Tool {
	project := toolchain.In(j.Config.Root)
	project.Files = files
	tools := project.ToolsFor(j.Check, j.Command)
	for i := range tools {
		if j.Untrusted != nil {
			tools[i].Missing = j.Untrusted.Error()
		}
	}
	return tools
}

// Follow starts the tools, or has them take in any change that Touch was not told of.
func (j *Diagnostics) Follow(ctx context.Context) error {
	changed, err := j.monitor.Refresh(ctx)
	j.lastPass.touch(changed)
	j.monitor.Follow()
	return err
}

// Touch takes in saves.
func (j *Diagnostics) Touch(paths []string) {
	j.lastPass.touch(paths)
	j.monitor.Touch(paths)
}

// NoticeInstalls restarts the tools after an install, which no watcher sees.
func (j *Diagnostics) NoticeInstalls() { j.monitor.NoticeInstalls() }

// Prepare implements engine.Preparer: it waits for a verdict on the files as they are now.
func (j *Diagnostics) Prepare(ctx context.Context) error {
	if err := j.Follow(ctx); err != nil {
		return err
	}
	return j.Wait(ctx)
}

// Wait returns once every tool has given its verdict, or has failed to.
func (j *Diagnostics) Wait(ctx context.Context) error { return j.monitor.Wait(ctx) }

// HasErrorAt reports whether a tool reports an error on a line.
func (j *Diagnostics) HasErrorAt(file string, line int) bool {
	return slices.ContainsFunc(j.Status().New, func(d diagnostic.Diagnostic) bool { return d.File == file && d.Line == line })
}

// TakeOld says whether searches make tasks of old errors too.
func (j *Diagnostics) TakeOld(take bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.withOld = take
}

// onResult runs after each of a tool's answers.
func (j *Diagnostics) onResult(ctx context.Context, r analysis.Result) {
	if r.Complete && !r.Busy && r.Err == nil {
		j.settleOld(ctx, r)
		if status := j.Status(); !status.Busy && len(status.New) == 0 && len(status.NoVerdict) == 0 {
			j.lastPass.note(ctx, j.monitor.SourceFiles())
		}
	}
	j.OnChange()
}

// Status is what the tools say now.
type Status struct {
	// Tools names those that the project has.
	Tools    []string
	New, Old []diagnostic.Diagnostic
	// NoVerdict says, for each tool that gave none, why.
	NoVerdict []string
	// Busy means that some files are still to be checked.
	Busy bool
	// LeftOut counts the problems that are past the limit on tasks.
	LeftOut int
}

// Status sorts the tools' latest errors into new and old. Those whose age is not known yet are neither.
func (j *Diagnostics) Status() (s Status) {
	s.Busy = !j.monitor.Started()
	for _, r := range j.monitor.Results() {
		s.Tools = append(s.Tools, r.Tool.Name)
		old, known := j.oldOf(r.Tool)
		switch {
		case r.Err != nil:
			s.NoVerdict = append(s.NoVerdict, r.Err.Error())
			continue
		case r.Busy || !r.Complete || !known:
			s.Busy = true
		}
		if known {
			fresh := diagnostic.Without(r.Diagnostics, old)
			s.New, s.Old = append(s.New, fresh...), append(s.Old, diagnostic.Without(r.Diagnostics, fresh)...)
		}
	}
	s.Tools, s.NoVerdict = slices.Compact(s.Tools), slices.Compact(s.NoVerdict)
	j.mu.Lock()
	defer j.mu.Unlock()
	s.LeftOut = j.leftOut
	return s
}

// Find reads the latest results, and asks no tool. Until a tool has a verdict, its tasks stay as they are.
func (j *Diagnostics) Find(ctx context.Context) ([]task.Finding, error) {
	status := j.Status()
	j.mu.Lock()
	withOld := j.withOld
	j.mu.Unlock()
	all := status.New
	if withOld {
		all = append(all, status.Old...)
	}
	all, err := j.meaningful(ctx, all)
	if err != nil {
		return nil, err
	}
	if j.Types != nil { // A linter often reports a type error again, or what follows from it.
		held := j.Types.unsoundFiles()
		all = slices.DeleteFunc(all, func(d diagnostic.Diagnostic) bool { return slices.Contains(held, d.File) })
	}
	problems := quickfix.Group(all)
	leftOut := max(0, len(problems)-mostProblems)
	byKey := map[string]quickfix.Problem{}
	var findings []task.Finding
	for _, problem := range problems[:len(problems)-leftOut] {
		f := j.findingOf(problem)
		f.Old = withOld && len(diagnostic.Without(problem.Lead, status.Old)) == 0
		if f.Old {
			f.Start = task.OnRequest
		}
		findings, byKey[f.Key] = append(findings, f), problem
	}
	j.mu.Lock()
	j.problems, j.leftOut = byKey, leftOut
	j.mu.Unlock()
	unjudged, err := j.unjudged(byKey)
	return append(findings, unjudged...), err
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
func (j *Diagnostics) meaningful(ctx context.Context, all []diagnostic.Diagnostic) ([]diagnostic.Diagnostic, error) {
	if len(all) == 0 {
		return nil, nil
	}
	broken, err := j.Syntax.scan(ctx)
	if err != nil {
		return nil, err
	}
	hashes := map[string]task.Hash{"": ""}
	for _, b := range broken {
		if j.lastPass.hasChanged(ctx, b.Path) && slices.ContainsFunc(all, func(d diagnostic.Diagnostic) bool { return lang.Related(d.File, b.Path) }) {
			return nil, nil
		}
		hashes[b.Path] = "broken"
	}
	return slices.DeleteFunc(all, func(d diagnostic.Diagnostic) bool {
		if _, known := hashes[d.File]; !known {
			hashes[d.File] = task.HashOf(j.read(d.File))
		}
		return hashes[d.File] != d.Source
	}), nil
}

// unjudged returns the findings of the tasks whose tool has no verdict now, as after a restart.
func (j *Diagnostics) unjudged(found map[string]quickfix.Problem) (findings []task.Finding, err error) {
	results := j.monitor.Results()
	pending := slices.DeleteFunc(slices.Clone(results), func(r analysis.Result) bool { return r.Complete && r.Err == nil })
	started := j.monitor.Started()
	if started && len(pending) == 0 {
		return nil, nil
	}
	tasks, err := j.Store.InView()
	for _, t := range tasks {
		_, again := found[t.Key]
		waits := !started || slices.ContainsFunc(pending, func(r analysis.Result) bool { return r.Tool.Covers(t.File) })
		if t.Kind == j.TaskKind && t.Current() && !again && waits && j.fingerprint(t.Files, leadOf(t)) == t.Fingerprint {
			findings = append(findings, t.Finding)
		}
	}
	return findings, err
}

func (j *Diagnostics) read(path string) []byte {
	content, _ := tree.Dir(j.Config.Root).Read(path) // one that cannot be read counts as gone
	return content
}

// errorsToFix is a task's own data.
type errorsToFix struct {
	// Lead identifies the errors that a fix must end, and Along those that may stay.
	Lead  []diagnostic.Diagnostic `json:"lead"`
	Along []diagnostic.Diagnostic `json:"along,omitempty"`
	// Lines has the lines with errors, by file.
	Lines map[string][]int `json:"lines"`
}

func leadOf(t task.Task) []diagnostic.Diagnostic {
	data, _ := task.Decode[errorsToFix](t.Data) // without it, no fingerprint matches
	return data.Lead
}

func (j *Diagnostics) findingOf(problem quickfix.Problem) task.Finding {
	lead, all := problem.Lead[0], slices.Concat(problem.Lead, problem.Along)
	data := errorsToFix{Lead: problem.Lead, Along: problem.Along, Lines: map[string][]int{}}
	var paths []string
	var modified time.Time
	for _, d := range all {
		if d.File != "" && data.Lines[d.File] == nil {
			paths = append(paths, d.File)
			if info, err := os.Stat(pathname.Abs(j.Config.Root, d.File)); err == nil && info.ModTime().After(modified) {
				modified = info.ModTime()
			}
		}
		data.Lines[d.File] = append(data.Lines[d.File], d.Line)
	}
	message, _, _ := strings.Cut(lead.Message, "\n")
	message = clip.Words(message, 300)
	if len(all) > 1 {
		message += fmt.Sprintf(" (%s in %s)", english.Plural(len(all), "error", ""), english.Plural(len(paths), "file", ""))
	}
	f := j.finding(task.Finding{
		Kind: j.TaskKind, Key: string(j.TaskKind) + ":" + diagnostic.ID(problem.Key), Fingerprint: j.fingerprint(paths, problem.Lead),
		File: lead.File, Line: lead.Line, Column: lead.Column, Code: lead.Code, Message: message, Title: message,
		Detail: fence.Code("", diagnostic.Details(all)), Data: task.Encode(data),
	}, j.lastPass.latestSave(modified))
	f.Files = paths
	if lead.File == "" || !tree.Dir(j.Config.Root).Exists(lead.File) {
		f.Group, f.Blocked = lead.Tool, "it names no file in the project, so no edit is proposed"
	}
	return f
}

// fingerprint changes when the errors do, or any of their files.
func (j *Diagnostics) fingerprint(paths []string, lead []diagnostic.Diagnostic) string {
	var parts []string
	for _, path := range paths {
		parts = append(parts, string(task.HashOf(j.read(path))))
	}
	for _, d := range lead {
		parts = append(parts, d.ID)
	}
	return diagnostic.ID(parts...)
}
