package issue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/task"
)

// replyStep tells the pull request what was pushed.
func (w *work) replyStep() engine.Step {
	approval := engine.Nobody
	if !w.t.Done(stepPush) { // the commit is an earlier run's, so nobody has been asked anything
		approval = engine.Usual
	}
	on := fmt.Sprintf("on pull request #%d", w.Pull.Number)
	return w.writeStep(stepReply, "reply "+on, approval, "", func(ctx context.Context, _ *engine.Run) (engine.Result, error) {
		return engine.Result{Note: on}, w.sayOnce(ctx, w.Pull.Number, w.Round.subject(), w.replyBody())
	})
}

// addressed mentions the maintainers who asked, since a command may have been given on the issue.
func (w *work) addressed(text string) string {
	if len(w.Round.By) == 0 {
		return text
	}
	return "@" + strings.Join(w.Round.By, " @") + ": " + text
}

func (w *work) replyBody() string {
	var out strings.Builder
	fmt.Fprintf(&out, "mechanic has pushed %s, after %s.\n\n", shortHash(w.Gated), describeEvents(w.Round.Events))
	merge, change := w.kept(stepMerge), w.keptChange(stepRevision)
	switch {
	case merge != nil:
		fmt.Fprintf(&out, "- It merged %s in, and resolved the conflicts in %s.\n", w.prose(w.Base.Branch), w.filesOf(merge))
	case w.Round.Merge != nil:
		fmt.Fprintf(&out, "- The conflict with %s is still there: no resolution passed its checks.\n", w.prose(w.Base.Branch))
	case w.Round.Obstacle != "":
		fmt.Fprintf(&out, "- It did not merge: %s.\n", w.prose(w.Round.Obstacle))
	}
	switch {
	case change != nil:
		fmt.Fprintf(&out, "- It changed %s.\n", w.filesOf(change))
	case w.kept(stepRevision) != nil:
		out.WriteString("- The model finds nothing else to change.\n")
	case w.Round.Request != "":
		out.WriteString("- The rest is not done: no change for it passed its checks.\n")
	}
	if w.Round.Partial {
		out.WriteString("- The request was too long to show the model all of it. Ask again for what is left.\n")
	}
	if last := cmp.Or(change, merge); last != nil {
		w.writeGates(&out, w.Gated, gatesIn(last.Checks))
	}
	fmt.Fprintf(&out, "\nThis was round %d. A model wrote it; review it as you would a stranger's.\n", w.Round.Number)
	return w.addressed(out.String())
}

func (w *work) filesOf(a *task.Attempt) string {
	return w.prose(strings.Join(task.Paths(a.Changes), ", "))
}

// endRevision settles a task that has read a pull request's feedback. The note is for its timeline.
func (w *work) endRevision(ctx context.Context) (report Report, note string, err error) {
	r := w.Round
	if w.t.State == task.Stale && w.t.Step(stepPush) != nil { // it was overtaken, and its events are still to be acted on
		return Report{Issue: w.Number}, "", nil
	}
	report = Report{Issue: w.Number, Outcome: w.outcome()}
	report.Outcome.Command, report.Outcome.Events = w.Heard, w.marked(slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.Seen, r.Events)))))
	if w.t.Done(stepComment) { // it finished the work of a run that was cut short
		err = w.followPull()
	}
	// A person who ran it here has seen it fail, and need not tell the pull request unless a command is waiting there.
	owed := r.Number != 0 && w.Gated == "" && (unasked(w.t) || hasEvent(r.Events, commentEvent))
	if owed && w.t.RetryAt.IsZero() && !w.dry() {
		body := fmt.Sprintf("mechanic has pushed nothing after %s: %s", describeEvents(r.Events), w.prose(w.publicReason()))
		// The subject is its own, since a person may retry the task, and that may yet have a commit to tell of.
		note = w.send(ctx, answer{Repo: w.Repo, Issue: w.Pull.Number, Subject: r.subject() + " unchanged", Body: w.addressed(body)})
	}
	return report, note, err
}
