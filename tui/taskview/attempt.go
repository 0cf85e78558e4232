package taskview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/task"
	"mechanic/internal/text/lazy"
	"mechanic/themes"
	"mechanic/tui/diffview"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// attempt shows the latest or the kept attempt in full, and any other in a line or two.
func (d *Detail) attempt(a *task.Attempt) {
	latest := a == d.Task.Last()
	if latest && d.Task.PendingAction() == nil {
		d.Focus = d.Next()
	}
	if a == PendingAttempt(d.Task) && d.Choices != nil {
		d.proposal(a)
		return
	}
	whole := d.Record != nil || a.Outcome == task.Kept || latest && (d.Task.State != task.Running || a.Outcome == task.Approved)
	d.outcome(a, whole)
	d.promptAndReply(a)
	d.problems(a.Results(), whole)
	mayRecheck := a == d.Task.LastFailed() && d.Task.Standing && d.Task.State != task.Undone
	if whole || mayRecheck {
		d.BlankLine()
		if diff := d.diff(a.Diff, diffview.Marks{}); latest && a.Outcome == task.Kept && diff.Hunks() > 0 {
			d.KeyRows = diff.opening()
		}
		d.BlankLine()
		pending := notRun
		if a.Outcome == task.Approved {
			pending = toRun
		}
		d.Add(d.checks(a.Results(), pending)...)
		d.reviews(a)
		d.BlankLine()
	}
}

// nameOf calls a diff a candidate if it is one of several in its attempt.
func nameOf(a *task.Attempt) string {
	if a.Candidate > 1 || a.Candidate == 1 && a.Unwritten {
		return fmt.Sprintf("candidate %d.%d", a.Try, a.Candidate)
	}
	return fmt.Sprint("attempt ", a.Number)
}

func authorOf(a *task.Attempt) styled.Line {
	if a.Repeats > 0 {
		return styled.Muted(fmt.Sprintf("attempt %d again", a.Repeats))
	}
	switch a.By {
	case task.Rule:
		return styled.Muted(task.ByRule)
	case task.Person:
		return styled.Muted(task.ByHand)
	case task.Nobody:
		if a.Summary == "" {
			return styled.Muted("the files as they were")
		}
	}
	return nil
}

func (d *Detail) outcome(a *task.Attempt, whole bool) {
	var m layout.Badge
	reason := layout.OneLine(a.Reason)
	switch a.Outcome {
	case task.Kept:
		m = layout.Good("kept")
	case task.Approved:
		m = layout.Busy("approved")
	case task.Undecided:
		m = layout.Pending("proposed")
	case task.Refused:
		m = layout.Failed("refused")
	case task.CheckFailed:
		m = layout.Failed(failureText(a))
		if a.By != task.Nobody && !a.Unwritten && !d.Task.OnBranch() && d.Task.Backup == "" {
			m.Word += ", reverted"
		}
		if slices.ContainsFunc(a.Results(), didNotPass) {
			reason = "" // The check's own summary is shown instead.
		}
	default:
		m = layout.Skipped("dropped")
	}
	name := styled.Text(nameOf(a))
	d.Item(m, styled.Join("  ", name, styled.Join(" · ", m.Label(), authorOf(a), styled.Muted(layout.OneLine(a.Summary)))))
	if inFoot := a == d.Task.Last() && reason == layout.OneLine(d.Task.Reason); reason != "" && !inFoot {
		rows := d.Frame.Output(a.Reason, d.Width-2)
		if !whole {
			rows = rows[:min(len(rows), 3)]
		}
		d.Indent(2, rows)
	}
}

// promptAndReply shows what the model was asked and what it said, in the full record.
func (d *Detail) promptAndReply(a *task.Attempt) {
	if d.Record == nil || d.Record.Attempt(a.Number) == nil {
		return
	}
	whole, u := d.Record.Attempt(a.Number), a.Usage
	prompt, reply := "prompt", "reply"
	if u.OutputTokens > 0 {
		prompt += " · " + english.Plural(u.PromptTokens, "token", "")
		reply += fmt.Sprintf(" · %s in %s · %s", english.Plural(u.OutputTokens, "token", ""), layout.Duration(u.Took), u.Model)
	}
	d.quote(prompt, d.Frame.Output(whole.Prompt, d.Width-4))
	d.quote(reply, d.Frame.Output(whole.Reply, d.Width-4))
}

// quote shows output behind a bar, so that it cannot be mistaken for the console's own text.
func (d *Detail) quote(label string, rows []styled.Line) {
	if len(rows) > 0 && label != "" {
		d.Indent(2, styled.Muted(layout.OneLine(label)).Wrap(d.Width-2))
	}
	d.AddBlock(layout.Block{Rows: len(rows), Row: func(i int) styled.Line { return styled.Cat(styled.As(themes.Border, "  │ "), rows[i]) }})
}

func (d *Detail) reviews(a *task.Attempt) {
	for _, r := range a.Reviews {
		m := verdictBadge(r.Verdict)
		verdict := styled.Join(" ", styled.Bold(themes.Text, r.Reviewer), m.Label())
		if r.Confidence > 0 {
			verdict = styled.Join(" · ", verdict, styled.Muted(fmt.Sprintf("confidence %.2g", r.Confidence)))
		}
		d.Item(m, verdict)
		d.Indent(2, d.Frame.Markdown(r.Reason, d.Width-2))
	}
	if len(a.Reviews) > 0 {
		d.BlankLine()
	}
}

// outputRows is how much of a failed check's output shows outside the full record.
const outputRows = 8

var colourCode = lazy.Regexp(`\x1b\[[\d;:]*m`)

// cleanOutput strips colour codes and turns each carriage return into a new line, so that
// overwritten text stays visible. Other control characters are escaped later.
func cleanOutput(output string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(colourCode().ReplaceAllString(output, ""))
}

var notPassed = []task.CheckStatus{task.Fail, task.Broken, task.Unclear}

func didNotPass(c task.Check) bool { return slices.Contains(notPassed, c.Status) }

func failureText(a *task.Attempt) string {
	text := "a check failed"
	if c := task.FirstWith(a.Results(), notPassed...); c != nil {
		text = c.Name + " " + checkBadge(c.Status).Word
		if c.Took > 0 && c.Status != task.Broken {
			text += " in " + layout.Duration(c.Took)
		}
	}
	return text
}

// problems says why checks did not pass, with the end of their output if whole.
func (d *Detail) problems(checks []task.Check, whole bool) {
	for _, c := range checks {
		output := cleanOutput(strings.TrimSpace(c.Output))
		if didNotPass(c) {
			d.Indent(2, d.Frame.Output(c.Summary, d.Width-2))
		}
		switch {
		case d.Record != nil:
			d.quote(cmp.Or(c.Command, c.Name), d.Frame.Output(output, d.Width-4))
		case c.IsEvidence() && whole:
			d.quote("", d.Frame.Output(output, d.Width-4))
		case didNotPass(c) && (whole || c.Summary == "") && output != c.Summary:
			rows := d.Frame.Output(output, d.Width-4)
			d.quote("", rows[max(0, len(rows)-outputRows):])
		}
	}
}

// The labels of the checks that have no result, before an attempt ends and after.
const toRun, notRun = "to run:", "not run:"

// checks omits the reasons for skipped checks if they would crowd the diff. The full record always has them.
func (d *Detail) checks(checks []task.Check, pending string) []styled.Line {
	if rows := checkRows(checks, pending, d.Width, true); len(rows) <= d.checksRoom() || d.Record != nil {
		return rows
	}
	return checkRows(checks, pending, d.Width, false)
}

func (d *Detail) checksRoom() int { return max(1, d.Height/12) }

// checkRows lists results across the page, and then, under a label, the commands that have none.
func checkRows(checks []task.Check, pending string, width int, reasons bool) []styled.Line {
	var results, commands []styled.Line
	for _, c := range checks {
		m, name := checkBadge(c.Status), styled.Muted(layout.OneLine(c.Name))
		switch {
		case c.Name == task.Rehearsal && c.Status == task.NotRun:
			m, name = layout.Busy(""), styled.Muted("rehearsing…")
		case c.Status == task.NotRun:
			commands = append(commands, styled.Muted(pending+" "+layout.OneLine(cmp.Or(c.Command, c.Name))).Cut(width)) // The diff needs the rows more.
			pending = m.Symbol
			continue
		case c.Status == task.Skip && reasons:
			m.Word = strings.TrimSuffix("skipped: "+layout.OneLine(c.Summary), ": ")
		}
		results = append(results, styled.Join(" ", m.Glyph(), name, m.Label()))
	}
	return styled.Flow(append(results, commands...), "  ", width)
}
