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

// restartTrend follows a process's restart count, which PM2 gives with no times.
type restartTrend struct {
	Total   int       `json:"total"`
	Crashed bool      `json:"crashed,omitempty"`
	At      time.Time `json:"at"`
	// Run counts the restarts that came close together, starting after Since.
	Run   int       `json:"run,omitempty"`
	Since time.Time `json:"since,omitzero"`
}

func checkPM2(ctx context.Context, c *checkRun) result {
	if c.asked {
		c.PM2.Forget()
	}
	processes, err := c.PM2.List(ctx, c.Masker.LearnVariable)
	switch {
	case !c.listed() && errors.Is(err, pm2.ErrNotInstalled):
		return off(`pm2 is not on PATH: install it, and set "apps" for "pm2" in "probes"`)
	case !c.listed() && err == nil && len(processes) == 0:
		return off(`PM2 has no apps: start one, or set "apps" for "pm2" in "probes"`)
	case errors.Is(err, pm2.ErrNotRunning):
		c.trend.Restarts = nil
		return down("not running", "%v; pm2 resurrect brings back the saved apps", err)
	case err != nil:
		return down("unreadable", "%v", err)
	}
	if len(c.Apps) > 0 {
		processes = slices.DeleteFunc(processes, func(p pm2.Process) bool { return !slices.Contains(c.Apps, p.Name) })
	}
	return c.appsResult(ctx, processes)
}

func (c *checkRun) appsResult(ctx context.Context, processes []pm2.Process) result {
	var problems []string
	before := c.trend.Restarts
	c.trend.Restarts = map[int]restartTrend{}
	for _, p := range processes {
		c.trend.Restarts[p.ID] = before[p.ID].next(p, c.now)
		problem := problemOf(p, c.trend.Restarts[p.ID], c.now)
		if firstSight := c.now.Sub(before[p.ID].At) > loopGap; problem == "" && firstSight && c.crashesAgain(ctx, p) {
			problem = fmt.Sprintf("restarting in a loop (%d times so far)", p.Restarts+1)
		}
		if problem != "" {
			problems = append(problems, p.Name+" is "+problem)
		}
	}
	well, wanted := len(processes)-len(problems), len(processes)
	for _, app := range c.Apps {
		if !slices.ContainsFunc(processes, func(p pm2.Process) bool { return p.Name == app }) {
			problems, wanted = append(problems, app+" is not in PM2"), wanted+1
		}
	}
	short, detail := fmt.Sprintf("%d/%d", well, wanted), strings.Join(slices.Compact(problems), "; ")+"; want all online"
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

// crashesAgain briefly watches an app that has just restarted after several crashes.
// With no earlier count to compare, nothing else tells a crash loop from a fixed app.
func (c *checkRun) crashesAgain(ctx context.Context, p pm2.Process) bool {
	const trial = 3 * time.Second
	for p.Crashed && p.Restarts >= crashesInLoop && time.Since(p.Started).Abs() < trial {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(trial / 10):
		}
		processes, _ := c.PM2.List(ctx, c.Masker.LearnVariable) // on an error, keep the first answer
		if slices.ContainsFunc(processes, func(q pm2.Process) bool { return q.ID == p.ID && (q.Restarts > p.Restarts || q.Status != pm2.Online) }) {
			return true
		}
	}
	return false
}

func (n restartTrend) next(p pm2.Process, now time.Time) restartTrend {
	next := restartTrend{Total: p.Restarts, Crashed: p.Crashed, At: now, Since: now}
	rise, gap := p.Restarts-n.Total, now.Sub(n.At)
	switch {
	case n.At.IsZero(), rise < 0, p.Status == pm2.Stopped, p.Status == pm2.Errored:
	case gap > loopGap: // after a long gap, count only the share of restarts that falls within loopGap
		next.Run, next.Since = int(float64(rise)*float64(loopGap)/float64(gap)), now.Add(-loopGap)
	case n.Run == 0, n.Crashed != p.Crashed:
		next.Run, next.Since = rise, n.At
	default:
		next.Run, next.Since = n.Run+rise, n.Since
	}
	// A loop is over once the app has lasted twice as long as its runs did. Before
	// there is a loop, a restart is remembered for longer, or a slow one would never add up.
	stableAfter := loopGap
	if next.loops(p) {
		stableAfter = min(max(2*p.Started.Sub(next.Since)/time.Duration(next.Run), time.Minute), loopGap)
	}
	if now.Sub(p.Started) > stableAfter {
		next.Run = 0
	}
	return next
}

func (n restartTrend) loops(p pm2.Process) bool {
	return p.Crashed && n.Run >= crashesInLoop || !p.Cycles && n.Run >= restartsInLoop
}

func problemOf(p pm2.Process, n restartTrend, now time.Time) string {
	switch {
	case p.Resting:
		return ""
	case n.loops(p):
		return fmt.Sprintf("restarting in a loop (%d times in %s)", n.Run, roughAge(now.Sub(n.Since)))
	case p.Status != pm2.Online:
		return p.Status
	}
	return ""
}
