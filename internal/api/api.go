// Package api is the one door into a running mechanic. Its values are plain JSON,
// so the console and the shell commands work the same in-process and over a socket.
package api

import (
	"context"
	"time"

	"mechanic/internal/task"
)

// Client drives one project.
type Client interface {
	// Watch sends a snapshot and then updates, until ctx ends or mechanic goes
	// away, when the channel is closed. A slow reader gets fewer, larger updates
	// and never holds mechanic up.
	Watch(ctx context.Context) (<-chan Update, error)
	// Do carries out a command. One that sets a task running returns at once
	// unless it has Wait. An error's text is fit to show to a person, and CodeOf gives its kind.
	Do(ctx context.Context, cmd Command) (Reply, error)
}

// Update is what changed since the one before it.
type Update struct {
	// Snapshot means that Tasks is the whole board: the tasks that need attention,
	// their ancestors, and those that ended lately.
	Snapshot bool `json:"snapshot,omitempty"`
	// Tasks are new or changed, oldest first, without prompts and replies.
	Tasks []task.Task `json:"tasks,omitempty"`
	Gone  []int64     `json:"gone,omitempty"` // tasks that left the board
	// Live has an entry for each running task. It is whole in every update.
	Live []task.Live `json:"live,omitempty"`
	// Status is nil when it has not changed.
	Status *Status `json:"status,omitempty"`
}

// Status is everything about a project that is not a task.
type Status struct {
	Project string `json:"project"` // a display name
	Root    string `json:"root"`
	Model   string `json:"model,omitempty"` // empty until a server has been found
	// Watching describes what is watched, a phrase each: "2 contracts", "412 source files".
	Watching []string `json:"watching,omitempty"`
	Paused   bool     `json:"paused,omitempty"`
	// ConfigChanged means that the config on disk is newer than the one in use. Reload takes it up.
	ConfigChanged bool `json:"configChanged,omitempty"`
	// Untrusted means that something which the project asks for is withheld.
	Untrusted bool `json:"untrusted,omitempty"`
	// Notices are standing troubles, such as a failed notification or a skipped file.
	Notices []string     `json:"notices,omitempty"`
	Probes  []task.Probe `json:"probes,omitempty"`
	// Checks are the states of types, lint and tests, in the form of probes. Detail names the tools, or says why there are none.
	Checks []task.Probe `json:"checks,omitempty"`
	// OldFailures counts those that the checks find on the base too. They leave a check OK.
	OldFailures int `json:"oldFailures,omitempty"`
	// CheckedFiles and SkippedFiles count the source files that have a verdict on their syntax, and those that have none.
	CheckedFiles int `json:"checkedFiles,omitempty"`
	SkippedFiles int `json:"skippedFiles,omitempty"`
}

// Op names a command.
type Op string

const (
	// Look searches for work now, in Paths too, and replies with the Tasks that need attention.
	// It looks for Kinds, or else for every kind in the checkout, and with Old it takes up old failures.
	// Afresh restarts the type checkers and linters first, and runs every test. InCheckout runs them outside the sandbox.
	Look Op = "look"
	// News waits for a verdict of each of Kinds on the files as they are now, and replies with the Findings that are
	// not old, and in Notices what got no verdict. It starts no task. With Afresh every test counts, and so does their number.
	News Op = "news"
	// Start runs a queued Task in Mode. For an ended task whose finding still
	// stands, it starts a new one. It replies with the Task.
	Start Op = "start"
	// Select says that a person is looking at Task, so that it need not wait for
	// its file to settle. It never starts a task that waits to be asked.
	Select Op = "select"
	// Request starts work of a Kind that Name identifies, such as an issue's number.
	// For contracts it takes no name, and is the whole cascade as one task.
	Request Op = "request"

	// Approve accepts Attempt, as its Option and without the hunks in Drop. With
	// Attempt 0 it accepts the action that waits.
	Approve Op = "approve"
	// Own adds to a node's owns, in the config, the files outside it that Attempt's Option changes. Task goes on waiting.
	Own Op = "own"
	// Reject ends Task, stopping it if it runs. On an ended task with a backup, it dismisses it.
	Reject Op = "reject"
	// DecideEach carries out the approvals and rejections in Each, in order, and waits for them. Work that they
	// share, such as gating and pushing a branch, is done once. It replies with the Tasks, and a Notice for each refusal.
	DecideEach Op = "decide-each"
	// Retry asks the model again, with Hint. It also restarts a standing task.
	Retry Op = "retry"
	// Draft replies with the Files to open in an editor, holding Attempt's Option if it has one.
	Draft Op = "draft"
	// Edit offers Files, a draft as a person left it, as a new attempt to decide on.
	Edit Op = "edit"
	// Recheck writes and checks the failed Attempt again, without the model.
	Recheck Op = "recheck"
	// Keep writes the failed Attempt, marks it unverified, and goes on.
	Keep Op = "keep"
	// Undo takes back Task, or the latest if that is 0, and the tasks that
	// followed from it. It replies with those Tasks.
	Undo Op = "undo"

	// History replies with the newest Tasks, newest first, up to Limit.
	History Op = "history"
	// Show replies with the whole Task, prompts and replies included.
	Show Op = "show"

	Pause  Op = "pause" // start nothing new unasked
	Resume Op = "resume"
	Reload Op = "reload" // take up a changed config
	Probe  Op = "probe"  // run the probe called Name now

	// These reply with the Repos. Name is a repository's folder.
	ListRepos  Op = "repos"
	AddRepo    Op = "repo-add"
	RemoveRepo Op = "repo-remove"
	PauseRepo  Op = "repo-pause"
	ResumeRepo Op = "repo-resume"
)

// Command is a request to mechanic. Each Op says which fields it reads.
type Command struct {
	Op      Op    `json:"op"`
	Task    int64 `json:"task,omitempty"`
	Attempt int   `json:"attempt,omitempty"`
	Option  int   `json:"option,omitempty"`
	// Drop lists hunks to leave out, counted from 0 through the whole diff.
	Drop       []int       `json:"drop,omitempty"`
	Hint       string      `json:"hint,omitempty"`
	Paths      []string    `json:"paths,omitempty"`
	Files      []File      `json:"files,omitempty"`
	Mode       task.Mode   `json:"mode,omitzero"`
	Kind       task.Kind   `json:"kind,omitempty"`
	Kinds      []task.Kind `json:"kinds,omitempty"`
	Old        bool        `json:"old,omitempty"`
	Afresh     bool        `json:"afresh,omitempty"`
	InCheckout bool        `json:"inCheckout,omitempty"`
	Name       string      `json:"name,omitempty"`
	Limit      int         `json:"limit,omitempty"`
	Each       []Command   `json:"each,omitempty"`
	// Wait holds the reply until the task has ended or needs a decision.
	Wait bool `json:"wait,omitempty"`
}

// Reply is a command's result.
type Reply struct {
	Task     *task.Task     `json:"task,omitempty"`
	Tasks    []task.Task    `json:"tasks,omitempty"`
	Findings []task.Finding `json:"findings,omitempty"`
	Files    []File         `json:"files,omitempty"`
	Repos    []Repo         `json:"repos,omitempty"`
	// Notices are what Look could not cover, such as a skipped file.
	Notices []string `json:"notices,omitempty"`
	// Unchecked means that Look got no verdict from a tool.
	Unchecked bool `json:"unchecked,omitempty"`
}

// File is a draft of a project file. Its content is not masked: it is for the
// person's own editor, never for the screen.
type File struct {
	Path    string    `json:"path"`
	Base    task.Hash `json:"base"` // the file the draft was made from; send it back unchanged
	Content []byte    `json:"content"`
	Line    int       `json:"line,omitempty"` // where the editor should open
}

// Repo is a repository that `mechanic serve` looks after.
type Repo struct {
	Root    string    `json:"root"`
	Name    string    `json:"name"`
	Paused  bool      `json:"paused"`
	LastRun time.Time `json:"lastRun,omitzero"`
	Last    string    `json:"last,omitempty"` // how that run ended
	Waiting int       `json:"waiting"`        // decisions
}
