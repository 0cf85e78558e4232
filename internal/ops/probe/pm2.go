package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mechanic/internal/ops/pm2"
)

const (
	// A loop is this many restarts, each within loopGap of the one before. A person
	// restarts an app cleanly, so it takes more of those.
	crashesInLoop, restartsInLoop = 3, 10
	loopGap                       = 10 * time.Minute
)

// restartNotes follows a process's restart count, which PM2 gives with no times.
type restartNotes struct {
	Total   int       `json:"total"`
	Crashed bool      `json:"crashed,omitempty"`
	At      time.Time `json:"at"`
	// Run restarts have come close together, starting after Since.
	Run   int       `json:"run,omitempty"`
	Since time.Time `json:"since,omitzero"`
}

func checkPM2(ctx context.Context, v *visit) result {
	if v.asked {
		v.PM2.Forget()
	}
	processes, err := v.PM2.List(ctx, v.Masker.LearnVariable)
	switch {
	case !v.listed() && errors.Is(err, pm2.ErrNotInstalled):
		return off(`pm2 is not on PATH: install it, and set "apps" for "pm2" in "probes"`)
	case !v.listed() && err == nil && len(processes) == 0:
		return off(`PM2 has no apps: start one, or set "apps" for "pm2" in "probes"`)
	case errors.Is(err, pm2.ErrNotRunning):
		v.notes.Restarts = nil
		return down("not running", "%v; pm2 resurrect brings back the saved apps", err)
	case err != nil:
		return down("unreadable", "%v", err)
	}
	if len(v.Apps) > 0 {
		processes = slices.DeleteFunc(processes, func(p pm2.Process) bool { return !slices.Contains(v.Apps, p.Name) })
	}
	return v.judgeApps(ctx, processes)
}

func (v *visit) judgeApps(ctx context.Context, processes []pm2.Process) result {
	var troubles []string
	before := v.notes.Restarts
	v.notes.Restarts = map[int]restartNotes{}
	for _, p := range processes {
		v.notes.Restarts[p.ID] = before[p.ID].next(p, v.now)
		trouble := troubleOf(p, v.notes.Restarts[p.ID], v.now)
		if firstSight := v.now.Sub(before[p.ID].At) > loopGap; trouble == "" && firstSight && v.crashesAgain(ctx, p) {
			trouble = fmt.Sprintf("restarting in a loop (%d times so far)", p.Restarts+1)
		}
		if trouble != "" {
			troubles = append(troubles, p.Name+" is "+trouble)
		}
	}
	well, wanted := len(processes)-len(troubles), len(processes)
	for _, app := range v.Apps {
		if !slices.ContainsFunc(processes, func(p pm2.Process) bool { return p.Name == app }) {
			troubles, wanted = append(troubles, app+" is not in PM2"), wanted+1
		}
	}
	short, detail := fmt.Sprintf("%d/%d", well, wanted), strings.Join(slices.Compact(troubles), "; ")+"; want all online"
	switch {
	case wanted == 0:
		return down("no apps", "PM2 has no apps; pm2 resurrect brings back the saved ones")
	case well == 0:
		return down(short, "%s", detail)
	case well < wanted:
		return degraded(short, "%s", detail)
	}
	return ok(short, "%d of %d online or between scheduled runs", well, wanted)
}

// crashesAgain stays for a moment with an app that has just come back from one of
// many crashes. With no trend to go by, only that tells a loop from a repair.
func (v *visit) crashesAgain(ctx context.Context, p pm2.Process) bool {
	const trial = 3 * time.Second
	for p.Crashed && p.Restarts >= crashesInLoop && time.Since(p.Started).Abs() < trial {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(trial / 10):
		}
		processes, _ := v.PM2.List(ctx, v.Masker.LearnVariable) // with no answer, the first stands
		if slices.ContainsFunc(processes, func(q pm2.Process) bool { return q.ID == p.ID && (q.Restarts > p.Restarts || q.Status != pm2.Online) }) {
			return true
		}
	}
	return false
}

func (n restartNotes) next(p pm2.Process, now time.Time) restartNotes {
	next := restartNotes{Total: p.Restarts, Crashed: p.Crashed, At: now, Since: now}
	rise, gap := p.Restarts-n.Total, now.Sub(n.At)
	switch {
	case n.At.IsZero(), rise < 0, p.Status == pm2.Stopped, p.Status == pm2.Errored:
	case gap > loopGap: // only its share of a long absence counts
		next.Run, next.Since = int(float64(rise)*float64(loopGap)/float64(gap)), now.Add(-loopGap)
	case n.Run == 0, n.Crashed != p.Crashed:
		next.Run, next.Since = rise, n.At
	default:
		next.Run, next.Since = n.Run+rise, n.Since
	}
	// A loop is over once the app has lasted twice as long as its runs did. Before
	// there is a loop, a restart is remembered for longer, or a slow one would never add up.
	patience := loopGap
	if next.loops(p) {
		patience = min(max(2*p.Started.Sub(next.Since)/time.Duration(next.Run), time.Minute), loopGap)
	}
	if now.Sub(p.Started) > patience {
		next.Run = 0
	}
	return next
}

func (n restartNotes) loops(p pm2.Process) bool {
	return p.Crashed && n.Run >= crashesInLoop || !p.Cycles && n.Run >= restartsInLoop
}

func troubleOf(p pm2.Process, n restartNotes, now time.Time) string {
	switch {
	case p.Resting:
		return ""
	case n.loops(p):
		return fmt.Sprintf("restarting in a loop (%d times in %s)", n.Run, rough(now.Sub(n.Since)))
	case p.Status != pm2.Online:
		return p.Status
	}
	return ""
}
