package repair

import (
	"context"
	"slices"
	"sync"

	"mechanic/internal/engine"
	"mechanic/internal/lang"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
)

// Monitored is a job whose findings come from a check that runs beside the searches: types, lint or tests.
type Monitored interface {
	engine.Job
	engine.Preparer
	// PrepareTouched is Prepare for when Touch has been told of every change.
	PrepareTouched(context.Context) error
	Deps() *MonitoredDeps
	// Follow starts the check, or has it take in any change that Touch was not told of.
	Follow(context.Context) error
	// Touch takes in saves.
	Touch(paths []string)
	// NoticeInstalls starts afresh if packages have been installed, which no watcher sees. Restart does so in any case.
	NoticeInstalls()
	Restart()
	// Wait returns once the check has given its verdict, or has failed to.
	Wait(context.Context) error
	Status() Status
	Watched() bool
	TakeOld(bool)
	Close()
}

// MonitoredDeps are what tells such jobs apart, and what all of them work with.
type MonitoredDeps struct {
	TaskKind task.Kind
	Check    toolchain.Check
	// Command is the check's line in the config, if it has one.
	Command string
	// Types is the job for types, whose check any other fix must pass too.
	Types  *Diagnostics
	Syntax *Syntax
	Masker *secret.Masker
	Files  files.Set
	// Untrusted says why no tool may be run, or is nil.
	Untrusted error
	// Steady waits until the tree holds no unverified write, and OnChange is told of each new result.
	Steady   func(context.Context) error
	OnChange func()
	// Repairs is false where the job only reports, and so need not look for causes.
	Repairs bool
}

// Status is what the tools say now.
type Status struct {
	// Tools names those that the project has.
	Tools    []string
	New, Old []diagnostic.Diagnostic
	// NoVerdict says, for each tool that gave none, why.
	NoVerdict []string
	// Notes are what else a person should know, such as which tests are flaky.
	Notes []string
	// Passed and Flaky count tests.
	Passed, Flaky int
	// Busy means that some files are still to be checked.
	Busy bool
	// Unparsed is a changed file with a syntax error, which holds back every finding in its language.
	Unparsed string
	// LeftOut counts the problems that are past the limit on tasks.
	LeftOut int
}

// monitored is the part that such jobs share.
type monitored struct {
	Project
	MonitoredDeps
	lastPass *lastPass

	mu       sync.Mutex
	withOld  bool
	leftOut  int
	unparsed string
}

func (j *monitored) init(p Project, deps MonitoredDeps) {
	j.Project, j.MonitoredDeps = p, deps
	j.lastPass = &lastPass{root: p.Config.Root, changed: map[string]bool{}, fromGit: map[string][]byte{}}
}

func (j *monitored) Kind() task.Kind { return j.TaskKind }

// Deps lets an app connect the job to its engine, before the first Follow.
func (j *monitored) Deps() *MonitoredDeps { return &j.MonitoredDeps }

// Watched reports whether the check follows each save.
func (j *monitored) Watched() bool {
	return slices.Contains(j.Config.Repair.Watch, string(j.TaskKind))
}

// TakeOld says whether searches make tasks of old failures too.
func (j *monitored) TakeOld(take bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.withOld = take
}

func (j *monitored) takesOld() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.withOld
}

func (j *monitored) project(files []string) toolchain.Project {
	project := toolchain.In(j.Config.Root)
	project.Files = files
	return project
}

// unparsedCause returns a changed file that does not parse, in the language of some failures. It may be the cause of all of them.
func (j *monitored) unparsedCause(ctx context.Context, broken []syntax.Broken, all []diagnostic.Diagnostic) string {
	for _, b := range broken {
		if j.lastPass.hasChanged(ctx, b.Path) && slices.ContainsFunc(all, func(d diagnostic.Diagnostic) bool { return lang.Related(d.File, b.Path) }) {
			return b.Path
		}
	}
	return ""
}

// standingFindings returns the findings of the job's tasks that keep returns true for.
func (j *monitored) standingFindings(keep func(task.Task) bool) (findings []task.Finding, err error) {
	tasks, err := j.Store.InView()
	for _, t := range tasks {
		if t.Kind == j.TaskKind && t.Current() && keep(t) {
			findings = append(findings, t.Finding)
		}
	}
	return findings, err
}

// fingerprintOf changes when some failures do, or any of some files.
func (j *monitored) fingerprintOf(paths []string, failures []diagnostic.Diagnostic) string {
	var parts []string
	for _, path := range paths {
		parts = append(parts, string(task.HashOf(j.read(path))))
	}
	for _, d := range failures {
		parts = append(parts, d.ID)
	}
	return diagnostic.ID(parts...)
}

func (j *monitored) read(path string) []byte {
	content, _ := tree.Dir(j.Config.Root).Read(path) // one that cannot be read counts as gone
	return content
}
