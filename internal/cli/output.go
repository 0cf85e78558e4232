package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"mechanic/internal/task"
	"mechanic/tui/plain"
)

// print writes a line of the result, and say a line of progress. Both may quote
// files, logs and models, so neither lets a control character through.
func (e *env) print(format string, args ...any) {
	fmt.Fprintln(e.out, plain.Text(fmt.Sprintf(format, args...)))
}

func (e *env) say(format string, args ...any) {
	fmt.Fprintln(e.log, plain.Text(fmt.Sprintf(format, args...)))
}

func (e *env) warn(notices []string) {
	for _, notice := range notices {
		e.say("note: %s", notice)
	}
}

// warnOnce returns a warn that leaves out what it has said before.
func (e *env) warnOnce() func([]string) {
	var said []string
	return func(notices []string) {
		e.warn(slices.DeleteFunc(slices.Clone(notices), func(notice string) bool { return slices.Contains(said, notice) }))
		said = append(said, notices...)
	}
}

// printJSON writes {"key": items}, with [] for none.
func printJSON[T any](e *env, key string, items []T) error {
	return e.encode(map[string][]T{key: append([]T{}, items...)})
}

func (e *env) encode(value any) error {
	encoder := json.NewEncoder(e.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printRows writes a table, or JSON under key.
func printRows[T any](e *env, key string, rows []T, cells func(T) []string) error {
	if e.json {
		return printJSON(e, key, rows)
	}
	table := tabwriter.NewWriter(e.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		line := cells(row)
		for i := range line {
			line[i] = plain.Line(line[i])
		}
		fmt.Fprintln(table, strings.Join(line, "\t"))
	}
	return table.Flush()
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

type taskJSON struct {
	ID       int64      `json:"id"`
	Kind     task.Kind  `json:"kind"`
	Node     string     `json:"node"`
	Files    []string   `json:"files"`
	State    task.State `json:"state"`
	Reason   string     `json:"reason"`
	Attempts int        `json:"attempts"`
	Diff     string     `json:"diff"`

	Breaking *bool `json:"breaking,omitempty"`

	Message string       `json:"message"`
	Parent  int64        `json:"parent,omitempty"`
	Labels  []string     `json:"labels,omitempty"`
	Backup  string       `json:"backup,omitempty"`
	Created time.Time    `json:"created"`
	Updated time.Time    `json:"updated"`
	Steps   []task.Step  `json:"steps,omitempty"`
	Events  []task.Event `json:"events,omitempty"`
	// Log is each attempt, with its checks and reviews. Only `show` has their prompts and replies.
	Log []task.Attempt `json:"log,omitempty"`
}

func (e *env) printTasks(tasks []task.Task) error {
	var rows []taskJSON
	for _, t := range tasks {
		rows = append(rows, taskJSON{
			t.ID, t.Kind, t.Node, filesOf(t), t.State, t.Reason, attempts(t), t.Diff(), t.Breaking,
			t.Message, t.Parent, t.Labels, t.Backup, t.Created, t.Updated, t.Steps, t.Events, t.Attempts,
		})
	}
	return printJSON(e, "tasks", rows)
}

// attempts counts the proposals that were acted on. It leaves out a run of the checks
// alone, a rule's guess that was dropped in favour of the model, and an attempt's later candidates.
func attempts(t task.Task) (n int) {
	for _, a := range t.Attempts {
		if a.By != task.Nobody && a.Candidate <= 1 && (a.By != task.Rule || a.Outcome != task.Dropped || a.Number == len(t.Attempts)) {
			n++
		}
	}
	return n
}

// filesOf lists the files in a task's diff, or else those it is about.
func filesOf(t task.Task) []string {
	paths := []string{}
	for _, a := range t.Attempts {
		for _, c := range a.Changes {
			if (a.Outcome == task.Kept || a.Number == len(t.Attempts)) && !slices.Contains(paths, c.Path) {
				paths = append(paths, c.Path)
			}
		}
	}
	if len(paths) == 0 {
		return append(paths, t.Files...)
	}
	return paths
}

func subject(t task.Task) string {
	if t.OnBranch() || len(t.Files) == 0 {
		return cmp.Or(t.Node, t.Title, t.File)
	}
	return cmp.Or(t.Node, strings.Join(filesOf(t), ", "))
}

// outcome is a task in one line: "reverted worker.js after 2 attempts: verify failed: …".
func outcome(t task.Task) string {
	line := fmt.Sprintf("%s %s", t.State, subject(t))
	lastStep := t // An issue's test and its fix are two steps, and not two tries.
	lastStep.Attempts = slices.DeleteFunc(slices.Clone(t.Attempts), func(a task.Attempt) bool { return t.OnBranch() && a.Step != t.Last().Step })
	if n := attempts(lastStep); n > 1 {
		line += fmt.Sprintf(" after %d attempts", n)
	}
	if len(t.Labels) > 0 {
		line += " (" + strings.Join(t.Labels, ", ") + ")"
	}
	if t.Reason != "" {
		line += ": " + t.Reason
	}
	return plain.Line(line)
}

// report prints how a task ended, unless the result is to be JSON.
func (r *runner) report(t task.Task) {
	if r.json {
		return
	}
	r.print("%s [task %d]", outcome(t), t.ID)
	switch t.State {
	case task.Proposed:
		r.print("%s", strings.TrimSuffix(t.Diff(), "\n"))
	case task.Waiting, task.Quarantined:
		for line := range strings.Lines(t.Evidence()) {
			r.print("  %s", strings.TrimSpace(line))
		}
		r.say("  `mechanic show %d` shows it; `approve` or `reject` decides", t.ID)
	}
}

// finish prints the JSON result, even of a command that was cut short, and gives the exit status.
func (r *runner) finish(tasks []task.Task, err error) error {
	if r.json && (err == nil || len(tasks) > 0) {
		for i := range tasks {
			tasks[i] = tasks[i].Brief()
		}
		err = cmp.Or(err, r.printTasks(tasks))
	}
	// An improvement run has not failed just because it turned a suggestion down.
	return failIf(slices.ContainsFunc(tasks, func(t task.Task) bool {
		suggestion := t.Kind == task.Improve && t.ID != tasks[0].ID
		return !t.State.Succeeded() && !suggestion && (t.State != task.Proposed || !t.OnBranch())
	}), err)
}

// checkLines lists an attempt's checks and reviews, a line each.
func checkLines(a task.Attempt) (lines []string) {
	for _, c := range a.Results() {
		line := strings.TrimSpace(fmt.Sprintf("%-8s %s  %s", c.Status, c.Name, c.Command))
		if c.Summary != "" {
			line += ": " + c.Summary
		}
		lines = append(lines, line)
	}
	for _, r := range a.Reviews {
		lines = append(lines, fmt.Sprintf("%s says %s: %s", r.Reviewer, r.Verdict, r.Reason))
	}
	return lines
}
