package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/check/gate"
	"mechanic/internal/task"
	"mechanic/internal/text/diff"
)

// record is a task as --json prints it.
type record struct {
	ID     json.Number
	State  task.State
	Reason string
	Steps  []task.Step
	Log    []task.Attempt
}

// judge reads from a task's record how far it got with a fix.
func judge(rec record, fix []diff.File) result {
	r := result{State: rec.State, Reason: rec.Reason, Base: rec.base(), NoProof: "no test was asked for"}
	for _, a := range rec.Log {
		switch {
		case a.Step == askTest && a.Outcome == task.Kept && len(a.Changes) > 0:
			r.NoProof = ""
		case a.Step == askTest && a.By == task.Model:
			r.NoProof = cmp.Or(a.Reason, "the model wrote no test that was kept")
		case a.Step == askFix && a.Prompt != "" && !r.Prompted:
			r.Prompted, r.Unshown = true, unshown(fix, a.Prompt)
		}
	}
	return r
}

const green = "green"

// base says how the gates went on the base, in mechanic's words.
func (rec record) base() string {
	i := slices.IndexFunc(rec.Steps, func(s task.Step) bool { return s.Name == "prepare" })
	if i < 0 {
		return "not reached"
	}
	var facts struct{ Baseline []task.Check }
	if json.Unmarshal(rec.Steps[i].Data, &facts) != nil {
		return "stopped: " + rec.Reason
	}
	var gates []string
	verdict := "untested"
	for _, c := range facts.Baseline {
		gates = append(gates, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", c.Name, c.Status, c.Summary), ": "))
		if c.Name == gate.Tests && c.Status == task.Pass {
			verdict = green
		}
	}
	if task.FirstWith(facts.Baseline, task.Fail, task.Unclear) != nil {
		verdict = "red"
	}
	return verdict + " (" + strings.Join(gates, "; ") + ")"
}

func (rec record) whyWaiting() string {
	var flag, doubt, note string
	if n := len(rec.Log); n > 0 {
		flag = rec.Log[n-1].Flag
		if c := task.FirstWith(rec.Log[n-1].Checks, task.Unclear); c != nil {
			doubt = c.Name + ": " + c.Summary
		}
	}
	if n := len(rec.Steps); n > 0 {
		note = rec.Steps[n-1].Note
	}
	return cmp.Or(flag, doubt, rec.Reason, note)
}

// unshown lists, as path:line, the faulty lines that a prompt leaves out.
func unshown(fix []diff.File, prompt string) (places []string) {
	for _, f := range fix {
		lines := diff.Shown(f.Before)
		for _, i := range faultyLines(lines, diff.Shown(f.After)) {
			if !shows(prompt, lines, i) {
				places = append(places, fmt.Sprintf("%s:%d", f.Path, i+1))
			}
		}
	}
	return places
}

// faultyLines are those that a fix removes or changes, and the nearest on each side of what it only inserts. Blank lines do not count.
func faultyLines(before, after []string) (faulty []int) {
	blank := func(i int) bool { return strings.TrimSpace(before[i]) == "" }
	for _, span := range diff.Lines(before, after) {
		from, to := span.Start, span.End
		if strings.TrimSpace(strings.Join(before[from:to], "")) == "" {
			for from--; from >= 0 && blank(from); from-- {
			}
			for to++; to <= len(before) && blank(to-1); to++ {
			}
		}
		for i := max(from, 0); i < min(to, len(before)); i++ {
			if !blank(i) {
				faulty = append(faulty, i)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(faulty)))
}

// shows reports whether a prompt has a file's line. One that the file repeats, such as
// a closing brace, must come with enough of the lines above it, or below, to tell which it is.
func shows(prompt string, lines []string, i int) bool {
	text := func(from, to int) string { return "\n" + strings.Join(lines[from:to], "\n") + "\n" }
	whole := text(0, len(lines))
	repeated := func(piece string) bool { return strings.Index(whole, piece) != strings.LastIndex(whole, piece) }
	from, to := i, i+1
	for from > 0 && repeated(text(from, i+1)) {
		from--
	}
	for to < len(lines) && repeated(text(i, to)) {
		to++
	}
	return strings.Contains(prompt, whole) || slices.ContainsFunc([]string{text(from, i+1), text(i, to)}, func(piece string) bool {
		return !repeated(piece) && strings.Contains(prompt, piece)
	})
}
