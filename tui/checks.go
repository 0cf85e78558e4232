package tui

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/task"
	"mechanic/tui/styled"
)

// outputRows is how much of a failed check's output shows outside the full record.
const outputRows = 8

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;:]*m`) })

// printed drops a program's colours, and gives each state of a redrawn line its own row.
// No text is lost that way. Any other control character is still shown.
func printed(output string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(colourCode().ReplaceAllString(output, ""))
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
		output := printed(strings.TrimSpace(c.Output))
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
