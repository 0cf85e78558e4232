package engine

import (
	"context"
	"encoding/json"
	"time"

	"mechanic/internal/check"
	"mechanic/internal/engine/guard"
	"mechanic/internal/model/llm"
	"mechanic/internal/model/prompt"
	"mechanic/internal/store"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// Job finds work of one kind and chooses its steps. It runs none of them.
type Job interface {
	Kind() task.Kind
	// Find says what needs doing, with no model and no write to the project. A
	// task whose finding has gone or changed is withdrawn, unless it has kept an
	// edit or is background work that has begun.
	Find(ctx context.Context) ([]task.Finding, error)
	// Next says what a task does now, going by t.Data and t.Steps. It is asked
	// before every move, also after a restart, so it must be cheap and repeatable.
	// Unless the kind is background work, the live tree is held during Find and Next.
	Next(ctx context.Context, t task.Task) (Step, error)
}

// Requester is a job that can be asked for work by name, such as an issue's number.
type Requester interface {
	Request(ctx context.Context, name string) (task.Finding, error)
}

// Postponer is a job whose tasks are postponed by an outage even if a person asked for them.
type Postponer interface {
	// RetryAt says when to try again after some other error that will pass, and is zero for the rest.
	RetryAt(t task.Task, err error) time.Time
}

// Preparer is a job whose Find reads the results of slow work. A search that a person asked for
// waits for Prepare first, without holding the tree. One that a save set off does not.
type Preparer interface {
	Prepare(ctx context.Context) error
}

// Ender is a job with something to settle however a task ends, such as a claim.
type Ender interface {
	// Ending is called before the outcome is stored, so again after a crash.
	// What it returns, if anything, goes in the timeline.
	Ending(ctx context.Context, t task.Task) string
}

// Step is an Edit, an Action, a Later or an End, perhaps inside a Claimed. It is rebuilt, never stored.
type Step interface {
	take(ctx context.Context, r *Run) error
}

// Who says whose approval a step needs.
type Who int

const (
	Usual  Who = iota // a person's, unless the task runs unattended
	Person            // a person's, always
	Nobody
)

// Edit changes files: propose, guard, decide, write, check, then keep or retry.
type Edit struct {
	Name string
	// Note is shown with the step and to whoever decides it. It may change from one move to the next.
	Note string
	// Branch is the copy that the diff is made from and lands in. Nil is the developer's own checkout.
	Branch check.Copy
	// CheckFirst checks a diff on its Branch before the decision, not after. One for the checkout is rehearsed instead.
	CheckFirst bool
	Rules      guard.Rules

	// TryFirst runs the checks before anything is proposed. If they pass, no edit is needed.
	TryFirst bool
	// Suggest offers diffs that need no model. It is given the editable files, and may be nil.
	Suggest func(ctx context.Context, files map[string][]byte) (Suggestions, error)
	// Brief is what the model is told. With no Task in it, the model is never asked.
	Brief prompt.Brief
	// Readable, if set, lists the only files that the model may be shown beyond the step's own.
	Readable func(ctx context.Context) ([]string, error)
	// Rebrief, if set, takes Brief's place whenever the model is asked. It describes the first fault in
	// files, at the first of its first file's Lines, or returns nil if there is none to point to. When
	// a fix uncovers a fault that the model was not shown, the same attempt goes on to that one.
	Rebrief     func(ctx context.Context, files map[string][]byte) *prompt.Brief
	Model       *llm.Client // nil is the main model
	MaxAttempts int
	// Optional lets the task go on, with nothing kept, when the attempts run out.
	Optional bool
	// Vet is the job's own guard, and may be nil. Its error goes back to the model.
	Vet func(files []diff.File) error
	// VetModel is a further guard for a model's diffs alone, and may be nil.
	VetModel func(files []diff.File) error
	// Format lays out a model's diff once the guard has passed it, and may be nil. It holds the Branch itself.
	Format func(ctx context.Context, files []diff.File) []diff.File
	// NeedsPerson says why a diff is never kept unattended, or returns "". It may be nil.
	NeedsPerson func(files []diff.File) string
	// Unowned lists those of a diff's files that api.Own would add to the config. It may be nil.
	Unowned func(files []diff.File) []string

	// Checks run in order, so any generators are first.
	Checks []check.Check
	// Locates records in the step's Errors each place that a failed check names. Suggest is asked again when there are more.
	Locates bool
	// Earlier, if set, returns some files as they were before the step's cause. A check that
	// is OnlyNew is then compared with its result on those, in a copy, and not with the baseline.
	Earlier func(ctx context.Context, failed task.Check) (map[string][]byte, error)
	// Baseline runs the first check that is no generator before the first write too. If it passes then, the edit is labelled unproven.
	Baseline bool
	// Generated are files that the producers write. They are restored and undone with the edit.
	Generated []string
	// Generates are the files, folders and globs that the generators write, which are treated in the same way.
	Generates []string
	// MayNeedNoEdit offers the generators alone before the model is asked, unless they are known to fall short.
	MayNeedNoEdit bool

	Approval Who
	// Review decides in a person's place, and may be nil. It is not asked about a person's own edit.
	Review func(ctx context.Context, r *Run, a task.Attempt) (Decision, error)

	// When the edit is kept, Memos are set and Labels added, and if it is Last
	// the task ends, all in one transaction. Undo restores the memos.
	Memos  []store.Memo
	Labels []string
	Last   bool
	// RetryAfter is when a finding that this step failed to fix is tried again. 0 is never.
	RetryAfter time.Duration
}

// Suggestions are diffs on offer, best first.
type Suggestions struct {
	By      task.Author
	Options []Suggestion
	// Rules, if set, take the place of the step's, since a rule may find more files to change.
	// The job must then allow those files in its later steps.
	Rules *guard.Rules
	// Vetted spares them the tests for a model's mistakes, which they have passed already. A rule's are always spared.
	Vetted bool
	// Sure allows the first to be applied unattended.
	Sure bool
	// Provable allows that only if the first check fails without it, and with each of
	// the others. Doubt, if any, says why it may be wrong even so.
	Provable bool
	Doubt    string
}

// Suggestion is one diff.
type Suggestion struct {
	Summary string
	Files   []diff.File
	// Groups names, by path, the part of the work that each file belongs to. It may be nil.
	Groups map[string]string
	// Checks are its results from Run.Try, if it has had them. It is then not checked in a copy again.
	Checks []task.Check
}

// Decision is what reviewers made of an attempt. With no Verdict, a person is asked.
type Decision struct {
	Verdict task.Verdict
	Reason  string
	Reviews []task.Review
	// Score becomes the task's.
	Score float64
}

// Action does something that is not an edit. It is recorded before it runs, runs
// again after a crash, and is never taken back. If it fails, the task does,
// unless it insists, or the error is an End or a Later: that is then the task's next step.
type Action struct {
	Name     string
	Note     string // what it will do
	Detail   string // Markdown for whoever approves it
	Approval Who
	// Harmless marks one that changes nothing outside mechanic. A dry run ends before any other.
	Harmless bool
	// Hold keeps the live tree still while it runs.
	Hold bool
	// Insist makes a failure wait for a person to approve another try, so that the work before it is not wasted.
	Insist bool
	// Shared means that one task's run of it serves every task that waits on it. Of several decided at once, only the last runs it.
	Shared bool
	Run    func(ctx context.Context, r *Run) (Result, error)
}

// Result is what an action leaves in its step's record.
type Result struct {
	Note   string
	Detail string
	Data   json.RawMessage
	// Files, if set, become the task's.
	Files []string
}

// Later says that the task may not run now. One that mechanic started by itself
// waits until then; one that was asked for is skipped, with the reason.
type Later struct {
	Reason string
	Until  time.Time
}

// Capped is a Later that holds for every untried task of the kind, so that a command need not start each.
type Capped struct{ Later }

// End ends the task.
type End struct {
	State  task.State
	Reason string
}

func (s Later) Error() string { return s.Reason }
func (s End) Error() string   { return s.Reason }

// Claimed is a step that needs a claim on something which other machines share, such as an issue.
type Claimed struct {
	// Claim takes the claim and keeps it until ctx ends, which it does after Then.
	// If the claim is refused, it returns the step to take instead.
	Claim func(ctx context.Context) Step
	Then  Step
}

func (s Claimed) take(ctx context.Context, r *Run) error {
	held, release := context.WithCancel(ctx)
	defer release()
	if instead := s.Claim(held); instead != nil {
		return instead.take(ctx, r)
	}
	return s.Then.take(ctx, r)
}
