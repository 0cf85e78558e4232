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
	c := Claim{Issue: w.Number, PerDay: -1}
	if !w.t.Done(stepContext) {
		if !w.t.Mode.Force {
			c.PerDay = w.Config.Issues.MaxPerDay
		}
		if unasked(w.t) {
			c.Unless = &Outcome{Version: w.Version, Command: w.Command}
		}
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
		go w.renewClaim(ctx)
		return nil
	case !refused:
		return engine.Later{Reason: err.Error(), Until: time.Now().Add(time.Minute)}
	case refusal.Until.IsZero():
		return decline("%s", refusal.Reason)
	case refusal.Limit && w.Command != 0 && unasked(w.t):
		// Declining in a step answers the commenter now, instead of a day later.
		return w.readStep(stepContext, func(context.Context, *engine.Run) (engine.Result, error) {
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
func (w *work) renewClaim(ctx context.Context) {
	for ticks := time.Tick(claimLife / 6); ; {
		select {
		case <-ticks:
			_ = w.Ledger.Take(ctx, w.Repo, Claim{Issue: w.Number, PerDay: -1}) // a lost claim stops the task at its next move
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

	note, report := "", Report{Issue: w.Number, Spent: !w.dry() && (len(t.Attempts) > 0 || w.Gated != "")}
	// A task that opened its pull request may still fail, if the issue is locked against its comment.
	opened := t.State.Succeeded() || w.Gated != "" && w.Pull.State == github.Open
	if putOff := !t.RetryAt.IsZero(); !putOff {
		const longest = 200
		report.Outcome = &Outcome{w.Version, w.Command, w.Pull.Number, clip.Chars(t.Reason, longest)}
		if w.Command != 0 && !opened && !w.dry() {
			note = w.answerCommand(ctx)
		}
	}
	if opened {
		err = j.follow(followed{Task: t.ID, Repo: w.Repo, Pull: w.Pull.Number, State: github.Open, Due: true})
	}
	if err = errors.Join(err, j.Ledger.Release(ctx, w.Repo, report)); err != nil {
		return "the outcome could not be remembered: " + err.Error()
	}
	return note
}
