package tui

import (
	"cmp"
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/styled"
)

// mark is how a state shows: a glyph and a word, which survive NO_COLOR, and a colour.
type mark struct {
	symbol, word string
	role         themes.Role
}

func (m mark) glyph() styled.Line { return styled.As(m.role, m.symbol) }
func (m mark) line() styled.Line  { return styled.As(m.role, m.symbol+" "+m.word) }

// label is the word alone. Beside its glyph, only one that wants attention needs its colour.
func (m mark) label() styled.Line {
	if m.role == themes.Good {
		return styled.Muted(m.word)
	}
	return styled.As(m.role, m.word)
}

func good(word string) mark    { return mark{"✓", word, themes.Good} }
func failed(word string) mark  { return mark{"✕", word, themes.Bad} }
func busy(word string) mark    { return mark{"◐", word, themes.Accent} }
func asking(word string) mark  { return mark{"▸", word, themes.Warn} }
func doubted(word string) mark { return mark{"?", word, themes.Warn} }
func ahead(word string) mark   { return mark{"·", word, themes.Muted} }
func passed(word string) mark  { return mark{"–", word, themes.Muted} }

func taskMark(t *task.Task) mark {
	word := string(t.State)
	switch {
	case t.Backup != "":
		return failed("conflict")
	case t.State == task.Queued && t.Blocked != "":
		return mark{"⊘", "blocked", themes.Muted}
	case t.State == task.Queued && t.Start == task.OnRequest:
		return mark{"○", "eligible", themes.Muted}
	case t.State.Succeeded():
		return successMark(t)
	}
	switch t.State {
	case task.Queued:
		return mark{"○", word, themes.Text}
	case task.Running:
		return busy(word)
	case task.Waiting:
		return asking("needs you")
	case task.Quarantined:
		return doubted(word)
	case task.Reverted, task.Failed:
		return failed(word)
	case task.Undone:
		return mark{"↶", word, themes.Muted}
	}
	return passed(word)
}

// successMark is green only if a check proved the change.
func successMark(t *task.Task) mark {
	for _, label := range []string{task.Unverified, task.Unproven} {
		if slices.Contains(t.Labels, label) {
			return mark{"✓", label, themes.Warn}
		}
	}
	for _, label := range []string{task.ByHand, task.ByRule} {
		if slices.Contains(t.Labels, label) {
			return good(label)
		}
	}
	return good(string(t.State))
}

func stepMark(status task.StepStatus) mark {
	switch status {
	case task.StepDone:
		return good("done")
	case task.StepFailed:
		return failed("failed")
	case task.StepWaiting:
		return asking("needs you")
	}
	return busy("running")
}

func checkMark(status task.CheckStatus) mark {
	switch status {
	case task.Pass:
		return good("")
	case task.Fail:
		return failed("failed")
	case task.Broken:
		return failed("cannot run")
	case task.Unclear:
		return doubted("unclear")
	case task.Skip:
		return passed("skipped")
	}
	return ahead("")
}

func verdictMark(verdict task.Verdict) mark {
	switch verdict {
	case task.Approve:
		return good("approves")
	case task.Reject:
		return failed("rejects")
	}
	return doubted("is unsure")
}

func healthMark(h task.Health) mark {
	switch h {
	case task.OK:
		return mark{"●", "ok", themes.Good}
	case task.Degraded:
		return mark{"◐", "degraded", themes.Warn}
	case task.Down:
		return failed("down")
	case task.Off:
		return mark{"○", "off", themes.Muted}
	}
	return ahead("unknown")
}

// titleOf prefers a rule's name for a slip to the parser's message, which is longer and says less.
func titleOf(t *task.Task) string {
	if a := t.Last(); t.Kind == task.Syntax && a != nil && a.By == task.Rule && a.Summary != "" {
		slip, _, _ := strings.Cut(a.Summary, " on line ")
		return oneLine(slip)
	}
	return oneLine(cmp.Or(t.Title, t.Node, t.Message))
}

// bygone reports whether a task in the checkout failed, and its finding is no longer its to fix.
func bygone(t *task.Task) bool {
	return (t.State == task.Reverted || t.State == task.Failed) && !t.InView() && !t.Kind.Background()
}
