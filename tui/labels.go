package tui

import (
	"fmt"

	"mechanic/internal/task"
)

// label says in a word or two what a key would do now, or nothing to stay out of
// the footer. It is asked only while the key can act.
type label func(*model) string

func word(text string) label { return func(*model) string { return text } }

func startLabel(m *model) string {
	if m.selected().State == task.Queued {
		return "start"
	}
	return "start again"
}

func rejectLabel(m *model) string {
	switch t := m.selected(); {
	case t.State == task.Running:
		return "stop"
	case t.Backup != "":
		return "dismiss"
	}
	return "reject"
}

func skipLabel(m *model) string {
	if r := m.tasks.reviewOf(m.selected()); r.skipped[r.hunk] {
		return "take back"
	}
	return "skip hunk"
}

// ofFailure names the failed attempt when a later one is on screen, or the key would seem to be about that.
func ofFailure(verb string) label {
	return func(m *model) string {
		if t := m.selected(); t.LastFailed() != t.Last() {
			return fmt.Sprint(verb, " attempt ", t.LastFailed().Number)
		}
		return verb
	}
}

func recordLabel(m *model) string {
	if m.record().id == m.selected().ID {
		return "short record"
	}
	return "full record"
}

func resumeLabel(m *model) string {
	if m.board.status.Paused {
		return "resume"
	}
	return ""
}

func quitLabel(m *model) string {
	if m.sheet != nil {
		return "close"
	}
	return "quit"
}
