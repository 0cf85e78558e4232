package taskview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// Detail writes one task onto a page: the finding, then the attempts, then the status.
type Detail struct {
	*layout.Page
	Frame   *layout.Frame
	Board   *Board
	Task    *task.Task
	Choices *Choices   // nil where nothing can be decided
	Record  *task.Task // set to show prompts, replies and all output

	DecisionRows layout.Span // the rows that a decision is about
}

// Write fills the page.
func (d *Detail) Write() {
	d.heading()
	d.finding()
	d.steps()
	if live := d.Board.liveOf(d.Task); live != nil {
		d.live(live)
	}
	if d.Record != nil {
		d.timeline()
	}
	d.status()
}

func (d *Detail) heading() {
	t := d.Task
	d.Title, d.Note = styled.Bold(themes.Text, TitleOf(t)), styled.Muted(fmt.Sprint("task ", t.ID))
	if a := t.Last(); a != nil && a.Tries > 1 && t.State == task.Waiting && isRetry(t, a) {
		// A retry allows more attempts, and their numbers continue.
		d.Note = styled.Muted(fmt.Sprintf("attempt %d of %d", a.Number, a.Number+a.Tries-a.Try))
		if a.Candidate > 1 {
			d.Note = styled.Muted(nameOf(a))
		}
	}
	// The message goes in the border. If it is cut there, it also opens the text.
	message := layout.OneLine(t.Message)
	whole := styled.Join(" · ", d.Title, styled.Text(message))
	if strings.HasPrefix(message, TitleOf(t)) {
		whole = styled.Bold(themes.Text, message)
	}
	room := d.TitleRoom - d.Note.Width()
	d.Title = whole.Cut(room)
	if whole.Width() <= room {
		return
	}
	if t.Kind != task.Log || !strings.Contains(t.Detail, message) { // A trace opens with it.
		d.Paragraph(styled.Text(message))
	}
}

// isRetry reports whether an earlier attempt was made at the same step.
func isRetry(t *task.Task, a *task.Attempt) bool {
	before := t.Attempt(a.Number - 1)
	return before != nil && before.Step == a.Step
}

// steps shows each stage with its attempts. A task of one step needs no heading for it.
func (d *Detail) steps() {
	t := d.Task
	staged := len(t.Steps) > 1 || t.PendingAction() != nil || t.OnBranch() && PendingAttempt(t) == nil
	attemptsOf := func(wanted func(step string) bool) {
		for i := range t.Attempts {
			if wanted(t.Attempts[i].Step) {
				d.attempt(&t.Attempts[i])
			}
		}
	}
	for i := range t.Steps {
		step := &t.Steps[i]
		if staged {
			d.step(step)
		} else {
			d.Add(d.Frame.Markdown(step.Detail, d.Width)...)
		}
		attemptsOf(func(name string) bool { return name == step.Name })
	}
	attemptsOf(func(name string) bool { return t.Step(name) == nil })
}

func (d *Detail) step(step *task.Step) {
	from, badge := d.Next(), stepBadge(step.Status)
	switch {
	case step.Status == task.StepRunning && PendingAttempt(d.Task) != nil:
		badge = layout.Waiting("")
	case (step.Status == task.StepRunning || step.Status == task.StepWaiting) && !d.Task.State.Open():
		badge = layout.Skipped("")
	}
	note := styled.Text(layout.OneLine(step.Note))
	if PendingAttempt(d.Task) != nil && step.Note == d.Task.Reason { // The page's footer has it.
		note = nil
	}
	d.Item(badge, styled.Join("  ", styled.Bold(themes.Text, step.Name), note))
	d.Indent(2, d.Frame.Markdown(step.Detail, d.Width-2))
	if step == d.Task.PendingAction() {
		d.Focus, d.DecisionRows = from, layout.Span{From: from, To: d.Rows}
	} else if step.Status == task.StepFailed && len(d.Task.Attempts) == 0 {
		d.Focus = from
	}
}

func (d *Detail) timeline() {
	d.BlankLine()
	for _, e := range d.Task.Events {
		at := styled.Muted(e.At.In(d.Frame.Now.Location()).Format("15:04:05") + "  ")
		d.Add(styled.Hang(at, styled.Text(layout.OneLine(e.Text)), d.Width)...)
	}
}

// status puts the task's state and its reason in the page's footer.
func (d *Detail) status() {
	t, badge := d.Task, TaskBadge(d.Task)
	switch {
	case t.PendingAction() != nil:
		d.footnote(badge, "Go ahead? An action cannot be undone.")
	case t.State == task.Running:
		d.phase(d.Board.liveOf(t))
	case t.State == task.Waiting && t.Reason != "":
		d.footnote(badge, t.Reason)
	case t.State == task.Waiting:
	case t.State == task.Queued:
		d.footnote(badge, cmp.Or(t.Blocked, t.Reason, d.whyQueued()))
	case t.State == task.Quarantined:
		d.footnote(badge, cmp.Or(unrepeatedReason(t), doubters(t.Last())))
	case t.State == task.Undone: // Omit the labels: they describe the change, not the undo.
		d.footnote(badge, unrepeatedReason(t))
	default:
		words := append([]string{string(t.State)}, t.Labels...)
		badge.Word = strings.Join(words, ", ")
		d.footnote(badge, cmp.Or(unrepeatedReason(t), revertNote(t)))
	}
	d.nextSteps()
}

// nextSteps says what happens next to a task that did not succeed.
func (d *Detail) nextSteps() {
	t := d.Task
	if a := t.Last(); d.Choices != nil && t.InView() && a != nil && a.By == task.Person && a.Outcome == task.Refused {
		d.Footer = append(d.Footer, styled.Cat(styled.Space(2), layout.Hint("e", "carries on from your draft")))
	}
	if t.Backup != "" && !strings.Contains(t.Reason, t.Backup) {
		d.Footer = append(d.Footer, styled.Hang(styled.Space(2), styled.Text("The originals are in "+t.Backup), d.Width)...)
	}
	if t.Standing && t.RetryAt.After(d.Frame.Now) {
		d.Footer = append(d.Footer, styled.Muted("  It is tried again at "+layout.TimeOfDay(t.RetryAt, d.Frame.Now)+"."))
	}
}

// unrepeatedReason is a task's reason, unless its last attempt already shows it.
func unrepeatedReason(t *task.Task) string {
	a := t.Last()
	quotes := func(text string) bool { return text != "" && strings.HasSuffix(t.Reason, ": "+text) }
	if a != nil && (t.Reason == a.Summary ||
		slices.ContainsFunc(a.Checks, func(c task.Check) bool { return didNotPass(c) && quotes(c.Summary) }) ||
		slices.ContainsFunc(a.Reviews, func(r task.Review) bool { return quotes(r.Reason) })) {
		return ""
	}
	return t.Reason
}

// doubters names the reviewers that did not approve. Their reasons are above the diff, and may be out of sight.
func doubters(a *task.Attempt) string {
	if a == nil {
		return ""
	}
	var names []string
	for _, r := range a.Reviews {
		if r.Verdict != task.Approve {
			names = append(names, r.Reviewer+" "+verdictBadge(r.Verdict).Word)
		}
	}
	return strings.Join(names, ", ")
}

func revertNote(t *task.Task) string {
	if t.State == task.Reverted && t.Standing && t.Backup == "" && !t.OnBranch() {
		return "The files are as they were."
	}
	return ""
}

func (d *Detail) whyQueued() string {
	switch {
	case d.Task.Start == task.OnRequest:
		return "It starts when you press s."
	case d.Board.Status.Paused:
		return "mechanic is paused; s starts this one."
	}
	return "Enter starts it now."
}

func (d *Detail) footnote(m layout.Badge, text string) {
	words := styled.Join("  ", styled.Bold(m.Role, m.Word), styled.Text(layout.OneLine(text)))
	d.Footer = append(d.Footer, styled.Hang(styled.Cat(m.Glyph(), styled.Space(1)), words, d.Width)...)
}

// finding says what was found, and where.
func (d *Detail) finding() {
	t := d.Task
	detail, place := t.Detail, fmt.Sprint(t.File, ":", t.Line)
	if t.Kind == task.Log && d.Record == nil {
		detail = shortTrace(detail, d.Board.Status.Root)
	}
	quoted := strings.Contains(detail, "\n"+place+"\n") || strings.Contains(detail, "\n"+place+":") // by a trace or a compiler
	if t.File != "" && t.Line > 0 && !quoted {
		if t.Column > 0 {
			place += fmt.Sprint(":", t.Column)
		}
		d.Paragraph(styled.Muted(place))
	}
	d.Add(d.Frame.Markdown(detail, d.Width)...)
	// Show probes only for an outage: beside a bug in the code they would mislead.
	if t.Kind == task.Log && t.InView() && t.Blocked != "" {
		d.BlankLine()
		WriteBadProbes(d.Page, probesFor(d.Board.Status.Probes, t.Address))
	}
	d.BlankLine()
}

// probesFor returns the bad probes of an address, else all the bad ones.
func probesFor(probes []task.Probe, address string) []task.Probe {
	bad := BadProbes(probes)
	same := slices.DeleteFunc(slices.Clone(bad), func(p task.Probe) bool { return address == "" || p.Address != address })
	if len(same) > 0 {
		return same
	}
	return bad
}

// shortTrace folds Node's own frames and strips the project's folder.
// In a narrow pane they would push the error itself out of sight.
func shortTrace(trace, root string) string {
	const folded = "    … inside Node\n"
	var lines []string
	for line := range strings.Lines(trace) {
		frame := strings.TrimSpace(line)
		if strings.HasPrefix(frame, "at node:") || strings.HasPrefix(frame, "at ") && strings.Contains(frame, " (node:") {
			line = folded
		} else if len(root) > 1 {
			line = strings.ReplaceAll(strings.ReplaceAll(line, "file://"+root+"/", ""), root+"/", "")
		}
		lines = append(lines, line)
	}
	return strings.Join(slices.CompactFunc(lines, func(a, b string) bool { return a == folded && b == folded }), "")
}

func BadProbes(probes []task.Probe) []task.Probe {
	return slices.DeleteFunc(slices.Clone(probes), func(p task.Probe) bool { return !p.State.Bad() })
}

// WriteBadProbes lists bad probes, each with its detail.
func WriteBadProbes(pg *layout.Page, bad []task.Probe) {
	for _, p := range bad {
		badge := HealthBadge(p.State)
		pg.Item(badge, styled.Join("  ", styled.As(badge.Role, "probe "+p.Name+" is "+badge.Word), styled.Muted(layout.OneLine(p.Detail))))
	}
}
