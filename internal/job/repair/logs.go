package repair

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"mechanic/internal/files"
	"mechanic/internal/logs"
	"mechanic/internal/pm2"
	"mechanic/internal/prompt"
	"mechanic/internal/secret"
	"mechanic/internal/syntax"
	"mechanic/internal/task"
	"mechanic/internal/workspace"
)

// Logs turns failures in logs into tasks: a fix, a restart, or only a report.
type Logs struct {
	Project
	Masker *secret.Masker
	PM2    *pm2.Cache
	// Following means that the logs will be read again, so a half-written trace can wait.
	Following bool
	// ReadOnly leaves the stored positions to the project's writer.
	ReadOnly bool

	mu       sync.Mutex
	memory   memory
	unsaved  bool
	followed map[string]source
	trouble  string
}

func (j *Logs) Kind() task.Kind { return task.Log }

// Coverage says how many logs are followed, and what is wrong with following them, if anything.
func (j *Logs) Coverage() (followed int, trouble string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.followed), j.trouble
}

// Stirred reports whether a search could find anything new. It costs a stat for each log.
func (j *Logs) Stirred(ctx context.Context) bool {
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
		at := j.memory.Positions[path]
		info, err := os.Stat(files.Abs(j.Config.Root, path))
		same = same && !at.Held && (err != nil || info.Size() == at.Size && info.ModTime().UnixNano() == at.Modified)
	}
	return !same
}

// remedy is what a log task does, with what it needs to know.
type remedy struct {
	Failure logs.Failure `json:"failure,omitzero"`
	Code    task.Hash    `json:"code,omitempty"`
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
	var findings []task.Finding
	if len(j.memory.Failures) > 0 {
		var err error
		if past, err = j.Store.Since(task.Log, time.Time{}); err != nil {
			return nil, err
		}
	}
	for _, signature := range slices.Sorted(maps.Keys(j.memory.Failures)) {
		f, ok := j.judge(j.memory.Failures[signature], past)
		if !ok {
			delete(j.memory.Failures, signature)
			j.unsaved = true
		} else if !slices.ContainsFunc(findings, func(other task.Finding) bool { return other.Key == f.Key }) {
			findings = append(findings, f)
		}
	}
	return findings, j.save()
}

// judge says what a failure calls for now, or reports false if it is over.
func (j *Logs) judge(s *sighting, past []task.Task) (task.Finding, bool) {
	f := task.Finding{
		Kind: task.Log, Key: s.Signature, Fingerprint: string(s.Code), File: s.File, Line: s.Line, Column: s.Column,
		Message: s.Message, Title: s.Message, Log: s.Log, Address: s.Address, Detail: prompt.Fence("", s.Trace),
	}
	if s.Outage != "" || s.File == "" {
		return j.report(f, s), time.Since(s.At) < j.Config.Repair.Interval.Duration
	}
	now := j.code(s.Failure)
	same := now.hash != "" && now.hash == s.Code
	if same {
		now.written = s.Written
	}
	fix, settled := lastFix(past, s.Signature, now)
	process := j.followed[s.Log].process
	if frame, found := j.unbuilt(s.Frames, fix); same && found {
		f.Group, f.Blocked = frame.File, fmt.Sprintf("%s was built before %s was fixed: build it again", frame.Built, frame.File)
		return f, true
	}
	switch {
	case now.hash != "" && runsOldCode(process, now.written, s.At):
		return j.restart(f, process, now, fix), true
	case !same, fix != nil && !s.At.After(settled):
		return f, false // it is older than the code
	case j.unparsable(s.File):
		return f, false // it is a syntax finding already
	case fix != nil && process != nil && j.Config.Repair.Restart:
		f.Key, f.Group, f.Title = "undo:"+s.Signature, s.File, "the fix did not hold"
		f.Start, f.Data = task.Unattended, task.Encode(remedy{Undo: fix.ID})
		return f, true
	}
	f = j.finding(f, now.written)
	failure := s.Failure
	failure.At, failure.Count = time.Time{}, 0 // a repeat must not make it a different finding
	f.Data = task.Encode(remedy{Failure: failure, Code: now.hash})
	// The same failure after a fix, or after a person said no, is theirs to take up.
	if fix != nil || slices.ContainsFunc(past, func(t task.Task) bool {
		return t.Key == f.Key && t.Fingerprint == f.Fingerprint && (t.State == task.Rejected || t.State == task.Undone)
	}) {
		f.Start = task.OnRequest
	}
	return f, true
}

// report is the finding for a failure that no edit can mend.
func (j *Logs) report(f task.Finding, s *sighting) task.Finding {
	f.Group, f.Fingerprint, f.Blocked = s.Log, "", s.Hint
	if s.File == "" {
		f.File = s.Log
	}
	if s.Outage != "" {
		f.Blocked = fmt.Sprintf("this is an outage (%s), not a fault in the code, so no edit is proposed", s.Outage)
	}
	return f
}

// unbuilt returns a frame that ran from a build older than the fix to its source.
func (j *Logs) unbuilt(frames []logs.Frame, fix *task.Task) (logs.Frame, bool) {
	for _, frame := range frames {
		fixed := func(c task.Change) bool { return c.Path == frame.File }
		if fix != nil && frame.Built != "" && slices.ContainsFunc(fix.Kept(), fixed) && j.modified(frame.Built).Before(j.modified(frame.File)) {
			return frame, true
		}
	}
	return logs.Frame{}, false
}

func (j *Logs) restart(f task.Finding, p *pm2.Process, now code, fix *task.Task) task.Finding {
	changed := now.newest
	if fix != nil {
		changed = fix.Kept()[0].Path
	}
	if changed != f.File {
		f.File, f.Line, f.Column = changed, 0, 0
	}
	f.Key, f.Fingerprint, f.Origin = "restart:"+p.Name, string(now.hash), now.files[changed]
	f.Group, f.Title = p.Name, "restart "+p.Name
	f.Message = fmt.Sprintf("%s runs older code than %s holds, and needs a restart", p.Name, f.File)
	f.Data = task.Encode(remedy{Restart: p.Name})
	if j.Config.Repair.Restart && fix != nil && !slices.Contains(fix.Labels, task.Unverified) {
		f.Start = task.Unattended
	}
	return f
}

// runsOldCode reports whether the run that failed began before the code was written, and will not end by itself.
func runsOldCode(p *pm2.Process, written, failed time.Time) bool {
	return p != nil && (p.Status == pm2.Online || p.Status == pm2.Errored) && p.Started.Before(written) && !failed.Before(p.Started)
}

// lastFix returns the task whose fix for a failure is the code now on disk, and the
// time before which a repeat of that failure may still have come from the old code.
func lastFix(past []task.Task, key string, now code) (fix *task.Task, settled time.Time) {
	const lastGasp = time.Second
	for i, t := range past {
		switch {
		case t.State != task.Applied:
		case t.Key == key && now.holds(t.Kept()):
			fix, settled = &past[i], t.KeptAt.Add(lastGasp)
		case fix != nil && t.Parent == fix.ID && t.Updated.After(settled): // its restart
			settled = t.Updated
		}
	}
	return fix, settled
}

func (j *Logs) unparsable(path string) bool {
	content, _ := workspace.ReadFile(files.Abs(j.Config.Root, path))
	return syntax.Parse(path, content) != nil
}
