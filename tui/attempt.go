package tui

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/diffview"
	"mechanic/tui/styled"
)

// attempt shows the latest attempt whole, and an earlier one as a line or two unless it was kept.
func (s *story) attempt(a *task.Attempt) {
	latest := a == s.task.Last()
	if latest && s.task.PendingAction() == nil {
		s.focus = s.next()
	}
	if a == pending(s.task) && s.review != nil {
		s.offer(a)
		return
	}
	whole := s.full != nil || a.Outcome == task.Kept || latest && (s.task.State != task.Running || a.Outcome == task.Approved)
	s.outcome(a, whole)
	s.exchange(a)
	s.problems(a, whole)
	mayRecheck := a == s.task.LastFailed() && s.task.Standing && s.task.State != task.Undone
	if whole || mayRecheck {
		s.space()
		top := s.next()
		if view := s.diff(a.Diff, diffview.Marks{}); latest && a.Outcome == task.Kept && view.Hunks() > 0 {
			s.crux = changeOf(view, 0, top)
		}
		s.space()
		s.add(s.checks(a)...)
		s.reviews(a)
		s.space()
	}
}

func (s *story) diff(unified string, marks diffview.Marks) *diffview.View {
	view := s.canvas.diff(unified, s.width)
	s.addBlock(block{view.Len(), func(i int) styled.Line { return view.Row(i, marks, &s.canvas.colours) }, view.FileAt})
	return view
}

// changeOf finds a hunk's changed rows on a page where its diff begins at top.
func changeOf(view *diffview.View, hunk, top int) span {
	from, to := view.ChangeRows(hunk)
	return span{top + from, top + to}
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
		return styled.Muted("the files as they were")
	}
	return nil
}

func (s *story) outcome(a *task.Attempt, whole bool) {
	var m mark
	reason := oneLine(a.Reason)
	switch a.Outcome {
	case task.Kept:
		m = good("kept")
	case task.Approved:
		m = busy("approved")
	case task.Undecided:
		m = ahead("proposed")
	case task.Refused:
		m = failed("refused")
	case task.CheckFailed:
		if m = failed(failure(a)); a.By != task.Nobody && !s.task.Kind.Background() && s.task.Backup == "" {
			m.word += ", reverted"
		}
		if slices.ContainsFunc(a.Checks, troubled) {
			reason = "" // The check says it better.
		}
	default:
		m = passed("dropped")
	}
	name := styled.Text(fmt.Sprint("attempt ", a.Number))
	s.item(m, styled.Join("  ", name, styled.Join(" · ", m.label(), authorOf(a), styled.Muted(oneLine(a.Summary)))))
	if inFoot := a == s.task.Last() && reason == oneLine(s.task.Reason); reason != "" && !inFoot {
		rows := s.canvas.output(a.Reason, s.width-2)
		if !whole {
			rows = rows[:min(len(rows), 3)]
		}
		s.indent(2, rows)
	}
}

// exchange shows what the model was asked and what it said, in the full record.
func (s *story) exchange(a *task.Attempt) {
	if s.full == nil || s.full.Attempt(a.Number) == nil {
		return
	}
	whole, u := s.full.Attempt(a.Number), a.Usage
	prompt, reply := "prompt", "reply"
	if u.OutputTokens > 0 {
		prompt += " · " + english.Plural(u.PromptTokens, "token", "")
		reply += fmt.Sprintf(" · %s in %s · %s", english.Plural(u.OutputTokens, "token", ""), brief(u.Took), u.Model)
	}
	s.quote(prompt, s.canvas.output(whole.Prompt, s.width-4))
	s.quote(reply, s.canvas.output(whole.Reply, s.width-4))
}

// quote sets a program's words behind a bar, so that they cannot pass for the console's.
func (s *story) quote(label string, rows []styled.Line) {
	if len(rows) > 0 && label != "" {
		s.indent(2, styled.Muted(oneLine(label)).Wrap(s.width-2))
	}
	s.addBlock(block{rows: len(rows), row: func(i int) styled.Line { return styled.Cat(styled.As(themes.Border, "  │ "), rows[i]) }})
}

func (s *story) reviews(a *task.Attempt) {
	for _, r := range a.Reviews {
		m := verdictMark(r.Verdict)
		verdict := styled.Join(" ", styled.Bold(themes.Text, r.Reviewer), m.label())
		if r.Confidence > 0 {
			verdict = styled.Join(" · ", verdict, styled.Muted(fmt.Sprintf("confidence %.2g", r.Confidence)))
		}
		s.item(m, verdict)
		s.indent(2, s.canvas.markdown(r.Reason, s.width-2))
	}
	if len(a.Reviews) > 0 {
		s.space()
	}
}
