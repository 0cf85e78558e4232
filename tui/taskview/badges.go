package taskview

import (
	"cmp"
	"slices"
	"strings"

	"mechanic/internal/task"
	"mechanic/themes"
	"mechanic/tui/layout"
)

func TaskBadge(t *task.Task) layout.Badge {
	word := string(t.State)
	switch {
	case t.Backup != "":
		return layout.Failed("conflict")
	case t.State == task.Queued && t.Blocked != "":
		return layout.NewBadge("⊘", "blocked", themes.Muted)
	case Eligible(t):
		return layout.NewBadge("○", "eligible", themes.Muted)
	case t.State.Succeeded():
		return successBadge(t)
	}
	switch t.State {
	case task.Queued:
		return layout.NewBadge("○", word, themes.Text)
	case task.Running:
		return layout.Busy(word)
	case task.Waiting:
		return layout.Waiting("needs you")
	case task.Quarantined:
		return layout.Unclear(word)
	case task.Reverted, task.Failed:
		return layout.Failed(word)
	case task.Undone:
		return layout.NewBadge("↶", word, themes.Muted)
	}
	return layout.Skipped(word)
}

// successBadge is green only if a check proved the change.
func successBadge(t *task.Task) layout.Badge {
	for _, label := range []string{task.Unverified, task.Unproven} {
		if slices.Contains(t.Labels, label) {
			return layout.NewBadge("✓", label, themes.Warn)
		}
	}
	for _, label := range []string{task.ByHand, task.ByRule} {
		if slices.Contains(t.Labels, label) {
			return layout.Good(label)
		}
	}
	return layout.Good(string(t.State))
}

var (
	stepBadges  = map[task.StepStatus]layout.Badge{task.StepDone: layout.Good("done"), task.StepFailed: layout.Failed("failed"), task.StepWaiting: layout.Waiting("needs you")}
	checkBadges = map[task.CheckStatus]layout.Badge{
		task.Pass:    layout.Good(""),
		task.Fail:    layout.Failed("failed"),
		task.Broken:  layout.Failed("cannot run"),
		task.Unclear: layout.Unclear("unclear"),
		task.Skip:    layout.Skipped("skipped"),
	}
	verdictBadges = map[task.Verdict]layout.Badge{task.Approve: layout.Good("approves"), task.Reject: layout.Failed("rejects")}
	healthBadges  = map[task.Health]layout.Badge{
		task.OK:       layout.NewBadge("●", "ok", themes.Good),
		task.Degraded: layout.NewBadge("◐", "degraded", themes.Warn),
		task.Down:     layout.Failed("down"),
		task.Off:      layout.NewBadge("○", "off", themes.Muted),
	}
)

func stepBadge(s task.StepStatus) layout.Badge   { return cmp.Or(stepBadges[s], layout.Busy("running")) }
func checkBadge(s task.CheckStatus) layout.Badge { return cmp.Or(checkBadges[s], layout.Pending("")) }
func verdictBadge(v task.Verdict) layout.Badge {
	return cmp.Or(verdictBadges[v], layout.Unclear("is unsure"))
}

// HealthBadge is the badge of a probe's state.
func HealthBadge(h task.Health) layout.Badge {
	return cmp.Or(healthBadges[h], layout.Pending("unknown"))
}

// TitleOf prefers a rule's name for a syntax error to the parser's message, which is longer and says less.
func TitleOf(t *task.Task) string {
	if a := t.Last(); t.Kind == task.Syntax && a != nil && a.By == task.Rule && a.Summary != "" {
		slip, _, _ := strings.Cut(a.Summary, " on line ")
		return layout.OneLine(slip)
	}
	return layout.OneLine(cmp.Or(t.Title, t.Node, t.Message))
}
