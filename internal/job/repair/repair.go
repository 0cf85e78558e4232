// Package repair fixes syntax, type and lint errors, failing tests, and failures in logs. Its jobs share their
// limits, so that an unattended mechanic changes little at a time and does not keep editing one file.
package repair

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/config"
	"mechanic/internal/engine"
	"mechanic/internal/engine/guard"
	"mechanic/internal/shell"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/pathname"
	"mechanic/internal/text/secret"
	"mechanic/internal/tree"
)

// Project is what the jobs work with.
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
	if slices.Contains(p.Config.Repair.Auto, string(f.Kind)) {
		f.Start = task.Unattended
	}
	about := f.Files
	if p.Guard.IsContract(f.File) {
		about = nil // only its author may edit a contract
	}
	if err := p.Guard.Forbids(f.File, about); err != nil {
		f.Blocked = err.Error() + ": fix it by hand"
	}
	return f
}

// notNow returns the step that withdraws a task whose fingerprint has changed, or postpones one that the limits
// hold back. If it is nil, the repair may go ahead. file is the one to name as changed.
func (p Project) notNow(t task.Task, file, fingerprint string) (engine.Step, limits, error) {
	if fingerprint != t.Fingerprint {
		return engine.End{State: task.Stale, Reason: (&tree.StaleError{Path: file}).Error()}, limits{}, nil
	}
	l, err := p.limits(t)
	return l.later(t), l, err
}

// edit is the step that every repair takes, less its brief and its checks.
func (p Project) edit(t task.Task) engine.Edit {
	step := engine.Edit{
		Name: "repair", Last: true, MaxAttempts: p.Config.Repair.MaxAttempts,
		Rules: guard.Rules{Editable: t.Files, About: []string{t.File}, Conservative: true},
		Vet: func(files []diff.File) error {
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

func (p Project) verify(line string) check.Check {
	verify := check.Command("verify", shell.Command{Line: line, Timeout: p.Config.Repair.VerifyTimeout.Duration})
	verify.OnlyNew = true
	return verify
}

func (p Project) modified(path string) time.Time {
	info, err := os.Stat(pathname.Abs(p.Config.Root, path))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// masked masks both whole versions of a file, since a hunk alone may not show that a value is a secret.
func masked(m *secret.Masker, f diff.File) diff.File {
	return diff.File{Path: f.Path, Before: []byte(m.Mask(string(f.Before))), After: []byte(m.Mask(string(f.After)))}
}
