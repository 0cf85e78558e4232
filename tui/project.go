package tui

import (
	"errors"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize/english"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

func (m *model) pause() tea.Cmd {
	if m.board.status.Paused {
		return m.do(api.Command{Op: api.Resume}, m.saying("resumed"))
	}
	return m.do(api.Command{Op: api.Pause}, m.saying("paused: nothing new starts unless you ask"))
}

func (m *model) reload() tea.Cmd { return m.askTrust(m.board.status.Root, false, m.takeUpConfig) }

func (m *model) takeUpConfig() tea.Cmd {
	return m.do(api.Command{Op: api.Reload}, m.saying("the config is reloaded"))
}

func (m *model) noReload() string {
	if !m.board.status.ConfigChanged {
		return "the config has not changed"
	}
	return ""
}

func (m *model) look() tea.Cmd {
	m.flash.say("looking…")
	return m.do(api.Command{Op: api.Look}, func(reply api.Reply) {
		m.flash.say(strings.Join(append([]string{"looked: " + english.Plural(len(reply.Tasks), "task", "") + " to see to"}, reply.Notices...), "; "))
	})
}

func (m *model) requestIssue() tea.Cmd {
	m.ask("issue number", func(text string) tea.Cmd {
		number, err := strconv.Atoi(strings.TrimPrefix(text, "#"))
		if err != nil || number < 1 {
			m.flash.fail(errors.New(strconv.Quote(text) + " is not an issue number, such as 42"))
			return nil
		}
		return m.request(task.Issue, strconv.Itoa(number))
	})
	return nil
}

func (m *model) requestRun() tea.Cmd {
	m.confirm("Start an improvement run? It may take hours, and may push a branch.", func() tea.Cmd {
		return m.request(task.Improve, "")
	})
	return nil
}

func (m *model) request(kind task.Kind, name string) tea.Cmd {
	m.flash.say("starting…")
	return m.do(api.Command{Op: api.Request, Kind: kind, Name: name}, m.goToStarted)
}

// goToStarted selects the task that a person asked for. Starting an ended task again makes a new one.
func (m *model) goToStarted(reply api.Reply) {
	if m.flash = (flash{}); reply.Task != nil {
		m.tab, m.sheet = tasksTab, nil
		m.tasks.asked = reply.Task.ID
		if m.tasks.list(m); m.tasks.asked != 0 { // It is yet to come, or the filter hides it.
			m.setFilter("")
		}
	}
}

func (m *model) saying(text string) func(api.Reply) {
	return func(api.Reply) { m.flash.say(text) }
}
