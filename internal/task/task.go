// Package task is the vocabulary that the engine, its jobs and its clients share.
// Everything here is plain data, so that a task survives a restart and crosses a
// socket unchanged. The JSON names are also the stored format.
package task

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// State is where a task stands.
type State string

const (
	Queued  State = "queued"  // found, and not started
	Running State = "running" // proposing, checking or acting
	Waiting State = "waiting" // needs a decision

	Applied     State = "applied"
	Unchanged   State = "unchanged" // verified with no edit
	Proposed    State = "proposed"  // a dry run
	Reverted    State = "reverted"  // written, never verified
	Failed      State = "failed"    // no usable proposal, or none passed its rehearsal; nothing written
	Rejected    State = "rejected"
	Quarantined State = "quarantined"
	Skipped     State = "skipped"
	Stale       State = "stale"
	Undone      State = "undone"
)

// Open reports whether the task has yet to end.
func (s State) Open() bool { return s == Queued || s == Running || s == Waiting }

// Succeeded reports whether the task ended with its finding resolved.
func (s State) Succeeded() bool { return s == Applied || s == Unchanged }

// Labels qualify an outcome.
const (
	ByRule     = "by rule"
	ByHand     = "by hand"
	Unverified = "unverified" // kept without a check that passed
	Unproven   = "unproven"   // its check passed before the fix too
)

// Mode says how a task was asked to run.
type Mode struct {
	Yes     bool `json:"yes,omitempty"` // decide without a person
	DryRun  bool `json:"dryRun,omitempty"`
	NoModel bool `json:"noModel,omitempty"`
	NoRules bool `json:"noRules,omitempty"`
	Force   bool `json:"force,omitempty"` // lift limits and remembered refusals
	// Run names the pass that started the task. Limits per run count by it.
	Run string `json:"run,omitempty"`
}

// Cycle is the Run of work that mechanic started by itself.
const Cycle = "cycle"

// Task is one finding and everything that was done about it. Only the engine changes one.
type Task struct {
	ID int64 `json:"id"`
	Finding
	Parent int64    `json:"parent,omitempty"` // the task this one followed from
	State  State    `json:"state"`
	Reason string   `json:"reason,omitempty"`
	Labels []string `json:"labels,omitempty"`
	Mode   Mode     `json:"mode,omitzero"`
	// Asked marks a task that a person or another task asked for, and no search found.
	Asked bool `json:"asked,omitempty"`

	Steps    []Step    `json:"steps,omitempty"`
	Attempts []Attempt `json:"attempts,omitempty"`
	Events   []Event   `json:"events,omitempty"`

	// Standing marks an ended task whose finding is still there. It stays in view,
	// and keeps the finding from becoming a new task, until RetryAt if that is set.
	Standing bool      `json:"standing,omitempty"`
	RetryAt  time.Time `json:"retryAt,omitzero"`
	// Capped marks a task that was put off by a limit on its whole run.
	Capped bool `json:"capped,omitempty"`
	// Backup is the folder holding the originals of a change that could not be
	// taken back. The task stays in view until a person dismisses it.
	Backup string `json:"backup,omitempty"`
	// Round is how many attempts had been made when a person last asked again.
	// Only later ones count against the step's limit.
	Round int `json:"round,omitempty"`
	// Hint is what that person said.
	Hint string `json:"hint,omitempty"`
	// Score is how promising its job finds it, where a person has several to decide.
	Score float64 `json:"score,omitempty"`

	// Heads is where its newest write to the checkout was made. Undo goes by this.
	Heads Heads `json:"heads,omitempty"`

	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	KeptAt  time.Time `json:"keptAt,omitzero"` // when it last kept an edit; undo goes by this
}

// Step is the record of one step of a task. Jobs read these to choose the next.
type Step struct {
	Name   string     `json:"name"`
	Status StepStatus `json:"status"`
	Note   string     `json:"note,omitempty"` // one line: what it will do, then what came of it
	// Detail is Markdown, such as an analysis or a table of gates.
	Detail string          `json:"detail,omitempty"`
	Data   json.RawMessage `json:"data,omitempty"` // the job's own
	// Before is the result of an edit step's first check with no edit.
	Before *Check `json:"before,omitempty"`
	// InCopy is that check's result in the unedited copy, and Unrehearsed says why it is not run there any more.
	InCopy      *Check `json:"inCopy,omitempty"`
	Unrehearsed string `json:"unrehearsed,omitempty"`
	// Old is its result from before the step's cause, such as with the contract as it was.
	Old *Check `json:"old,omitempty"`
	// Errors are those that its checks have placed so far, and Suggested is how many the rules have been told of.
	Errors    []Located `json:"errors,omitempty"`
	Suggested int       `json:"suggested,omitempty"`
	// Regenerated is what its generators did to their files when they last ran.
	Regenerated []Change `json:"regenerated,omitempty"`
	// Kept is what an edit step changed, generated files included.
	Kept []Change `json:"kept,omitempty"`
}

// Located is an error at a place in a file with no edit in it. Its Column counts from 1, and is 0 if unknown.
type Located struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	// Brought means that it was first seen with an edit in place.
	Brought bool `json:"brought,omitempty"`
}

// StepStatus is where a step stands.
type StepStatus string

const (
	StepRunning StepStatus = "running"
	StepWaiting StepStatus = "waiting" // an action that needs approval
	StepDone    StepStatus = "done"
	StepFailed  StepStatus = "failed"
)

// Event is one line of a task's timeline.
type Event struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// UndoStep is the step in which a job takes back its own work on a branch.
const UndoStep = "undo"

// BestFirst orders tasks by their Score.
func BestFirst(a, b *Task) int { return cmp.Compare(b.Score, a.Score) }

// Evidence is that of the attempt that waits, if one does.
func (t *Task) Evidence() string {
	if a := t.Pending(); a != nil {
		return a.Evidence()
	}
	return ""
}

// InView reports whether the task still needs attention.
func (t *Task) InView() bool {
	return t.Current() || t.Backup != ""
}

// Current reports whether the task stands for its finding, so that no other need be made for it.
func (t *Task) Current() bool { return t.State.Open() || t.Standing || t.State == Quarantined }

// Last returns the newest attempt, or nil.
func (t *Task) Last() *Attempt { return t.Attempt(len(t.Attempts)) }

// Attempt returns the attempt with that number, counted from 1, or nil.
func (t *Task) Attempt(number int) *Attempt {
	if number < 1 || number > len(t.Attempts) {
		return nil
	}
	return &t.Attempts[number-1]
}

// Pending returns the attempt that a decision would be about, or nil.
func (t *Task) Pending() *Attempt {
	if a := t.Last(); a != nil && a.Outcome == Undecided && t.State != Running {
		return a
	}
	return nil
}

// Offered returns an option of the attempt that waits, if that attempt has the number.
func (t *Task) Offered(attempt, option int) (Option, error) {
	a := t.Pending()
	switch {
	case a == nil:
		return Option{}, fmt.Errorf("task %d is %s, and has no diff waiting", t.ID, t.State)
	case a.Number != attempt:
		return Option{}, fmt.Errorf("attempt %d is no longer on offer: task %d now waits on attempt %d", attempt, t.ID, a.Number)
	case option < 0 || option > len(a.Others):
		return Option{}, fmt.Errorf("attempt %d has no option %d", a.Number, option)
	}
	return a.Options()[option], nil
}

// PendingAction returns the action that waits for approval, or nil.
func (t *Task) PendingAction() *Step {
	if n := len(t.Steps); n > 0 && t.State == Waiting && t.Steps[n-1].Status == StepWaiting {
		return &t.Steps[n-1]
	}
	return nil
}

// LastFailed returns the newest attempt that failed its checks or its rehearsal,
// or nil. A person may check it again, or keep it unverified.
func (t *Task) LastFailed() *Attempt {
	for i := len(t.Attempts) - 1; i >= 0; i-- {
		if a := &t.Attempts[i]; a.Outcome == CheckFailed && a.By != Nobody {
			return a
		}
	}
	return nil
}

// Step returns the record of the named step, or nil if it has not begun.
func (t *Task) Step(name string) *Step {
	i := slices.IndexFunc(t.Steps, func(s Step) bool { return s.Name == name })
	if i < 0 {
		return nil
	}
	return &t.Steps[i]
}

// Done reports whether the named step has finished.
func (t *Task) Done(name string) bool {
	s := t.Step(name)
	return s != nil && s.Status == StepDone
}

// Kept lists what the task's steps changed, in order.
func (t *Task) Kept() []Change {
	var all []Change
	for _, s := range t.Steps {
		all = append(all, s.Kept...)
	}
	return all
}

// EditedBy lists the files that an author's diffs change, alternatives included.
func (t *Task) EditedBy(author Author) (paths []string) {
	for _, a := range t.Attempts {
		for _, option := range a.Options() {
			for _, c := range option.Changes {
				if a.By == author && !slices.Contains(paths, c.Path) {
					paths = append(paths, c.Path)
				}
			}
		}
	}
	return paths
}

// Diff is the task's result as a unified diff: every attempt that was kept,
// then the newest one if it was not.
func (t *Task) Diff() string {
	var kept, newest string
	for _, a := range t.Attempts {
		switch {
		case a.Outcome == Kept:
			kept, newest = kept+a.Diff, ""
		case a.Diff != "":
			newest = a.Diff
		}
	}
	return kept + newest
}

// Tried reports whether anything was spent on the task: a model call, a person's
// edit or a write. A suggestion by rule that nobody took does not count.
func (t *Task) Tried() bool {
	return slices.ContainsFunc(t.Attempts, func(a Attempt) bool {
		return a.By == Model || a.By == Person || a.Outcome == Kept || a.Outcome == CheckFailed
	})
}

// Clone returns a copy that can be changed without touching t.
func (t Task) Clone() Task {
	t.Labels = slices.Clone(t.Labels)
	t.Steps = slices.Clone(t.Steps)
	t.Events = slices.Clone(t.Events)
	t.Attempts = slices.Clone(t.Attempts)
	for i := range t.Attempts {
		t.Attempts[i].Checks, t.Attempts[i].Others = slices.Clone(t.Attempts[i].Checks), slices.Clone(t.Attempts[i].Others)
	}
	return t
}

// Brief returns a copy without prompts and replies, which are most of a task's size.
func (t Task) Brief() Task {
	t = t.Clone()
	for i := range t.Attempts {
		t.Attempts[i].Prompt, t.Attempts[i].Reply = "", ""
	}
	return t
}

// Heads is what was checked out, by the folder of each repository. The project's own is ".".
type Heads map[string]Head

// Head is a commit, and the branch that was at it, if one was checked out.
type Head struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit"`
}

func (h Head) String() string {
	return cmp.Or(h.Branch, fmt.Sprintf("%.10s", h.Commit), "a branch with no commits")
}
