package repair

import (
	"cmp"
	"fmt"
	"time"

	"mechanic/internal/engine"
	"mechanic/internal/task"
)

// limits are the cooldowns and the cap on fixes that hold an unattended repair back. The zero value allows everything.
type limits struct {
	cooldowns map[string]time.Time // until when, by file
	full      *engine.Later        // set if the run has made all its fixes
}

// limits reads them from the history, so that they survive a restart.
func (p Project) limits(t task.Task) (limits, error) {
	if !t.Mode.Yes || t.Mode.Force || t.Mode.DryRun {
		return limits{}, nil
	}
	set, now := p.Config.Repair, time.Now()
	const longestRun = 24 * time.Hour
	since := now.Add(-max(set.FileCooldown.Duration, set.Interval.Duration, longestRun))
	var recent []task.Task
	for _, kind := range task.InCheckout {
		if !kind.Traits().Repair {
			continue
		}
		tasks, err := p.Store.Since(kind, since)
		if err != nil {
			return limits{}, err
		}
		recent = append(recent, tasks...)
	}
	l, fixes := limits{cooldowns: map[string]time.Time{}}, 0
	var nextRun time.Time
	for _, other := range recent {
		if other.ID == t.ID || !other.Tried() || other.Mode.DryRun {
			continue
		}
		at := other.Last().At
		// A rule's fix that a tool has passed starts no cooldown, or a file would get one lint fix in six hours.
		proven := other.Kind.Traits().Slow && other.State == task.Applied && other.Last().By == task.Rule
		for _, path := range attempted(other) {
			if until := at.Add(set.FileCooldown.Duration); !proven && until.After(l.cooldowns[path]) {
				l.cooldowns[path] = until
			}
		}
		// The automatic cycle never ends, so its fixes are counted over the last interval.
		ends := at.Add(set.Interval.Duration)
		if other.Mode.Yes && other.Mode.Run == t.Mode.Run && (t.Mode.Run != task.Cycle || ends.After(now)) {
			fixes, nextRun = fixes+1, cmp.Or(nextRun, ends)
		}
	}
	if fixes >= set.MaxFixesPerRun {
		reason := fmt.Sprintf("this run has reached repair.maxFixesPerRun (%d); --force lifts this", set.MaxFixesPerRun)
		l.full = &engine.Later{Reason: reason, Until: cmp.Or(nextRun, now.Add(set.Interval.Duration))}
	}
	return l, nil
}

// attempted lists a task's own file, and any other that one of its diffs changed.
func attempted(t task.Task) []string {
	paths := []string{t.File}
	for _, a := range t.Attempts {
		for _, c := range a.Changes {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

func (l limits) inCooldown(path string) bool { return l.cooldowns[path].After(time.Now()) }

// later returns the step that puts a task off, or nil if it may go ahead.
func (l limits) later(t task.Task) engine.Step {
	switch until := l.cooldowns[t.File]; {
	case t.Tried():
	case l.inCooldown(t.File):
		reason := fmt.Sprintf("cooldown: %s rests until %s after its last attempt; --force lifts this", t.File, until.Local().Format("Mon 15:04"))
		return engine.Later{Reason: reason, Until: until}
	case l.full != nil && t.Kind == task.Log: // Its other tasks may be restarts, which have no cap.
		return *l.full
	case l.full != nil:
		return engine.Capped{Later: *l.full}
	}
	return nil
}
