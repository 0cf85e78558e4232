package repair

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/engine"
	"mechanic/internal/lang/toolchain"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/task"
)

func (j *Logs) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	r, err := task.Decode[logTask](t.Data)
	switch {
	case err != nil:
		return nil, err
	case r.Restart != "":
		return j.restartStep(t, r.Restart), nil
	case r.Undo != 0:
		return undoStep(t, r.Undo), nil
	}
	instead, limits, err := j.notNow(t, t.File, string(task.HashOf(j.read(t.File))))
	if instead != nil || err != nil {
		return instead, err
	}
	// Learn the app's secrets, in case no search has run yet: they may be in its source or its tests' output.
	_, _ = j.PM2.List(ctx, j.Masker.LearnVariable)

	step := j.edit(t)
	step.Rules.Editable = slices.DeleteFunc(suspects(r.Failure), func(path string) bool {
		return path != t.File && (limits.inCooldown(path) || j.Guard.Forbids(path, nil) != nil)
	})
	step.Brief = j.brief(ctx, r.Failure, step.Rules.Editable)
	line := cmp.Or(j.Config.Repair.Verify, toolchain.In(j.Config.Root).Script(toolchain.Tests).Line)
	if line == "" {
		step.Approval, step.Labels = engine.Person, []string{task.Unverified}
		step.Checks = []check.Check{check.Skipped("verify", "there is no repair.verify and no test command, so a person must approve")}
		return step, nil
	}
	step.Checks, step.Baseline = []check.Check{j.verify(line)}, true
	return step, nil
}

func (j *Logs) restartStep(t task.Task, app string) engine.Step {
	if t.Done("restart") {
		return engine.End{State: task.Applied, Reason: "restarted " + app}
	}
	action := engine.Action{Name: "restart", Note: "restart " + app + " with pm2", Approval: engine.Person}
	if t.Start == task.Unattended {
		action.Approval = engine.Nobody
	}
	action.Run = func(ctx context.Context, _ *engine.Run) (engine.Result, error) {
		defer j.PM2.Forget()
		return engine.Result{}, pm2.Restart(ctx, app)
	}
	return action
}

func undoStep(t task.Task, fix int64) engine.Step {
	if t.Done("undo") {
		return engine.End{State: task.Reverted, Reason: fmt.Sprintf("the same failure returned after the restart, so the fix (task %d) was undone", fix)}
	}
	return engine.Action{
		Name: "undo", Note: fmt.Sprintf("undo task %d", fix), Approval: engine.Nobody,
		Run: func(ctx context.Context, r *engine.Run) (engine.Result, error) {
			return engine.Result{}, r.Undo(ctx, fix)
		},
	}
}

// runsOldCode reports whether the run that failed began before the code was written, and will not end by itself.
func runsOldCode(p *pm2.Process, now suspectVersions, failed time.Time) bool {
	_, written := now.newest()
	return p != nil && (p.Status == pm2.Online || p.Status == pm2.Errored) && p.Started.Before(written) && !failed.Before(p.Started)
}

// restart turns f into the finding that an app runs an old version of a file. fix is the task that changed the file, or nil.
func (j *Logs) restart(f task.Finding, p *pm2.Process, changed string, fix *task.Task) task.Finding {
	if fix != nil {
		changed = fix.Kept()[0].Path
	}
	if changed != f.File {
		f.File, f.Line, f.Column = changed, 0, 0
	}
	f.Origin = task.HashOf(j.read(changed))
	f.Key, f.Fingerprint = "restart:"+p.Name, string(f.Origin)
	f.Group, f.Title = p.Name, "restart "+p.Name
	f.Message = fmt.Sprintf("%s runs older code than %s holds, and needs a restart", p.Name, f.File)
	f.Data = task.Encode(logTask{Restart: p.Name})
	if j.Config.Repair.Restart && fix != nil && !slices.Contains(fix.Labels, task.Unverified) {
		f.Start = task.Unattended
	}
	return f
}

// appsRunningUndoneFixes finds the apps that were started with a fix which has since been undone. No logged failure would reveal them.
func (j *Logs) appsRunningUndoneFixes() (findings []task.Finding, err error) {
	for _, log := range slices.Sorted(maps.Keys(j.followed)) {
		p := j.followed[log].process
		if p == nil || p.Status != pm2.Online {
			continue
		}
		recent, err := j.Store.Since(task.Log, p.Started)
		if err != nil {
			return nil, err
		}
		for _, t := range recent {
			kept := t.Kept()
			if t.State == task.Undone && t.Log == log && len(kept) > 0 && t.KeptAt.Before(p.Started) && j.modified(kept[0].Path).After(p.Started) {
				findings = append(findings, j.restart(task.Finding{Kind: task.Log, Log: log}, p, kept[0].Path, nil))
			}
		}
	}
	return findings, nil
}
