package repair

import (
	"context"
	"slices"
	"sync"

	"mechanic/internal/check/analysis"
	"mechanic/internal/job/repair/quickfix"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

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
	unparsed string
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
	Masker *secret.Masker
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
	j.lastPass = &lastPass{root: p.Config.Root, changed: map[string]bool{}, fromGit: map[string][]byte{}}
	j.monitor = analysis.NewMonitor(analysis.Options{
		Root: p.Config.Root, Files: deps.Files.List, Tools: j.tools, Timeout: p.Config.Repair.VerifyTimeout.Duration,
		Steady: func(ctx context.Context) error { return j.Steady(ctx) }, OnResult: j.onResult,
		OnQuote: func(value string, holder []byte) { j.Masker.LearnIfSecretIn(value, string(holder)) },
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
	j.monitor.Follow(true)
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
	defer j.monitor.Follow(j.Watched())
	return j.Wait(ctx)
}

// Watched reports whether the tools follow each save.
func (j *Diagnostics) Watched() bool {
	return slices.Contains(j.Config.Repair.Watch, string(j.TaskKind))
}

// Restart has the next Follow start the tools afresh.
func (j *Diagnostics) Restart() { j.monitor.Restart() }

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
	// Unparsed is a changed file with a syntax error, which holds back every finding in its language.
	Unparsed string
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
			fresh := newErrors(r.Diagnostics, old)
			s.New, s.Old = append(s.New, fresh...), append(s.Old, diagnostic.Without(r.Diagnostics, fresh)...)
		}
	}
	s.Tools, s.NoVerdict = slices.Compact(s.Tools), slices.Compact(s.NoVerdict)
	j.mu.Lock()
	defer j.mu.Unlock()
	s.LeftOut, s.Unparsed = j.leftOut, j.unparsed
	return s
}

func (j *Diagnostics) read(path string) []byte {
	content, _ := tree.Dir(j.Config.Root).Read(path) // one that cannot be read counts as gone
	return content
}
