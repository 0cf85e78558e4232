package repair

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"mechanic/internal/ops/pm2"
	"mechanic/internal/task"
)

// runsOldCode reports whether the run that failed began before the code was written, and will not end by itself.
func runsOldCode(p *pm2.Process, now code, failed time.Time) bool {
	_, written := now.newest()
	return p != nil && (p.Status == pm2.Online || p.Status == pm2.Errored) && p.Started.Before(written) && !failed.Before(p.Started)
}

// restart turns f into the finding that an app is behind a changed file. fix is the task that changed it, if one did.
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
	f.Data = task.Encode(remedy{Restart: p.Name})
	if j.Config.Repair.Restart && fix != nil && !slices.Contains(fix.Labels, task.Unverified) {
		f.Start = task.Unattended
	}
	return f
}

// runningUndone finds the apps that still run a fix which has been undone. No failure would tell of them.
func (j *Logs) runningUndone() (findings []task.Finding, err error) {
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
