package repair

import (
	"context"
	"fmt"
	"slices"

	"mechanic/internal/check/analysis"
	"mechanic/internal/job/repair/quickfix"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
)

// Diagnostics turns the errors of the project's type checkers, or of its linters, into tasks.
type Diagnostics struct {
	monitored
	monitor  *analysis.Monitor
	old      map[string]*oldErrors       // by tool
	problems map[string]quickfix.Problem // by key, as of the last search
}

// NewDiagnostics returns the job. It starts no tool until Follow or Prepare is called.
func NewDiagnostics(p Project, deps MonitoredDeps) *Diagnostics {
	j := &Diagnostics{old: map[string]*oldErrors{}}
	j.init(p, deps)
	j.monitor = analysis.NewMonitor(analysis.Options{
		Root: p.Config.Root, Files: deps.Files.List, Tools: j.tools, Timeout: p.Config.Repair.VerifyTimeout.Duration,
		Steady: func(ctx context.Context) error { return j.Steady(ctx) }, OnResult: j.onResult,
		OnQuote: func(value string, holder []byte) { j.Masker.LearnIfSecretIn(value, string(holder)) },
	})
	return j
}

// Close stops the tools.
func (j *Diagnostics) Close() { j.monitor.Close() }

func (j *Diagnostics) tools(files []string) []toolchain.Tool {
	tools := j.project(files).ToolsFor(j.Check, j.Command)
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

// PrepareTouched implements Monitored. It spares a look at each file.
func (j *Diagnostics) PrepareTouched(ctx context.Context) error {
	if !j.Watched() || !j.monitor.Started() || len(j.Status().NoVerdict) > 0 { // Prepare starts a tool, or starts it again.
		return j.Prepare(ctx)
	}
	j.monitor.NoticeInstalls()
	j.monitor.Follow(true)
	return j.Wait(ctx)
}

// Restart has the next Follow start the tools afresh.
func (j *Diagnostics) Restart() { j.monitor.Restart() }

// Wait returns once every tool has given its verdict, or has failed to.
func (j *Diagnostics) Wait(ctx context.Context) error { return j.monitor.Wait(ctx) }

// HasErrorAt reports whether a tool reports an error on a line.
func (j *Diagnostics) HasErrorAt(file string, line int) bool {
	return slices.ContainsFunc(j.Status().New, func(d diagnostic.Diagnostic) bool { return d.File == file && d.Line == line })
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

// Status sorts the tools' latest errors into new and old. Those whose age is not known yet are neither.
func (j *Diagnostics) Status() (s Status) {
	s.Busy = !j.monitor.Started()
	for _, r := range j.monitor.Results() {
		s.Tools = append(s.Tools, r.Tool.Name)
		old, known := j.oldOf(r.Tool)
		known = known && !j.hasFirstVerdicts(r)
		switch {
		case r.Err != nil:
			s.NoVerdict = append(s.NoVerdict, r.Err.Error())
			continue
		case r.Busy || !r.Complete || !known:
			s.Busy = true
		}
		for _, why := range r.Unjudged.Reasons() {
			s.NoVerdict = append(s.NoVerdict, fmt.Sprintf("%s gave no verdict on the files of %s", r.Tool, why))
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
