package improve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/check/gate"
	"mechanic/internal/job/improve/edit"
	"mechanic/internal/job/improve/equiv"
	"mechanic/internal/task"
	"mechanic/internal/text/clip"
	"mechanic/internal/text/diff"
	"mechanic/internal/text/fence"
)

// The five gates, as places in a verdict's Checks.
const (
	formGate = iota
	typesGate
	lintGate
	testsGate
	equivalenceGate
)

var gateNames = []string{"form", gate.Types, gate.Lint, gate.Tests, task.Equivalence}

// runOrder has equivalence ahead of the tests. It takes a moment each, and finds nearly
// all that would fail them, so the rest usually pass in one run.
var runOrder = []int{formGate, typesGate, lintGate, equivalenceGate, testsGate}

// outcome is what the gates made of a suggestion. Those that survive sort best first.
type outcome string

const (
	passed   outcome = "passed"
	recovers outcome = "recovers" // it passed, with a reservation that a person must see, such as an intended difference
	unclear  outcome = "unclear"
	ungated  outcome = "ungated" // no sandbox works, so only its form has been checked
	rejected outcome = "rejected"
)

// verdict is a suggestion with its gates' results, safe to show.
type verdict struct {
	suggestion
	Diff    string       `json:"diff,omitempty"`
	Checks  []task.Check `json:"checks"`
	Outcome outcome      `json:"outcome"`
	// Files are those that its edit changes or creates.
	Files    []string `json:"files,omitempty"`
	Identity identity `json:"identity,omitzero"`
}

func (v verdict) editable() (paths []string) {
	for _, f := range v.functions() {
		paths = append(paths, f.File)
	}
	return distinct(append(paths, v.Files...))
}

// gateResult is the record of a run's gates.
type gateResult struct {
	Verdicts []verdict `json:"verdicts"`
}

// stoppedAt returns the first gate with a status, or nil.
func (v verdict) stoppedAt(status task.CheckStatus) *task.Check {
	return task.FirstWith(v.Checks, status)
}

// candidate is a suggestion on its way through the gates.
type candidate struct {
	verdict
	files   []diff.File
	touched []edit.Touched
}

func (e *candidate) set(gate int, check task.Check) {
	check.Name = gateNames[gate]
	e.Checks[gate] = check
}

func (e *candidate) passing() bool { return e.stoppedAt(task.Fail) == nil }

func (e *candidate) outcome() outcome {
	switch {
	case !e.passing():
		return rejected
	case e.stoppedAt(task.NotRun) != nil:
		return ungated
	case unclearIn(e.Checks) != nil:
		return unclear
	case slices.ContainsFunc(e.Checks, equiv.IsQualified):
		return recovers
	}
	return passed
}

// unclearIn returns the first gate that could not judge a change, or nil.
func unclearIn(checks []task.Check) *task.Check {
	return task.FirstWith(slices.DeleteFunc(slices.Clone(checks), equiv.IsQualified), task.Unclear)
}

func (r gateResult) String() string {
	outcomes := map[outcome]int{}
	for _, v := range r.Verdicts {
		outcomes[v.Outcome]++
	}
	text := fmt.Sprintf("%d of %s passed", outcomes[passed]+outcomes[recovers], english.Plural(len(r.Verdicts), "suggestion", ""))
	if n := outcomes[unclear]; n > 0 {
		text += fmt.Sprintf(", and %d could not be judged", n)
	}
	if n := outcomes[ungated]; n > 0 {
		text += fmt.Sprintf(", and %d cannot be run without a sandbox until approved", n)
	}
	return text
}

// rejections lists, as Markdown, the first suggestions that a gate stopped.
func (r gateResult) rejections() string {
	const shown = 20
	var lines []string
	for _, v := range r.Verdicts {
		if check := v.stoppedAt(task.Fail); check != nil {
			lines = append(lines, fmt.Sprintf("%s\n  %s: %s", v.suggestion, check.Name, clip.Line(check.Summary, 160)))
		}
	}
	if len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("and %d more, in `mechanic history --json`", len(lines)-shown))
	}
	if len(lines) == 0 {
		return ""
	}
	return fence.Code("", strings.Join(lines, "\n"))
}
