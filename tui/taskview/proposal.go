package taskview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/diffview"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// Decision identifies what the user is asked to approve. A change to any field makes it a new one.
type Decision struct {
	task    int64
	state   task.State
	Attempt int
	option  int
	text    string // the diff, or the action
}

// DecisionOf returns what a task asks now.
func DecisionOf(t *task.Task) Decision {
	d := Decision{task: t.ID, state: t.State}
	if action := t.PendingAction(); action != nil {
		d.text = action.Name + action.Note + action.Detail
	} else if a := PendingAttempt(t); a != nil {
		d.Attempt, d.text = a.Number, a.Diff
	}
	return d
}

// Choices is what the user has picked in a diff that waits for approval.
type Choices struct {
	Decision Decision
	Option   int  // 0 is the attempt's own diff, and the rest are its alternatives
	Hunks    int  // as last drawn
	Hunk     int  // the marked one
	Picking  bool // the user has marked or skipped a hunk, so the page follows the mark
	Skipped  map[int]bool
}

// Shown is the decision on screen, with the alternative that is shown.
func (c *Choices) Shown() Decision {
	d := c.Decision
	d.option = c.Option
	return d
}

// AllSkipped reports whether no hunk is left to approve.
func (c *Choices) AllSkipped() bool { return c.Hunks > 0 && len(c.Skipped) == c.Hunks }

// Chosen is the diff on screen: the attempt's own, or one of its alternatives.
func (c *Choices) Chosen(a *task.Attempt) task.Option {
	if c.Option == 0 || c.Option > len(a.Others) {
		return a.Option
	}
	return a.Others[c.Option-1]
}

// proposal shows the attempt that waits for a decision, with the user's choices so far.
func (d *Detail) proposal(a *task.Attempt) {
	option, c := d.Choices.Chosen(a), d.Choices
	d.BlankLine()
	d.promptAndReply(a)
	d.BlankLine()
	d.Focus = d.Next()
	d.reviews(a)
	option.Checks = a.Checks // the plan is the same for each
	d.problems(option.Results(), true)
	d.Add(styled.Flow(proposalNotes(d.Task, a, c), " · ", d.Width)...)
	d.Paragraph(styled.Muted(layout.OneLine(a.Reason)))
	d.DecisionRows.From, d.KeyRows = d.Next(), layout.Span{From: d.Next(), To: d.Next() + 1}
	switch {
	case option.Diff == "" && option.Summary != "":
		d.Paragraph(styled.Cat(styled.Bold(themes.Text, "No edit is proposed."), styled.Muted(" Approve to regenerate, and check the result.")))
	case option.Diff == "":
		d.Paragraph(styled.Cat(styled.Bold(themes.Text, "No edit is needed."), styled.Muted(" Approve to check the files as they are.")))
	default:
		d.focusHunk(d.diff(option.Diff, diffview.Marks{Choosing: true, Current: c.Hunk, Skipped: c.Skipped}))
	}
	d.DecisionRows.To = d.Rows
	d.plan(option.Results())
	if n := len(c.Skipped); n > 0 {
		d.Footer = append(d.Footer, styled.As(themes.Warn, fmt.Sprintf("⊘ %d of %d hunks skipped", n, c.Hunks)))
	}
}

// plan keeps the checks in sight. Commands that would take rows from a long diff go under it.
func (d *Detail) plan(checks []task.Check) {
	d.Footer = d.checks(checks, toRun)
	var results, commands []task.Check
	for _, c := range checks {
		if c.Status == task.NotRun && c.Name != task.Rehearsal {
			commands = append(commands, c)
		} else {
			results = append(results, c)
		}
	}
	if len(commands) > 1 && len(d.Footer) > d.checksRoom() && d.Rows+len(d.Footer) > d.Height {
		d.BlankLine()
		d.Add(d.checks(commands, toRun)...)
		count := task.Check{Name: fmt.Sprint(len(commands), " commands, listed under the diff"), Status: task.NotRun}
		d.Footer = d.checks(append(results, count), toRun)
	}
}

// proposalNotes gives the author, summary and doubts of an attempt. The model is not named as the author.
// It leaves out what the task's message or reason says already, since the diff needs the rows.
func proposalNotes(t *task.Task, a *task.Attempt, c *Choices) []styled.Line {
	notes, option := []styled.Line{authorOf(a)}, c.Chosen(a)
	if !strings.HasSuffix(t.Message, option.Summary) {
		notes = append(notes, styled.Text(layout.OneLine(option.Summary)))
	}
	if warning := cmp.Or(option.Flag, a.Doubt); !strings.Contains(t.Reason, warning) {
		notes = append(notes, styled.As(themes.Warn, layout.OneLine(warning)))
	} else if warning == "" && a.By == task.Rule && !a.Sure && !a.Provable {
		notes = append(notes, styled.As(themes.Warn, "unsure"))
	}
	var earlier []string // such as an issue's test, which the same approval pushes
	for _, change := range t.Kept() {
		if t.OnBranch() && !slices.Contains(earlier, change.Path) {
			earlier = append(earlier, change.Path)
		}
	}
	if earlier != nil {
		notes = append(notes, styled.As(themes.Accent, "↑ goes with the change to "+strings.Join(earlier, ", ")))
	}
	if len(a.Others) > 0 {
		notes = append(notes, styled.As(themes.Accent, fmt.Sprintf("alternative %d of %d", c.Option+1, len(a.Others)+1)))
	}
	notes = slices.DeleteFunc(notes, func(part styled.Line) bool { return len(part) == 0 })
	if isRetry(t, a) && len(notes) > 0 {
		notes[0] = styled.Cat(layout.Waiting("").Glyph(), styled.Text(" "+nameOf(a)+"  "), notes[0])
	}
	return notes
}

// focusHunk scrolls to the marked hunk's changed rows. Seeing only context rows does not count as seeing the diff.
func (d *Detail) focusHunk(diff placedDiff) {
	c := d.Choices
	c.Hunks = diff.Hunks()
	if c.Hunks == 0 {
		return
	}
	d.DecisionRows.From, d.KeyRows = diff.changedRows(0).From, diff.opening()
	if c.Picking {
		d.Focus, d.KeyRows = diff.top+diff.HunkRow(c.Hunk), diff.changedRows(c.Hunk)
	}
}
