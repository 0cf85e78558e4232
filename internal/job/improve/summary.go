package improve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/engine"
	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
)

func (r *run) summarise(context.Context, *engine.Run) (engine.Result, error) {
	children, err := r.Store.Children(r.task.ID)
	if err != nil {
		return engine.Result{}, err
	}
	title := english.Plural(len(inState(children, task.Applied)), "improvement", "")
	r.Notify(title, r.Masker.Mask(r.summary(children)))
	return engine.Result{Note: title}, nil
}

// Ending tells of a run that failed before its summary, since at night nobody is watching.
// It also remembers a suggestion that was turned down.
func (j *Job) Ending(_ context.Context, t task.Task) string {
	if err := j.noteEnding(t); err != nil {
		return "the rejection lasts only as long as this task is in the history: " + err.Error()
	}
	if t.Key == runKey && t.State == task.Failed && !t.Mode.DryRun && !t.Done(stepSummary) {
		j.Notify("the improvement run failed", t.Reason)
	}
	return ""
}

func (r *run) summary(children []task.Task) string {
	const best = 10
	var text strings.Builder
	var stages []string
	for _, c := range r.funnel(children) {
		stages = append(stages, fmt.Sprintf("%s %d", c.Name, c.N))
	}
	for _, line := range []string{r.published.trouble(), r.scanned.Trouble, r.outcome(children), strings.Join(stages, " → ")} {
		if line != "" {
			text.WriteString(line + "\n")
		}
	}
	if applied := inState(children, task.Applied); len(applied) > 0 {
		text.WriteString("\nChanged\n")
		for _, c := range applied {
			fmt.Fprintf(&text, "• %s, %s\n", c.File, c.Message)
		}
	}
	undecided := inState(children, task.Quarantined, task.Waiting)
	slices.SortStableFunc(undecided, func(a, b task.Task) int { return task.BestFirst(&a, &b) })
	if len(undecided) > 0 {
		text.WriteString("\nFor you to decide, the best first. `mechanic show` takes a number, and `approve` and `reject` take several\n")
	}
	for _, c := range undecided[:min(len(undecided), best)] {
		fmt.Fprintf(&text, "• %d: %s, %s\n    %s\n", c.ID, c.File, c.Message, c.Reason)
		for line := range strings.Lines(c.Evidence()) {
			fmt.Fprintf(&text, "    %s\n", clip.Chars(strings.TrimSpace(line), 200))
		}
	}
	if more := len(undecided) - best; more > 0 {
		fmt.Fprintf(&text, "and %d more\n", more)
	}
	return text.String()
}

// outcome is a run in one line.
func (r *run) outcome(children []task.Task) string {
	parts := []string{r.scanned.String()}
	if len(r.scanned.Suggestions) > 0 {
		parts = append(parts, r.gated.String())
	}
	if len(children) > 0 {
		parts = append(parts, countByState(children))
	}
	decided := len(children)
	for _, v := range r.gated.Verdicts {
		if v.Outcome == rejected {
			decided++
		}
	}
	if left := len(r.scanned.Suggestions) - decided; left > 0 {
		parts = append(parts, english.Plural(left, "suggestion", "")+" kept for the next run")
	}
	if published := r.published.String(); published != "" {
		parts = append(parts, published)
	}
	return strings.Join(parts, "; ")
}

// countByState counts suggestions by how they stand.
func countByState(children []task.Task) string {
	var parts []string
	for _, state := range []task.State{task.Applied, task.Proposed, task.Waiting, task.Quarantined, task.Rejected, task.Reverted, task.Undone, task.Stale, task.Failed} {
		if n := len(inState(children, state)); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, state))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing to review")
}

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
	funnel := []task.Count{{Name: "scanned", N: r.scanned.Asked + r.scanned.Groups}, {Name: "suggested", N: len(r.scanned.Suggestions)}}
	verdicts = slices.Clone(verdicts)
	for gate, name := range gateNames {
		verdicts = slices.DeleteFunc(verdicts, func(v verdict) bool {
			status := v.Checks[gate].Status
			spared := status == task.NotRun && v.Checks[equivalenceGate].Status == task.Fail // the tests, which it did not need
			return status != task.Pass && status != task.Skip && !spared && !equiv.IsQualified(v.Checks[gate])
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
