package issue

import (
	"context"
	"errors"
	"time"

	"mechanic/internal/engine"
	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
)

// claim takes or renews the task's claim. If that is refused, it returns the step to take instead.
func (w *work) claim(ctx context.Context) engine.Step {
	// Work on an issue that has had a pull request counts only once it is known to start afresh.
	c := Claim{Issue: w.Number, PerDay: -1, Exempt: w.Revising || !w.t.Done(stepContext) && w.Followed != 0}
	if !c.Exempt && !w.t.Mode.Force && !w.t.Done(stepScope) && w.Pull.Number == 0 {
		c.PerDay = w.Config.Issues.MaxPerDay
	}
	if !w.t.Done(stepContext) && unasked(w.t) {
		c.Unless = &Outcome{Version: w.Version, Command: w.Command, Events: w.Events}
	}
	if w.dry() { // it takes no claim, but is not repeated unattended
		if c.Unless != nil && w.alreadyDone(ctx, *c.Unless) {
			return decline(dealtWith)
		}
		return nil
	}
	err := w.Ledger.Take(ctx, w.Repo, c)
	refusal, refused := errors.AsType[*Refusal](err)
	switch {
	case err == nil:
		go w.renewClaim(ctx, Claim{Issue: c.Issue, PerDay: -1, Exempt: c.Exempt})
		return nil
	case !refused:
		return engine.Later{Reason: err.Error(), Until: time.Now().Add(time.Minute)}
	case refusal.Until.IsZero():
		return decline("%s", refusal.Reason)
	case refusal.Limit && w.Command != 0 && unasked(w.t):
		// Declining in a step answers the commenter now, instead of a day later.
		return w.readStep("limit", func(context.Context, *engine.Run) (engine.Result, error) {
			return engine.Result{}, decline("%s; ask again tomorrow", refusal.Reason)
		})
	case refusal.Limit && !unasked(w.t):
		return decline("%s; `mechanic issue %d --force` lifts it", refusal.Reason, w.Number)
	}
	return engine.Later{Reason: refusal.Reason, Until: refusal.Until}
}

func (w *work) alreadyDone(ctx context.Context, planned Outcome) bool {
	outcomes, err := w.Ledger.Outcomes(ctx, w.Repo)
	return err == nil && outcomes[w.Number].covers(planned)
}

// renewClaim keeps a claim through a long step, until ctx ends.
func (w *work) renewClaim(ctx context.Context, c Claim) {
	for ticks := time.Tick(claimLife / 6); ; {
		select {
		case <-ticks:
			_ = w.Ledger.Take(ctx, w.Repo, c) // a lost claim stops the task at its next move
		case <-ctx.Done():
			return
		}
	}
}

// Ending answers a command that was declined, gives up the claim and remembers the outcome.
func (j *Job) Ending(ctx context.Context, t task.Task) string {
	w, err := j.workOf(t)
	if err != nil {
		return err.Error()
	}
	if len(t.Steps) == 0 || t.Mode.DryRun {
		return ""
	}
	// The task ends regardless, so cancelling must not leave its claim held.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Minute)
	defer cancel()

	end := w.endFix
	if w.t.Done(stepFeedback) {
		end = w.endRevision
	}
	report, note, err := end(ctx)
	if putOff := !t.RetryAt.IsZero(); putOff {
		report.Outcome = nil
	}
	if err = errors.Join(err, j.Ledger.Release(ctx, w.Repo, report)); err != nil {
		return "the outcome could not be remembered: " + err.Error()
	}
	return note
}

// endFix settles a task that did not get as far as revising a pull request. The note is for its timeline.
func (w *work) endFix(ctx context.Context) (report Report, note string, err error) {
	report = Report{Issue: w.Number, Spent: !w.dry() && (len(w.t.Attempts) > 0 || w.Gated != ""), Outcome: w.outcome()}
	// A task that opened its pull request may still fail, if the issue is locked against its comment.
	if w.t.State.Succeeded() || w.Gated != "" && w.Pull.State == github.Open {
		report.Outcome.Command = max(w.Command, w.Heard)
		return report, "", w.followPull()
	}
	if w.Command != 0 && w.t.RetryAt.IsZero() && !w.dry() {
		note = w.answerCommand(ctx)
	}
	return report, note, nil
}

func (w *work) outcome() *Outcome {
	const longest = 200
	return &Outcome{Version: w.Version, Command: w.Command, Pull: w.Pull.Number, Reason: clip.Chars(w.t.Reason, longest)}
}

func (w *work) followPull() error {
	return w.follow(followed{Task: w.t.ID, Repo: w.Repo, Pull: w.Pull.Number, State: github.Open, Due: true})
}
