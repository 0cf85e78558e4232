package tui

import (
	"errors"
	"io"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize/english"

	"mechanic/internal/api"
	"mechanic/internal/task"
)

func (m *model) pause() tea.Cmd {
	if m.board.Status.Paused {
		return m.do(api.Command{Op: api.Resume}, m.flashing("resumed"))
	}
	return m.do(api.Command{Op: api.Pause}, m.flashing("paused: nothing new starts unless you ask"))
}

func (m *model) reload() tea.Cmd { return m.askTrust(m.board.Status.Root, false, m.reloadConfig) }

func (m *model) reloadConfig() tea.Cmd {
	return m.do(api.Command{Op: api.Reload}, m.flashing("the config is reloaded"))
}

func (m *model) noReload() string {
	if !m.board.Status.ConfigChanged {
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

func (m *model) runTests() tea.Cmd {
	m.flash.say("running the tests in the checkout…")
	return m.do(api.Command{Op: api.Look, Kinds: []task.Kind{task.Test}, InCheckout: true}, m.flashing("the tests have run in the checkout"))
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

func (m *model) requestCascade() tea.Cmd { return m.request(task.Contract, "") }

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

// goToStarted selects the task that the user asked for. Starting an ended task again makes a new one.
func (m *model) goToStarted(reply api.Reply) {
	m.flash = flash{}
	if reply.Task != nil {
		m.tab, m.overlay = tasksTab, nil
		m.tasks.requested = reply.Task.ID
		m.tasks.rebuild(m)
		if m.tasks.requested != 0 { // It has not arrived yet, or the filter hides it.
			m.setFilter("")
		}
	}
}

func (m *model) flashing(text string) func(api.Reply) {
	return func(api.Reply) { m.flash.say(text) }
}

// execFunc adapts a function to tea.Exec, which hands it the terminal.
type execFunc func() error

func (f execFunc) Run() error        { return f() }
func (execFunc) SetStdin(io.Reader)  {}
func (execFunc) SetStdout(io.Writer) {}
func (execFunc) SetStderr(io.Writer) {}

// askTrust suspends the console to ask a project's trust question, if it has one, and then runs next.
func (m *model) askTrust(root string, again bool, next callback) tea.Cmd {
	if m.opts.TrustQuestion == nil {
		return next()
	}
	return func() tea.Msg {
		ask := m.opts.TrustQuestion(root, again)
		if ask == nil {
			return next
		}
		return tea.Exec(execFunc(ask), func(err error) tea.Msg {
			return callback(func() tea.Cmd {
				m.guard.reset()
				if err != nil {
					m.flash.fail(err)
					return nil
				}
				return next()
			})
		})()
	}
}

func (m *model) trust() tea.Cmd {
	return m.askTrust(m.board.Status.Root, true, func() tea.Cmd { return nil })
}

func (m *model) noTrust() string {
	if !m.board.Status.Untrusted {
		return "nothing waits to be trusted"
	}
	return ""
}
