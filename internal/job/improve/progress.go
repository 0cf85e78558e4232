package improve

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/task"
)

// pace works out the time left from the time taken.
type pace struct {
	total   int
	started time.Time
}

func newPace(total int) pace { return pace{total, time.Now()} }

func (p pace) at(done int, funnel []task.Count) task.Progress {
	return p.within(task.Progress{Done: done, Total: p.total, Funnel: funnel}, 0, 0)
}

// within allows for a batch of which a share is done.
func (p pace) within(progress task.Progress, batch int, share float64) task.Progress {
	if done := float64(progress.Done) + share*float64(batch); done > 0 {
		progress.Left = time.Duration(float64(time.Since(p.started)) * (float64(p.total) - done) / done).Round(time.Second)
	}
	return progress
}

func (r *run) funnel(children []task.Task) []task.Count {
	return r.funnelOf(r.gated.Verdicts, children)
}

// funnelOf counts what has got through each stage. What a gate could not judge has not got through it.
func (r *run) funnelOf(verdicts []verdict, children []task.Task) []task.Count {
	funnel := []task.Count{{Name: "scanned", N: r.scanned.Asked}, {Name: "suggested", N: len(r.scanned.Suggestions)}}
	verdicts = slices.Clone(verdicts)
	for gate, name := range gateNames {
		verdicts = slices.DeleteFunc(verdicts, func(v verdict) bool {
			status := v.Checks[gate].Status
			spared := status == task.NotRun && v.Checks[equivalenceGate].Status == task.Fail // the tests, which it did not need
			return status != task.Pass && status != task.Skip && !spared && !equiv.ChangesCrash(v.Checks[gate])
		})
		if slices.ContainsFunc(verdicts, func(v verdict) bool { return v.Checks[gate].Status == task.Skip }) {
			name += " (skipped)"
		}
		funnel = append(funnel, task.Count{Name: name, N: len(verdicts)})
	}
	reviewed := 0
	for _, c := range children {
		if a := c.Last(); a != nil && (a.Outcome == task.Kept || approvedByReviewers(*a)) {
			reviewed++
		}
	}
	return append(funnel, task.Count{Name: "reviewed", N: reviewed}, task.Count{Name: "committed", N: len(inState(children, task.Applied))})
}

func funnelTable(funnel []task.Count) string {
	var text strings.Builder
	text.WriteString("| Stage | Through |\n|---|--:|\n")
	for _, c := range funnel {
		fmt.Fprintf(&text, "| %s | %d |\n", c.Name, c.N)
	}
	return text.String()
}

func inState(tasks []task.Task, states ...task.State) []task.Task {
	return slices.DeleteFunc(slices.Clone(tasks), func(t task.Task) bool { return !slices.Contains(states, t.State) })
}
