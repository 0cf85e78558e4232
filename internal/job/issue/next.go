package issue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"mechanic/internal/engine"
	"mechanic/internal/model/llm"
	"mechanic/internal/model/prompt"
	"mechanic/internal/ops/github"
	"mechanic/internal/task"
	"mechanic/internal/tree/gitcopy"
)

// The steps, in order.
const (
	stepContext  = "context"
	stepScope    = "scope"
	stepAnalysis = "analysis"
	stepPrepare  = "prepare"
	stepTest     = "test"
	stepFix      = "fix"
	stepValidate = "validation"
	stepPush     = "push"
	stepPull     = "pull request"
	stepComment  = "comment"
)

// facts are what the steps have found. Each step stores the fields that it sets,
// and a later step's replace an earlier one's.
type facts struct {
	// Dry holds a task that began as a dry run to that, since nobody approved its edits.
	Dry   bool         `json:"dry,omitempty"`
	Issue github.Issue `json:"issue,omitzero"`
	Head  github.Head  `json:"head,omitzero"`

	Base   gitcopy.Base  `json:"base,omitzero"`
	Ranked []prompt.File `json:"ranked,omitempty"`
	Plan   plan          `json:"plan,omitzero"`
	// Baseline is how the gates went on the base.
	Baseline []task.Check `json:"baseline,omitempty"`

	// Tip is the commit that origin's branch was last seen at. It may be proposed once it is also Gated.
	Tip   string `json:"tip,omitempty"`
	Gated string `json:"gated,omitempty"`
	// Adopted is set if Tip is not this task's own work, and Regated is how the gates went on it.
	Adopted adoption     `json:"adopted,omitzero"`
	Regated []task.Check `json:"regated,omitempty"`

	Pull github.Pull `json:"pull,omitzero"`
	// Announced means that Pull had its comment before this task began.
	Announced bool `json:"announced,omitempty"`
}

// work is a task as the job sees it, for one move.
type work struct {
	*Job
	order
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
	o, badOrder := task.Decode[order](t.Data)
	f, badFacts := task.Decode[facts](task.Encode(fields))
	return &work{j, o, f, t}, errors.Join(badOrder, badFacts)
}

func (w *work) dry() bool      { return w.Dry || w.t.Mode.DryRun || w.Config.Issues.DryRun }
func (w *work) branch() string { return fmt.Sprint("mechanic/fix-", w.Number) }

// unasked reports whether no person at this machine started the task.
func (w *work) unasked() bool { return w.t.Start == task.Unattended && w.t.Mode.Yes }

// Next chooses a task's step.
func (j *Job) Next(ctx context.Context, t task.Task) (engine.Step, error) {
	w, err := j.workOf(t)
	if err != nil {
		return nil, err
	}
	if t.State == task.Running {
		if instead := w.claim(ctx); instead != nil {
			return instead, nil
		}
	}
	switch {
	case !t.Done(stepContext):
		return w.look(stepContext, w.context), nil
	case w.Pull.Number != 0:
		return w.announce(), nil
	case !t.Done(stepScope):
		return w.look(stepScope, w.scope), nil
	case w.Tip != w.Gated:
		return w.adopt(ctx), nil
	case w.Tip != "":
		return w.propose(), nil
	case !t.Done(stepAnalysis):
		return w.look(stepAnalysis, w.analyse), nil
	case !t.Done(stepPrepare):
		return w.look(stepPrepare, w.prepare), nil
	case w.wantsTest() && !t.Done(stepTest):
		return w.writeTest(ctx), nil
	case !t.Done(stepFix):
		return w.writeFix(ctx), nil
	case !t.Done(stepValidate):
		return w.look(stepValidate, w.validate), nil
	}
	return w.act(stepPush, "push "+w.branch()+" and open a pull request", engine.Nobody, "", w.push), nil
}

type action func(context.Context, *engine.Run) (engine.Result, error)

// look is a step that changes nothing outside mechanic.
func (w *work) look(name string, run action) engine.Action {
	return engine.Action{Name: name, Approval: engine.Nobody, Harmless: true, Run: w.patient(run)}
}

// act is a step that writes to GitHub, which is where a dry run ends.
func (w *work) act(name, will string, approval engine.Who, detail string, run action) engine.Step {
	if w.dry() {
		return engine.End{State: task.Proposed, Reason: "a dry run: it would " + will}
	}
	return engine.Action{Name: name, Note: will, Detail: detail, Approval: approval, Run: w.patient(run)}
}

// patient puts a step off, rather than failing it, for trouble that is not the issue's
// and will pass. A failure would be remembered, and the issue never taken up again.
func (w *work) patient(run action) action {
	return func(ctx context.Context, r *engine.Run) (engine.Result, error) {
		result, err := run(ctx, r)
		var until time.Time
		switch failure, _ := errors.AsType[*github.Error](w.noticing(err)); {
		case failure != nil && !failure.Retry.IsZero():
			until = failure.Retry
		case errors.Is(err, gitcopy.ErrOutage):
			until = time.Now().Add(time.Minute)
		case w.unasked() && (errors.Is(err, llm.ErrUnavailable) || errors.Is(err, errNoToken) || isBadToken(err)):
			until = time.Now().Add(askAgain)
		default:
			return result, err
		}
		return result, engine.Later{Reason: err.Error(), Until: until}
	}
}

func decline(format string, args ...any) engine.End {
	return engine.End{State: task.Skipped, Reason: fmt.Sprintf(format, args...)}
}

func found(note string, f facts) engine.Result {
	return engine.Result{Note: note, Data: task.Encode(f)}
}

func short(commit string) string { return fmt.Sprintf("%.7s", commit) }
