package issue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"mechanic/internal/engine"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

// The steps, in order.
const (
	stepContext  = "context"
	stepScope    = "scope"
	stepPrepare  = "prepare"
	stepAnalysis = "analysis"
	stepTest     = "test"
	stepFix      = "fix"
	stepValidate = "validation"
	stepPush     = "push"
	stepPull     = "pull request"
	stepComment  = "comment"
)

// A revision has these in place of most of those.
const (
	stepFeedback = "feedback"
	stepMerge    = "merge"
	stepRevision = "revision"
	stepReply    = "reply"
)

// facts are what the steps have found. Each step stores the fields that it sets,
// and a later step's replace an earlier one's.
type facts struct {
	// Dry keeps a task that began as a dry run dry, since nobody approved its edits.
	Dry   bool         `json:"dry,omitempty"`
	Issue github.Issue `json:"issue,omitzero"`
	Head  github.Head  `json:"head,omitzero"`
	// Remarks are what people with write permission have said of the issue.
	Remarks string `json:"remarks,omitempty"`
	// Heard is the newest command whose words the task has taken in.
	Heard int64 `json:"heard,omitempty"`

	Base gitcopy.Base `json:"base,omitzero"`
	ranking
	Plan plan `json:"plan,omitzero"`
	// Baseline is how the gates went on the base.
	Baseline []task.Check `json:"baseline,omitempty"`

	// Tip is the last known commit of origin's branch, and Gated the last to pass the gates. A pull request needs them equal.
	Tip   string `json:"tip,omitempty"`
	Gated string `json:"gated,omitempty"`
	// Adopted is set if Tip is not this task's own work, and Regated is how the gates went on it.
	Adopted adoption     `json:"adopted,omitzero"`
	Regated []task.Check `json:"regated,omitempty"`

	Pull github.Pull `json:"pull,omitzero"`
	// Announced means that Pull had its comment before this task began.
	Announced bool `json:"announced,omitempty"`
	// Revising means that Pull was open when this task began, and Round is what there is to do about it.
	Revising bool  `json:"revising,omitempty"`
	Round    round `json:"round,omitzero"`
	// Seen is every event that was on Pull then, whether or not it is one of Round's.
	Seen []string `json:"seen,omitempty"`
}

// work is a task with its stored data decoded, for one move.
type work struct {
	*Job
	assignment
	facts
	t task.Task
}

func (j *Job) workOf(t task.Task) (*work, error) {
	fields := map[string]json.RawMessage{}
	for _, step := range t.Steps {
		if len(step.Data) > 0 {
			if err := json.Unmarshal(step.Data, &fields); err != nil {
				return nil, err
			}
		}
	}
	o, badAssignment := task.Decode[assignment](t.Data)
	f, badFacts := task.Decode[facts](task.Encode(fields))
	return &work{j, o, f, t}, errors.Join(badAssignment, badFacts)
}

func (w *work) dry() bool      { return w.Dry || w.t.Mode.DryRun || w.Config.Issues.DryRun }
func (w *work) branch() string { return w.Head.Branch }

// unasked reports whether no person at this machine started the task.
func unasked(t task.Task) bool { return t.Start == task.Unattended && t.Mode.Yes }

// Next chooses a task's step.
func (j *Job) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	w, err := j.workOf(t)
	if err != nil {
		return nil, err
	}
	return engine.Claimed{Claim: w.claim, Then: w.nextStep(ctx)}, nil
}

func (w *work) nextStep(ctx context.Context) engine.Step {
	switch {
	case !w.t.Done(stepContext):
		return w.readStep(stepContext, w.readIssue)
	case w.Revising && !w.t.Done(stepFeedback):
		return w.readStep(stepFeedback, w.readFeedback)
	case w.Round.Number != 0:
		return w.revise(ctx)
	case w.Pull.Number != 0:
		return w.announce()
	case !w.t.Done(stepScope):
		return w.readStep(stepScope, w.scope)
	case w.Tip != w.Gated:
		return w.adopt()
	case w.Tip != "":
		return w.propose()
	case !w.t.Done(stepPrepare):
		return w.readStep(stepPrepare, w.prepare)
	case !w.t.Done(stepAnalysis):
		return w.readStep(stepAnalysis, w.analyse)
	case w.wantsTest() && !w.t.Done(stepTest):
		return w.writeTest(ctx)
	case !w.t.Done(stepFix):
		return w.writeFix(ctx)
	case !w.t.Done(stepValidate):
		return w.readStep(stepValidate, w.validate)
	}
	return w.writeStep(stepPush, "push "+w.branch()+" and open a pull request", engine.Nobody, "", w.push)
}

type action func(context.Context, *engine.Run) (engine.Result, error)

// readStep is a step that changes nothing outside mechanic.
func (w *work) readStep(name string, run action) engine.Action {
	return engine.Action{Name: name, Approval: engine.Nobody, Harmless: true, Run: run}
}

// writeStep is a step that writes to GitHub, which is where a dry run ends.
func (w *work) writeStep(name, will string, approval engine.Who, detail string, run action) engine.Step {
	if w.dry() {
		return engine.End{State: task.Proposed, Reason: "a dry run: it would " + will}
	}
	return engine.Action{Name: name, Note: will, Detail: detail, Approval: approval, Run: run}
}

// RetryAt postpones a task for a fault that is not the issue's and will pass.
// A failure would be remembered, and the issue never taken up again.
func (j *Job) RetryAt(t task.Task, err error) time.Time {
	j.forgetRejectedToken(err)
	if failure, ok := errors.AsType[*github.Error](err); ok && !failure.Retry.IsZero() {
		return failure.Retry
	}
	if unasked(t) && (errors.Is(err, llm.ErrUnavailable) || errors.Is(err, github.ErrNoToken) || isBadToken(err)) {
		return time.Now().Add(retryDelay)
	}
	return time.Time{}
}

func decline(format string, args ...any) engine.End {
	return engine.End{State: task.Skipped, Reason: fmt.Sprintf(format, args...)}
}

func found(note string, f facts) engine.Result {
	return engine.Result{Note: note, Data: task.Encode(f)}
}

func shortHash(commit string) string { return fmt.Sprintf("%.7s", commit) }
