package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/diffview"
	"mechanic/tui/styled"
)

// outputRows is how much of a failed check's output shows outside the full record.
const outputRows = 8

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
		s.diff(a.Diff, diffview.Marks{})
		s.space()
		s.add(s.checks(a)...)
		s.reviews(a)
		s.space()
	}
}

// offer shows the attempt that waits for a decision, as the person has chosen it so far.
func (s *story) offer(a *task.Attempt) {
	option, r := s.review.chosen(a), s.review
	s.space()
	s.exchange(a)
	s.focus = s.next()
	s.reviews(a)
	s.problems(a, true)
	about := styled.Join(" · ", authorOf(a), styled.Text(oneLine(option.Summary)))
	if a.Number > 1 && len(about) > 0 {
		about = styled.Join("  ", styled.Cat(asking("").glyph(), styled.Text(fmt.Sprint(" attempt ", a.Number))), about)
	}
	if len(a.Others) > 0 {
		about = styled.Join(" · ", about, styled.As(themes.Accent, fmt.Sprintf("alternative %d of %d", r.option+1, len(a.Others)+1)))
	}
	s.say(about)
	s.say(styled.Muted(oneLine(a.Reason)))
	s.askedFrom, s.crux = s.next(), s.next()
	if option.Diff == "" {
		s.say(styled.Cat(styled.Bold(themes.Text, "No edit is needed."), styled.Muted(" Approve to check the files as they are.")))
	} else {
		view := s.diff(option.Diff, diffview.Marks{Choosing: true, Current: r.hunk, Skipped: r.skipped})
		s.aim(view)
	}
	s.askedTo = s.rows
	s.foot = s.checks(a)
	if n := len(r.skipped); n > 0 {
		s.foot = append(s.foot, styled.As(themes.Warn, fmt.Sprintf("⊘ %d of %d hunks skipped", n, r.hunks)))
	}
}

// aim keeps the marked hunk's change in sight. Context alone is not what a decision is about.
func (s *story) aim(view *diffview.View) {
	r, top := s.review, s.askedFrom
	if r.hunks = view.Hunks(); r.hunks == 0 {
		return
	}
	if r.hunk > 0 {
		s.focus = top + view.HunkRow(r.hunk)
	}
	s.askedFrom, s.crux = top+view.ChangeRow(0), top+view.ChangeRow(r.hunk)
}

func (s *story) diff(unified string, marks diffview.Marks) *diffview.View {
	view := s.canvas.diff(unified, s.width)
	s.addBlock(block{view.Len(), func(i int) styled.Line { return view.Row(i, marks, &s.canvas.colours) }})
	return view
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

func troubled(c task.Check) bool {
	return c.Status == task.Fail || c.Status == task.Broken || c.Status == task.Unclear
}

func failure(a *task.Attempt) string {
	text := "a check failed"
	if i := slices.IndexFunc(a.Checks, troubled); i >= 0 {
		c := a.Checks[i]
		if text = c.Name + " " + checkMark(c.Status).word; c.Took > 0 && c.Status != task.Broken {
			text += " in " + brief(c.Took)
		}
	}
	return text
}

// problems says why checks did not pass, with the end of their output if whole.
func (s *story) problems(a *task.Attempt, whole bool) {
	for _, c := range a.Checks {
		output := strings.TrimSpace(c.Output)
		if troubled(c) {
			s.indent(2, s.canvas.output(c.Summary, s.width-2))
		}
		if s.full != nil {
			s.quote(cmp.Or(c.Command, c.Name), s.canvas.output(output, s.width-4))
		} else if troubled(c) && (whole || c.Summary == "") && output != c.Summary {
			rows := s.canvas.output(output, s.width-4)
			s.quote("", rows[max(0, len(rows)-outputRows):])
		}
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
	s.addBlock(block{len(rows), func(i int) styled.Line { return styled.Cat(styled.As(themes.Border, "  │ "), rows[i]) }})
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

// checks leaves why a check was skipped to the full record, if that would crowd the diff.
func (s *story) checks(a *task.Attempt) []styled.Line {
	if rows := checkRows(a.Checks, s.width, true); len(rows) <= 3 || s.full != nil {
		return rows
	}
	return checkRows(a.Checks, s.width, false)
}

// checkRows lists checks across the page. One that has yet to run shows what it will run.
func checkRows(checks []task.Check, width int, reasons bool) []styled.Line {
	var items []styled.Line
	for _, c := range checks {
		m, name := checkMark(c.Status), styled.Muted(oneLine(c.Name))
		switch {
		case c.Status == task.NotRun:
			name = styled.Muted(oneLine(cmp.Or(c.Command, c.Name))).Cut(width - 2) // The diff needs the rows more.
		case c.Status == task.Skip && reasons:
			m.word = strings.TrimSuffix("skipped: "+oneLine(c.Summary), ": ")
		}
		items = append(items, styled.Join(" ", m.glyph(), name, m.label()))
	}
	return styled.Flow(items, "  ", width)
}
