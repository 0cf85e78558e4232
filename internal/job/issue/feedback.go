package issue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/engine"
	"mechanic/internal/ops/github"
	"mechanic/internal/tree/gitcopy"
)

// reading is all that the feedback step goes by.
type reading struct {
	feedback
	history
	// comments are the maintainers', on the issue and on the pull request.
	comments []github.Comment
	last     Outcome
	// tip is the branch's commit, base the base's, and fork the last that they share.
	tip, base, fork string
}

const pullEnded = "the pull request is no longer open"

// readFeedback finds what is asked of an open pull request and has had no answer, and plans a round for it.
func (w *work) readFeedback(ctx context.Context, r *engine.Run) (result engine.Result, err error) {
	hub, err := w.connect(ctx)
	if err != nil {
		return result, err
	}
	r.Say("fetching")
	now, err := w.read(ctx, hub)
	if github.IsGone(err) {
		return found("the server does not show it", facts{Heard: w.Command}), nil
	} else if err != nil {
		return result, err
	}
	f := facts{Tip: now.tip, Base: gitcopy.Base{Commit: now.fork, Branch: now.pull.Base}, Heard: max(w.Command, newestCommand(now.comments))}
	if owed := now.unsaid; len(now.last.unheard(owed.Events)) > 0 { // the run that pushed it was cut short
		f.Round, f.Gated, f.Heard = owed, now.unsaidAt, 0
		return found("only the reply to "+shortHash(now.unsaidAt)+" is left", f), nil
	}
	asked := w.requestIn(now)
	if err := w.planRound(ctx, hub, now, asked, &f); err != nil {
		return result, err
	}
	// GitHub may be behind on a conflict, so one is used up only by a round.
	f.Seen = slices.DeleteFunc(now.events(), func(name string) bool {
		return strings.HasPrefix(name, conflictEvent) && !slices.Contains(now.answered, name)
	})
	if len(f.Round.Events) == 0 {
		return found(cmp.Or(f.Round.Idle, "nothing new"), f), nil
	}
	f.Round.Number = now.rounds + 1
	if most := w.Config.Issues.MaxRounds; now.rounds >= most && !w.t.Mode.Force {
		f.Round.Refusal = fmt.Sprintf("issues.maxRounds is %d, and the pull request has had that many; `mechanic issue %d --force` gives it another", most, w.Number)
		// That is said once, and then only in answer to a command.
		if len(asked.commands) == 0 && (now.rounds > most || most == 0) {
			f.Round, f.Seen = round{Idle: f.Round.Refusal}, append(f.Seen, f.Round.Events...)
			return found(f.Round.Idle, f), nil
		}
	}
	result = found(fmt.Sprintf("round %d, for %s", f.Round.Number, describeEvents(f.Round.Events)), f)
	result.Detail, result.Files = f.Round.Request, pathsOf(f.Plan.Files)
	return result, nil
}

func (w *work) read(ctx context.Context, hub *hub) (now reading, err error) {
	tree := w.Gates.Tree
	if now.feedback, err = hub.feedbackOn(ctx, w.Pull.Number); err != nil {
		return now, err
	} else if now.pull.State != github.Open {
		return now, decline(pullEnded)
	}
	if now.comments, err = hub.maintainersComments(ctx, w.Number, w.Pull.Number); err != nil {
		return now, err
	}
	for branch, commit := range map[string]*string{now.pull.Base: &now.base, w.branch(): &now.tip} {
		if *commit, err = tree.RemoteBranch(ctx, branch); err != nil {
			return now, err
		} else if *commit == "" {
			return now, decline("origin has no branch %s", branch)
		}
	}
	if now.fork, err = tree.MergeBase(ctx, now.base, now.tip); err != nil {
		return now, err
	}
	commits, err := tree.Log(ctx, now.base, now.tip)
	if err != nil {
		return now, err
	}
	if now.history, err = hub.historyOf(ctx, now.pull, commits); err != nil {
		return now, err
	}
	outcomes, err := w.Ledger.Outcomes(ctx, w.Repo)
	now.last = outcomes[w.Number]
	return now, err
}

// planRound fills in the round's events, and what the model needs for them.
func (w *work) planRound(ctx context.Context, hub *hub, now reading, asked request, f *facts) (err error) {
	r := &f.Round
	r.Events, r.By = asked.events(), asked.authors()
	if name := event(conflictEvent, shortHash(now.tip)); now.fork != now.base && w.isPending(now, name, asked.again) {
		if err := w.planMerge(ctx, now, r); err != nil {
			return err
		} else if r.Merge != nil || r.Obstacle != "" {
			r.Events = append(r.Events, name)
		}
	}
	var failures []failure
	if name := event(checksEvent, shortHash(now.tip)); now.pull.Commit == now.tip && len(now.failed) > 0 && w.isPending(now, name, asked.again) {
		if failures, r.Idle, err = w.diagnose(ctx, hub, now, asked.again); err != nil {
			return err
		}
	}
	if len(r.Events)+len(failures) == 0 {
		return nil
	}
	code, err := w.openCode(ctx, now)
	if err != nil {
		return err
	}
	defer code.release()
	if len(failures) > 0 {
		if failures = code.explained(failures); len(failures) == 0 {
			r.Idle = "its failed checks name no cause in the project's files"
		} else {
			r.Events = append(r.Events, event(checksEvent, shortHash(now.tip)))
		}
	}
	r.Request, f.Remarks = w.requestForPrompt(asked, failures), w.remarksIn(asked.background)
	if r.Request != "" {
		f.Plan.Files = code.filesFor(asked, failures)
		r.Partial = code.leavesOut(asked, r.Request, f.Plan.Files)
	} else if r.Merge == nil {
		r.Refusal = cmp.Or(r.Obstacle, "nothing says what to change; put that after `"+command+"`")
	}
	return nil
}

// isPending reports whether an event has yet to be acted on. What failed here without
// a reply is only in the ledger, and a person at this machine may try it again.
func (w *work) isPending(now reading, name string, again bool) bool {
	return again || !slices.Contains(now.answered, name) && (!unasked(w.t) || len(now.last.unheard(w.marked([]string{name}))) > 0)
}
