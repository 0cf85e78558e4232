package task

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"
)

// Attempt is one diff and what came of it. Its text is safe to show: secrets are masked.
type Attempt struct {
	Number int    `json:"number"`
	Step   string `json:"step"`
	By     Author `json:"by"`
	// Try and Tries place a model's attempt in its allowance: "attempt 2 of 2".
	Try   int `json:"try,omitempty"`
	Tries int `json:"tries,omitempty"`
	// Candidate counts a model's diffs within one try, from 1. Another follows when one fails its rehearsal.
	Candidate int `json:"candidate,omitempty"`

	Option // the diff on offer; an empty one says that no edit is needed
	// Others are a rule's further suggestions, best first. A decision names the
	// diff on offer as option 0, and these from 1.
	Others []Option `json:"others,omitempty"`
	Sure   bool     `json:"sure,omitempty"` // a rule has no doubt, so it may be applied unattended
	// Provable marks a rule's diff that the checks can vouch for, unless Doubt says why it may be wrong even so.
	Provable bool   `json:"provable,omitempty"`
	Doubt    string `json:"doubt,omitempty"`
	// Narrowed means that the model saw only parts of some file.
	Narrowed bool `json:"narrowed,omitempty"`

	Prompt string `json:"prompt,omitempty"`
	Reply  string `json:"reply,omitempty"`
	Usage  Usage  `json:"usage,omitzero"`

	// Repeats is the number of the failed attempt that a person asked for again,
	// and Unverified that they chose to keep it without its checks.
	Repeats    int  `json:"repeats,omitempty"`
	Unverified bool `json:"unverified,omitempty"`

	// Unwritten means that it failed its rehearsal, and so never reached the checkout.
	Unwritten bool `json:"unwritten,omitempty"`

	Reviews []Review `json:"reviews,omitempty"`
	Outcome Outcome  `json:"outcome"`
	Reason  string   `json:"reason,omitempty"`
	// Advice is the end of Reason that is only for a person. A model would take it for its task.
	Advice string `json:"advice,omitempty"`

	At time.Time `json:"at"`
}

// Options lists the diff on offer, and then its alternatives.
func (a *Attempt) Options() []Option { return append([]Option{a.Option}, a.Others...) }

// Option is one way to change the files, with the results of checking it.
type Option struct {
	Summary string   `json:"summary,omitempty"`
	Diff    string   `json:"diff,omitempty"` // unified, with "--- a/path" and "+++ b/path" or /dev/null
	Changes []Change `json:"changes,omitempty"`
	Checked bool     `json:"checked,omitempty"` // Checks holds results, not just the plan
	Checks  []Check  `json:"checks,omitempty"`
	// Flag says why only a person may approve it.
	Flag string `json:"flag,omitempty"`
	// Unowned lists the files that it changes and that its node could be given to own.
	Unowned []string `json:"unowned,omitempty"`
	// Rehearsal is how it fared in a copy of the working tree: NotRun while it is
	// being tried, and Skip, with the reason, if no copy can tell.
	Rehearsal *Check `json:"rehearsal,omitempty"`
}

// Rehearsal is the name of a diff's result in the copy.
const Rehearsal = "rehearsal"

// Rehearsed reports whether the diff's rehearsal has a status.
func (o Option) Rehearsed(status CheckStatus) bool {
	return o.Rehearsal != nil && o.Rehearsal.Status == status
}

// Results lists the diff's rehearsal, if it has one, and then its checks.
func (o Option) Results() []Check {
	if o.Rehearsal == nil {
		return o.Checks
	}
	return append([]Check{*o.Rehearsal}, o.Checks...)
}

// Equivalence is the name of the check that runs the old and the new code.
const Equivalence = "equivalence"

// Evidence is the input, before and after of a difference that a person has to judge, or "".
func (o Option) Evidence() string {
	if i := slices.IndexFunc(o.Checks, Check.IsEvidence); i >= 0 {
		return o.Checks[i].Output
	}
	return ""
}

// IsEvidence reports whether the check's Output is what a person is to decide by.
func (c Check) IsEvidence() bool { return c.Name == Equivalence && c.Status == Unclear }

// Author is who made an attempt.
type Author string

const (
	Model  Author = "model"
	Rule   Author = "rule"
	Person Author = "person"
	Ready  Author = "ready"  // the job brought the diff with it
	Nobody Author = "nobody" // the checks were run on the files as they were
)

// Outcome is what came of an attempt.
type Outcome string

const (
	Undecided   Outcome = "undecided"
	Approved    Outcome = "approved" // and being written and checked
	Refused     Outcome = "refused"  // no usable edit, or the guard said no
	CheckFailed Outcome = "check-failed"
	Kept        Outcome = "kept"
	Dropped     Outcome = "dropped" // rejected, replaced or out of date
)

// Hash names a file's content. The empty hash stands for no file.
type Hash string

// HashOf names content. Nil content is no file; empty content is an empty file.
func HashOf(content []byte) Hash {
	if content == nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return Hash(hex.EncodeToString(sum[:]))
}

// Change is one file before and after. The store holds the bytes.
type Change struct {
	Path   string `json:"path"`
	Before Hash   `json:"before,omitempty"`
	After  Hash   `json:"after,omitempty"`
}

// Paths lists the changes' paths.
func Paths(changes []Change) (paths []string) {
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return paths
}

// Usage is what a model call cost.
type Usage struct {
	Model        string        `json:"model,omitempty"`
	PromptTokens int           `json:"promptTokens,omitempty"`
	OutputTokens int           `json:"outputTokens,omitempty"`
	Took         time.Duration `json:"took,omitempty"`
}

// Check is the result of one verify command, producer or gate.
type Check struct {
	Name    string        `json:"name"`
	Command string        `json:"command,omitempty"`
	Status  CheckStatus   `json:"status"`
	Summary string        `json:"summary,omitempty"` // one line: why it failed or was skipped
	Output  string        `json:"output,omitempty"`
	Took    time.Duration `json:"took,omitempty"`
	// Failures identifies what failed, for comparing with another run. Its form is the check package's.
	Failures json.RawMessage `json:"failures,omitempty"`
}

// Masked returns the check with its text passed through mask.
func (c Check) Masked(mask func(string) string) Check {
	c.Command, c.Summary, c.Output = mask(c.Command), mask(c.Summary), mask(c.Output)
	return c
}

// FirstWith returns the first check that has one of the statuses, or nil.
func FirstWith(checks []Check, statuses ...CheckStatus) *Check {
	if i := slices.IndexFunc(checks, func(c Check) bool { return slices.Contains(statuses, c.Status) }); i >= 0 {
		return &checks[i]
	}
	return nil
}

// CheckStatus is a check's verdict.
type CheckStatus string

const (
	NotRun  CheckStatus = "not-run" // yet, or because an earlier check failed
	Pass    CheckStatus = "passed"
	Fail    CheckStatus = "failed"
	Skip    CheckStatus = "skipped"
	Broken  CheckStatus = "broken"  // it cannot run, and another edit would not help
	Unclear CheckStatus = "unclear" // only a person can tell
)

// Review is one reviewer's answer.
type Review struct {
	Reviewer   string  `json:"reviewer"`
	Verdict    Verdict `json:"verdict"`
	Reason     string  `json:"reason"`
	Confidence float64 `json:"confidence"`
}

// Verdict is a decider's answer.
type Verdict string

const (
	Approve    Verdict = "APPROVE"
	Reject     Verdict = "REJECT"
	Quarantine Verdict = "QUARANTINE"
)
