// Package repair fixes what is broken: files that do not parse, and failures in
// logs. The two share their limits, so that an unattended mechanic changes little
// at a time and never worries at one file.
package repair

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/edit"
	"mechanic/internal/engine"
	"mechanic/internal/guard"
	"mechanic/internal/shell"
	"mechanic/internal/store"
	"mechanic/internal/task"
)

// Project is what both jobs work with.
type Project struct {
	Config *config.Config
	Store  *store.Store
	Guard  *guard.Guard
}

// finding fills in what every repair of a file has in common.
func (p Project) finding(f task.Finding, modified time.Time) task.Finding {
	f.Group, f.Files = fmt.Sprintf("%s:%d", f.File, f.Line), []string{f.File}
	f.Settles = modified.Add(p.Config.Repair.Settle.Duration).UTC()
	if time.Until(modified) > time.Hour { // a clock gone wrong must not put the repair off for ever
		f.Settles = time.Time{}
	}
	if p.Config.Repair.Auto {
		f.Start = task.Unattended
	}
	about := f.Files
	if p.Guard.IsContract(f.File) {
		about = nil // whatever fails in a contract, it is its author's
	}
	if err := p.Guard.Forbids(f.File, about); err != nil {
		f.Blocked = err.Error() + ": fix it by hand"
	}
	return f
}

// edit is the step that both jobs take, less its brief and its checks.
func (p Project) edit(t task.Task) engine.Edit {
	step := engine.Edit{
		Name: "repair", Last: true, MaxAttempts: p.Config.Repair.MaxAttempts,
		Rules: guard.Rules{Editable: t.Files, About: []string{t.File}, Conservative: true},
		Vet: func(files []edit.File) error {
			if len(files) == 0 {
				return errors.New("no usable edit: the error is still there, so a change is needed")
			}
			return nil
		},
	}
	if t.Start == task.Unattended {
		step.RetryAfter = max(p.Config.Repair.FileCooldown.Duration, p.Config.Repair.Interval.Duration)
	}
	return step
}

func (p Project) verify(line string) engine.Check {
	return engine.Command("verify", shell.Command{Line: line, Dir: p.Config.Root, Timeout: p.Config.Repair.VerifyTimeout.Duration})
}

// limited returns the step that puts off an unattended repair, or nil if it may go
// ahead. The limits are read from the history, so they survive a restart.
func (p Project) limited(t task.Task) (engine.Step, error) {
	if !t.Mode.Yes || t.Mode.Force || t.Mode.DryRun || t.Tried() {
		return nil, nil
	}
	limits, now := p.Config.Repair, time.Now()
	const longestRun = 24 * time.Hour
	since := now.Add(-max(limits.FileCooldown.Duration, limits.Interval.Duration, longestRun))
	syntax, errSyntax := p.Store.Since(task.Syntax, since)
	logs, errLogs := p.Store.Since(task.Log, since)
	if err := errors.Join(errSyntax, errLogs); err != nil {
		return nil, err
	}
	fixes := 0
	var rested, nextRun time.Time
	for _, other := range append(syntax, logs...) {
		if other.ID == t.ID || !other.Tried() || other.Mode.DryRun {
			continue
		}
		at := other.Last().At
		if until := at.Add(limits.FileCooldown.Duration); other.File == t.File && until.After(rested) {
			rested = until
		}
		// mechanic's own cycle has no start or end: its run is the last interval.
		ends := at.Add(limits.Interval.Duration)
		if other.Mode.Yes && other.Mode.Run == t.Mode.Run && (t.Mode.Run != task.Cycle || ends.After(now)) {
			fixes, nextRun = fixes+1, cmp.Or(nextRun, ends)
		}
	}
	switch {
	case rested.After(now):
		reason := fmt.Sprintf("cooldown: %s rests until %s after its last attempt; --force lifts this", t.File, rested.Local().Format("Mon 15:04"))
		return engine.Later{Reason: reason, Until: rested}, nil
	case fixes >= limits.MaxFixesPerRun:
		reason := fmt.Sprintf("this run has reached repair.maxFixesPerRun (%d); --force lifts this", limits.MaxFixesPerRun)
		return engine.Later{Reason: reason, Until: cmp.Or(nextRun, now.Add(limits.Interval.Duration))}, nil
	}
	return nil, nil
}
