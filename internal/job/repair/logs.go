package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"mechanic/internal/job/repair/logs"
	"mechanic/internal/lang/syntax"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/task"
	"mechanic/internal/text/fence"
	"mechanic/internal/text/pathname"
	"mechanic/internal/text/secret"
)

// Logs turns failures in logs into tasks: a fix, a restart, or only a report.
type Logs struct {
	Project
	Masker *secret.Masker
	PM2    *pm2.Cache
	// HasTypeError may be nil.
	HasTypeError func(file string, line int) bool
	// Following means that the logs will be read again, so a half-written trace can wait.
	Following bool
	// ReadOnly leaves the stored positions to the project's writer.
	ReadOnly bool

	mu         sync.Mutex
	state      logState
	unsaved    bool
	followed   map[string]source
	unread     map[string]string // why, by log
	pm2Problem string
}

func (j *Logs) Kind() task.Kind { return task.Log }

// Coverage says how many logs are followed, and what is wrong with following them, if anything.
func (j *Logs) Coverage() (followed int, pm2Problem string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.followed), j.pm2Problem
}

// Skipped says what the last search left out, log by log.
func (j *Logs) Skipped() (skipped []syntax.Skipped) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, log := range slices.Sorted(maps.Keys(j.unread)) {
		skipped = append(skipped, syntax.Skipped{Path: log, Reason: j.unread[log]})
	}
	leftOut := map[string]int{}
	for _, log := range j.state.LeftOut {
		leftOut[log]++
	}
	for _, log := range slices.Sorted(maps.Keys(leftOut)) {
		reason := fmt.Sprintf("%d more of its failures are left out, since %d are kept at a time; each returns if it is logged again", leftOut[log], mostFailures)
		skipped = append(skipped, syntax.Skipped{Path: log, Reason: reason})
	}
	return skipped
}

// Changed reports whether a search could find anything new. It costs a stat for each log.
func (j *Logs) Changed(ctx context.Context) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	sources, err := j.sources(ctx)
	if err != nil {
		return false
	}
	same := maps.EqualFunc(sources, j.followed, func(a, b source) bool {
		return a.process == b.process || a.process != nil && b.process != nil && *a.process == *b.process
	})
	for path := range sources {
		at := j.state.Positions[path]
		info, err := os.Stat(pathname.Abs(j.Config.Root, path))
		same = same && !at.Held && (err != nil || info.Size() == at.Size && info.ModTime().UnixNano() == at.Modified)
	}
	return !same
}

// logTask is a log task's data. One field is set, and says whether to fix, restart or undo.
type logTask struct {
	Failure logs.Failure `json:"failure,omitzero"`
	Restart string       `json:"restart,omitempty"` // a PM2 app
	Undo    int64        `json:"undo,omitempty"`    // a fix that did not hold
}

func (j *Logs) Find(ctx context.Context) ([]task.Finding, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.follow(ctx); err != nil {
		return nil, err
	}
	var past []task.Task
	if len(j.state.Failures) > 0 {
		var err error
		if past, err = j.Store.Since(task.Log, time.Time{}); err != nil {
			return nil, err
		}
	}
	var findings []task.Finding
	add := func(f task.Finding) {
		if !slices.ContainsFunc(findings, func(other task.Finding) bool { return other.Key == f.Key }) {
			findings = append(findings, f)
		}
	}
	for _, signature := range slices.Sorted(maps.Keys(j.state.Failures)) {
		if f, ok := j.findingFor(j.state.Failures[signature], past); ok {
			add(f)
		} else {
			delete(j.state.Failures, signature)
			j.unsaved = true
		}
	}
	if len(j.state.Failures) == 0 { // Any that were left out are older, so they are over too.
		j.state.LeftOut = nil
	}
	restarts, err := j.appsRunningUndoneFixes()
	for _, f := range restarts {
		add(f)
	}
	return findings, errors.Join(err, j.save())
}

// findingFor says what to do about a failure now, or reports false if it is over.
func (j *Logs) findingFor(s *loggedFailure, past []task.Task) (task.Finding, bool) {
	f := task.Finding{
		Kind: task.Log, Key: s.Signature, Fingerprint: string(s.Code[s.File].Hash), File: s.File, Line: s.Line, Column: s.Column,
		Message: s.Message, Title: s.Message, Log: s.Log, Address: s.Address, Detail: fence.Code("", s.Trace),
	}
	if s.Outage != "" || s.File == "" {
		return j.reportOnly(f, s), time.Since(s.At) < j.Config.Repair.Interval.Duration
	}
	now := j.readSuspects(s.Failure, s.Code)
	newest, written := now.newest()
	fix, settled := lastFix(past, s.Signature, now)
	process := j.followed[s.Log].process
	if frame, found := j.staleBuild(s, fix); found {
		f.Group, f.Blocked = frame.File, fmt.Sprintf("%s was built before %s was fixed: build it again", frame.Built, frame.File)
		return f, true
	}
	switch {
	case now[s.File].Hash != "" && runsOldCode(process, now, s.At):
		return j.restart(f, process, newest, fix), true
	case j.outdated(s, now), fix != nil && (!s.Code.holds(fix.Kept()) || !s.At.After(settled)):
		return f, false
	case syntax.Parse(s.File, j.read(s.File)) != nil, j.HasTypeError != nil && j.HasTypeError(s.File, s.Line):
		return f, false // it is a finding of that kind already
	case fix != nil && process != nil && j.Config.Repair.Restart && isRecurrence(s.Failure, *fix):
		f.Key, f.Group, f.Title = "undo:"+s.Signature, s.File, "the fix did not hold"
		f.Start, f.Data = task.Unattended, task.Encode(logTask{Undo: fix.ID})
		return f, true
	}
	f = j.finding(f, written)
	failure := s.Failure
	failure.At, failure.Count = time.Time{}, 0 // a repeat must not make it a different finding
	f.Data = task.Encode(logTask{Failure: failure})
	// A failure that returns after a fix, or whose fix a person refused, starts only on request.
	if fix != nil || slices.ContainsFunc(past, func(t task.Task) bool {
		return t.Key == f.Key && t.Fingerprint == f.Fingerprint && (t.State == task.Rejected || t.State == task.Undone)
	}) {
		f.Start = task.OnRequest
	}
	return f, true
}

// reportOnly is the finding for a failure that no edit can mend.
func (j *Logs) reportOnly(f task.Finding, s *loggedFailure) task.Finding {
	f.Group, f.Fingerprint, f.Blocked = cmp.Or(j.followed[s.Log].command, s.Log), "", s.Hint
	if s.File == "" {
		f.File = s.Log
	}
	switch {
	case s.Outage != "":
		f.Blocked = fmt.Sprintf("this is an outage (%s), not a fault in the code, so no edit is proposed", s.Outage)
	case s.Hint != "":
	case s.Dependency != "":
		f.Blocked = fmt.Sprintf("it was thrown inside %s and its trace names no file of the project, so no edit is proposed", s.Dependency)
	default:
		f.Blocked = "its trace names no file of the project, so no edit is proposed"
	}
	return f
}

// staleBuild returns a frame that ran after a fix, from a build made before it.
func (j *Logs) staleBuild(s *loggedFailure, fix *task.Task) (logs.Frame, bool) {
	for _, frame := range s.Frames {
		if fix != nil && s.At.After(fix.KeptAt) && frame.Built != "" && changedFile(*fix, frame.File) && j.modified(frame.Built).Before(j.modified(frame.File)) {
			return frame, true
		}
	}
	return logs.Frame{}, false
}

func changedFile(fix task.Task, path string) bool {
	return slices.ContainsFunc(fix.Kept(), func(c task.Change) bool { return c.Path == path })
}

// isRecurrence reports whether f is the failure that a fix was meant to end. A fix in a caller
// counts only if the callers are the same; anonymous ones are matched by line.
func isRecurrence(f logs.Failure, fix task.Task) bool {
	fixed, _ := task.Decode[logTask](fix.Data) // without it, no caller is the same
	same := func(a, b logs.Frame) bool {
		return a.File == b.File && a.Function == b.Function && (a.Function != "" || a.Line == b.Line)
	}
	return changedFile(fix, f.File) || slices.EqualFunc(f.Frames, fixed.Failure.Frames, same)
}

// lastFix returns the task whose fix for a failure is the code now on disk, and the
// time before which a repeat of that failure may still have come from the old code.
func lastFix(past []task.Task, key string, now suspectVersions) (fix *task.Task, settled time.Time) {
	const shutdownTime = time.Second
	for i, t := range past {
		switch {
		case fix != nil && t.Parent == fix.ID && t.State == task.Running: // its restart, during which the old code may still log
			settled = time.Now()
		case t.State != task.Applied:
		case t.Key == key && now.holds(t.Kept()):
			fix, settled = &past[i], t.KeptAt.Add(shutdownTime)
		case fix != nil && t.Parent == fix.ID && t.Updated.After(settled): // its restart
			settled = t.Updated
		}
	}
	return fix, settled
}
