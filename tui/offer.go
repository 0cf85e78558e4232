package tui

import (
	"fmt"
	"slices"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/diffview"
	"mechanic/tui/styled"
)

// offer shows the attempt that waits for a decision, as the person has chosen it so far.
func (s *story) offer(a *task.Attempt) {
	option, r := s.review.chosen(a), s.review
	s.space()
	s.exchange(a)
	s.space()
	s.focus = s.next()
	s.reviews(a)
	s.problems(a, true)
	s.add(styled.Flow(aboutOffer(a, r), " · ", s.width)...)
	s.say(styled.Muted(oneLine(a.Reason)))
	s.asked.from, s.crux = s.next(), span{s.next(), s.next() + 1}
	if option.Diff == "" {
		s.say(styled.Cat(styled.Bold(themes.Text, "No edit is needed."), styled.Muted(" Approve to check the files as they are.")))
	} else {
		view := s.diff(option.Diff, diffview.Marks{Choosing: true, Current: r.hunk, Skipped: r.skipped})
		s.aim(view)
	}
	s.asked.to = s.rows
	s.foot = s.checks(a)
	if n := len(r.skipped); n > 0 {
		s.foot = append(s.foot, styled.As(themes.Warn, fmt.Sprintf("⊘ %d of %d hunks skipped", n, r.hunks)))
	}
}

// aboutOffer says who made an attempt and how, where there is more to say than that the model did.
func aboutOffer(a *task.Attempt, r *review) []styled.Line {
	about := []styled.Line{authorOf(a), styled.Text(oneLine(r.chosen(a).Summary))}
	if a.Doubt != "" {
		about = append(about, styled.As(themes.Warn, oneLine(a.Doubt)))
	} else if a.By == task.Rule && !a.Sure && !a.Provable {
		about = append(about, styled.As(themes.Warn, "unsure"))
	}
	if len(a.Others) > 0 {
		about = append(about, styled.As(themes.Accent, fmt.Sprintf("alternative %d of %d", r.option+1, len(a.Others)+1)))
	}
	about = slices.DeleteFunc(about, func(part styled.Line) bool { return len(part) == 0 })
	if a.Number > 1 && len(about) > 0 {
		about[0] = styled.Cat(asking("").glyph(), styled.Text(fmt.Sprintf(" attempt %d  ", a.Number)), about[0])
	}
	return about
}

// aim keeps the marked hunk's change in sight. Context alone is not what a decision is about.
func (s *story) aim(view *diffview.View) {
	r, top := s.review, s.asked.from
	if r.hunks = view.Hunks(); r.hunks == 0 {
		return
	}
	if r.hunk > 0 {
		s.focus = top + view.HunkRow(r.hunk)
	}
	s.asked.from, s.crux = changeOf(view, 0, top).from, changeOf(view, r.hunk, top)
}
