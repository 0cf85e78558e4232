package app

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"mechanic/internal/api"
	"mechanic/internal/config"
	"mechanic/internal/job/repair"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/task"
	"mechanic/internal/tree/files"
	"mechanic/internal/tree/watch"
)

// The snapshots of the working tree: one for the tests that follow a save, and one for trying diffs.
const saves, candidates = "tests", "rehearsal"

// addMonitored makes the jobs for types, lint and tests.
func (p *Project) addMonitored(repairs repair.Project, sources files.Set) {
	deps := func(kind task.Kind, check toolchain.Check) repair.MonitoredDeps {
		return repair.MonitoredDeps{
			TaskKind: kind, Check: check, Command: p.Config.Gates.Command(check), Types: p.types, Syntax: p.syntax, Masker: p.masker, Files: sources,
			Untrusted: p.Config.Withholds(config.Tools, config.GateKey(check)),
			Steady:    func(context.Context) error { return nil }, OnChange: func() {},
		}
	}
	p.types = repair.NewDiagnostics(repairs, deps(task.Type, toolchain.Types))
	lint := repair.NewDiagnostics(repairs, deps(task.Lint, toolchain.Lint))
	sources.Roots = []string{"."} // a test outside repair.roots still judges the code inside
	p.tests = repair.NewTests(repairs, deps(task.Test, toolchain.Tests), p.gates.Snapshot(saves), p.gates.Snapshot(candidates))
	p.monitored = []repair.Monitored{p.types, lint, p.tests}
	p.logs.HasTypeError = p.types.HasErrorAt
}

// connectMonitored has each new result start a search, and show in the status.
func (a *App) connectMonitored() {
	for _, job := range a.monitored {
		deps := job.Deps()
		deps.Repairs = true
		deps.OnChange = func() {
			a.showChecks()
			a.engine.Poke(job.Kind(), task.Lint, task.Log, task.Test) // which give way to type errors
		}
		deps.Steady = func(ctx context.Context) error {
			release, err := a.engine.Live.Hold(ctx)
			if err == nil {
				release()
			}
			return err
		}
	}
	a.showChecks()
}

// watched returns the jobs that follow each save.
func (p *Project) watched() []repair.Monitored {
	return slices.DeleteFunc(slices.Clone(p.monitored), func(job repair.Monitored) bool { return !job.Watched() })
}

// followMonitored starts the watched checks, or has them look for changes that the watcher missed.
func (a *App) followMonitored() {
	for _, job := range a.watched() {
		a.noticeError(job.Deps().Check, job.Follow(a.ctx))
	}
	a.showChecks()
}

func (a *App) showChecks() {
	a.showing.Lock()
	defer a.showing.Unlock()
	var checks []task.Probe
	var notices []string
	old := 0
	for _, job := range a.monitored {
		state := task.Probe{Name: job.Deps().Check, State: task.Off, Short: "off", Detail: "repair.watch leaves it out"}
		if job.Watched() {
			status := job.Status()
			state.State, state.Short = summarize(status)
			state.Detail = cmp.Or(strings.Join(status.Tools, ", "), noTool(state.Name))
			old += len(status.Old)
			if job.Deps().Untrusted == nil {
				notices = append(notices, a.checkNotices(job.Deps().Check, status)...)
			} else if len(status.Tools) > 0 { // which has a notice already
				state.Short = "not trusted"
			}
		}
		checks = append(checks, state)
	}
	if a.options.Role != Command { // which is told with each search
		a.notice("checks", notices...)
	}
	if shown := a.Status(); !reflect.DeepEqual(checks, shown.Checks) || old != shown.OldFailures {
		a.board.SetStatus(func(s *api.Status) { s.Checks, s.OldFailures = checks, old })
	}
}

func noTool(check string) string {
	return "the project has no tool for it; set " + config.GateKey(check) + " to add one"
}

// summarize is green only if every tool has a verdict on every file, and no error is new.
func summarize(s repair.Status) (task.Health, string) {
	old := ""
	if len(s.Old) > 0 {
		old = fmt.Sprintf("%d old", len(s.Old))
	}
	switch {
	case len(s.New) > 0 && s.Busy: // They may have been fixed since.
		return task.Down, fmt.Sprintf("%d new, checking", len(s.New))
	case len(s.New) > 0:
		return task.Down, strings.TrimSuffix(fmt.Sprintf("%d new, %s", len(s.New), old), ", ")
	case len(s.NoVerdict) > 0:
		return task.Degraded, "no verdict"
	case s.Busy:
		return task.Unknown, "checking"
	case s.Flaky > 0:
		return task.Degraded, fmt.Sprintf("%d flaky", s.Flaky)
	case len(s.Tools) == 0:
		return task.Off, "no tool"
	case s.Passed > 0:
		return task.OK, strings.TrimSuffix(fmt.Sprintf("%d pass, %s", s.Passed, old), ", ")
	}
	return task.OK, old
}

// checkNotices says what a check could not cover.
func (p *Project) checkNotices(check string, s repair.Status) (notices []string) {
	for _, why := range slices.Concat(s.Notes, s.NoVerdict) {
		notices = append(notices, p.masker.Mask(check+": "+why))
	}
	if s.LeftOut > 0 {
		notices = append(notices, fmt.Sprintf("%s: %d more problems wait until these are fixed", check, s.LeftOut))
	}
	return notices
}

// oldNotice names the files with old errors, which `fix` leaves alone.
func oldNotice(kind task.Kind, old []diagnostic.Diagnostic) []string {
	const shown = 5
	noun := string(kind) + " error"
	if kind == task.Test {
		noun = "failing test"
	}
	if len(old) == 0 {
		return nil
	}
	paths := diagnostic.Files(old)
	if len(paths) > shown {
		paths = append(paths[:shown], fmt.Sprintf("%d more files", len(paths)-shown))
	}
	where := strings.Trim(strings.Join(paths, ", "), ", ") // a command that only passes or fails names no file
	if where != "" {
		where = " in " + where
	}
	return []string{english.Plural(len(old), "old "+noun, "") + where + "; `mechanic fix --old` takes them"}
}

// look is a search that a person asked for. It waits for fresh results of every kind in the command.
func (a *App) look(ctx context.Context, cmd api.Command) (api.Reply, error) {
	wanted := func(job repair.Monitored) bool { return Scope{Kinds: cmd.Kinds}.wants(job.Kind()) }
	a.syntax.Widen(cmd.Paths) // This also drops the watcher's results, which may be stale.
	for _, job := range a.monitored {
		job.TakeOld(cmd.Old)
		if cmd.Afresh && wanted(job) {
			job.Restart()
		}
	}
	if cmd.InCheckout && wanted(a.tests) {
		a.tests.RunInCheckout()
	}
	reply, err := a.engine.Do(ctx, cmd)
	reply.Notices = a.gaps()
	for _, job := range a.monitored {
		if wanted(job) {
			status := job.Status()
			reply.Notices = append(reply.Notices, a.checkNotices(job.Deps().Check, status)...)
			if status.Unparsed != "" {
				reply.Notices = append(reply.Notices, fmt.Sprintf("%s: its errors wait until %s parses", job.Deps().Check, status.Unparsed))
			}
			reply.Unchecked = reply.Unchecked || len(status.NoVerdict) > 0 || status.Unparsed != ""
			if !cmd.Old {
				reply.Notices = append(reply.Notices, oldNotice(job.Kind(), status.Old)...)
			}
		}
	}
	if a.Status().ConfigChanged {
		reply.Notices = append(reply.Notices, configChangedNotice)
	}
	return reply, err
}

// checkMonitored adds each error of some kinds to a report.
func (p *Project) checkMonitored(ctx context.Context, options CheckOptions, report *Report) error {
	jobs := slices.DeleteFunc(slices.Clone(p.monitored), func(job repair.Monitored) bool { return !slices.Contains(options.Kinds, job.Kind()) })
	if options.InCheckout {
		p.tests.RunInCheckout()
	}
	var running errgroup.Group
	for _, job := range jobs {
		prepare := job.Prepare
		if options.caughtUp {
			prepare = job.PrepareTouched
		}
		running.Go(func() error { return prepare(ctx) })
	}
	if err := running.Wait(); err != nil {
		return err
	}
	for _, job := range jobs {
		status := job.Status()
		for i, d := range slices.Concat(status.New, status.Old) {
			message := d.FirstLine()
			if d.Test != "" {
				message = d.Title
			}
			f := task.Finding{Kind: job.Kind(), File: d.File, Line: d.Line, Column: d.Column, Code: d.Code, Message: p.masker.Mask(message), Old: i >= len(status.New)}
			if options.covers(f) && (!f.Old || !options.OnlyNew) {
				report.Findings = append(report.Findings, f)
			}
		}
		report.NoVerdict = append(report.NoVerdict, p.checkNotices(job.Deps().Check, status)...)
		if len(status.Tools) == 0 {
			report.Notices = append(report.Notices, job.Deps().Check+": "+noTool(job.Deps().Check))
		}
	}
	return nil
}

// touchMonitored passes on the saves of source files. A batch also holds contracts and configs, which may be anywhere.
func (a *App) touchMonitored(batch watch.Batch) {
	if batch.All {
		a.followMonitored()
		return
	}
	paths := a.sources.Keep(a.ctx, batch.Paths)
	for _, job := range a.monitored { // one that is not watched may have been started by a search
		job.Touch(paths)
	}
	a.showChecks()
}
