package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/styled"
)

// story writes one task onto a page, to be read downward: what was found, what was
// tried, and where that stands.
type story struct {
	*page
	canvas *canvas
	board  *board
	task   *task.Task
	review *review    // nil where nothing can be decided
	full   *task.Task // set to show prompts, replies and all output

	asked span // the rows that a decision is about
}

func (s *story) write() {
	s.heading()
	s.finding()
	s.steps()
	if live := s.board.liveOf(s.task); live != nil {
		s.live(live)
	}
	if s.full != nil {
		s.timeline()
	}
	s.standing()
}

func (s *story) heading() {
	t := s.task
	s.title, s.note = styled.Bold(themes.Text, titleOf(t)), styled.Muted(fmt.Sprint("#", t.ID))
	if a := t.Last(); a != nil && a.Tries > 1 && t.State == task.Waiting {
		// Asking again renews the allowance, and the attempts go on counting.
		s.note = styled.Muted(fmt.Sprintf("attempt %d of %d", a.Number, a.Number+a.Tries-a.Try))
	}
	// The message goes in the border if it fits there, and otherwise opens the text.
	message := oneLine(t.Message)
	whole := styled.Join(" · ", s.title, styled.Text(message))
	if strings.HasPrefix(message, titleOf(t)) {
		whole = styled.Bold(themes.Text, message)
	}
	if whole.Width()+s.note.Width() <= s.titleRoom {
		s.title = whole
	} else if t.Kind != task.Log || !strings.Contains(t.Detail, message) { // A trace opens with it.
		s.say(styled.Text(message))
	}
}

// steps shows each stage with its attempts. A task of one step needs no heading for it.
func (s *story) steps() {
	t := s.task
	staged := t.Kind.Background() || len(t.Steps) > 1 || t.PendingAction() != nil
	attemptsOf := func(wanted func(step string) bool) {
		for i := range t.Attempts {
			if wanted(t.Attempts[i].Step) {
				s.attempt(&t.Attempts[i])
			}
		}
	}
	for i := range t.Steps {
		step := &t.Steps[i]
		if staged {
			s.step(step)
		} else {
			s.add(s.canvas.markdown(step.Detail, s.width)...)
		}
		attemptsOf(func(name string) bool { return name == step.Name })
	}
	attemptsOf(func(name string) bool { return t.Step(name) == nil })
}

func (s *story) step(step *task.Step) {
	from, mark := s.next(), stepMark(step.Status)
	switch {
	case step.Status == task.StepRunning && pending(s.task) != nil:
		mark = asking("")
	case (step.Status == task.StepRunning || step.Status == task.StepWaiting) && !s.task.State.Open():
		mark = passed("")
	}
	s.item(mark, styled.Join("  ", styled.Bold(themes.Text, step.Name), styled.Text(oneLine(step.Note))))
	s.indent(2, s.canvas.markdown(step.Detail, s.width-2))
	if step == s.task.PendingAction() {
		s.focus, s.asked = from, span{from, s.rows}
	} else if step.Status == task.StepFailed && len(s.task.Attempts) == 0 {
		s.focus = from
	}
}

func (s *story) timeline() {
	s.space()
	for _, e := range s.task.Events {
		at := styled.Muted(e.At.In(s.canvas.now.Location()).Format("15:04:05") + "  ")
		s.add(styled.Hang(at, styled.Text(oneLine(e.Text)), s.width)...)
	}
}

// standing puts where the task stands, and why, in the page's foot.
func (s *story) standing() {
	t, mark := s.task, taskMark(s.task)
	switch {
	case t.PendingAction() != nil:
		s.footnote(mark, "Go ahead? An action cannot be undone.")
	case t.State == task.Running:
		s.phase(s.board.liveOf(t))
	case t.State == task.Waiting && t.Reason != "":
		s.footnote(mark, t.Reason)
	case t.State == task.Waiting:
	case t.State == task.Queued:
		s.footnote(mark, cmp.Or(t.Blocked, t.Reason, s.whyQueued()))
	case t.State == task.Undone: // Its labels were about the change, and would seem to be about the undoing.
		s.footnote(mark, untold(t))
	default:
		words := append([]string{string(t.State)}, t.Labels...)
		mark.word = strings.Join(words, ", ")
		s.footnote(mark, cmp.Or(untold(t), reassurance(t)))
	}
	s.aftermath()
}

// aftermath adds what a person would ask next about a task that did not succeed.
func (s *story) aftermath() {
	t := s.task
	if a := t.Last(); s.review != nil && t.InView() && a != nil && a.By == task.Person && a.Outcome == task.Refused {
		s.foot = append(s.foot, styled.Cat(styled.Space(2), hint("e", "carries on from your draft")))
	}
	if s.review != nil && bygone(t) {
		s.foot = append(s.foot, styled.Muted("  Nothing is left to decide here."))
	}
	if t.Backup != "" && !strings.Contains(t.Reason, t.Backup) {
		s.foot = append(s.foot, styled.Hang(styled.Space(2), styled.Text("The originals are in "+t.Backup), s.width)...)
	}
	if t.Standing && t.RetryAt.After(s.canvas.now) {
		s.foot = append(s.foot, styled.Muted("  It is tried again at "+clock(t.RetryAt, s.canvas.now)+"."))
	}
}

// untold is a task's reason, unless its last attempt has just said the same.
func untold(t *task.Task) string {
	a := t.Last()
	quotes := func(text string) bool { return text != "" && strings.HasSuffix(t.Reason, ": "+text) }
	if a != nil && (t.Reason == a.Summary ||
		slices.ContainsFunc(a.Checks, func(c task.Check) bool { return troubled(c) && quotes(c.Summary) }) ||
		slices.ContainsFunc(a.Reviews, func(r task.Review) bool { return quotes(r.Reason) })) {
		return ""
	}
	return t.Reason
}

func reassurance(t *task.Task) string {
	if t.State == task.Reverted && t.Standing && t.Backup == "" && !t.Kind.Background() {
		return "The files are as they were."
	}
	return ""
}

func (s *story) whyQueued() string {
	switch {
	case s.task.Start == task.OnRequest:
		return "It starts when you press s."
	case s.board.status.Paused:
		return "mechanic is paused; s starts this one."
	}
	return "Enter starts it now."
}

func (s *story) footnote(m mark, text string) {
	words := styled.Join("  ", styled.Bold(m.role, m.word), styled.Text(oneLine(text)))
	s.foot = append(s.foot, styled.Hang(styled.Cat(m.glyph(), styled.Space(1)), words, s.width)...)
}
