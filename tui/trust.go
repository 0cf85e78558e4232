package tui

import (
	"io"

	tea "charm.land/bubbletea/v2"
)

// outside is a function that has the terminal to itself, as a program would.
type outside func() error

func (f outside) Run() error        { return f() }
func (outside) SetStdin(io.Reader)  {}
func (outside) SetStdout(io.Writer) {}
func (outside) SetStderr(io.Writer) {}

// askTrust steps out of the console for the question about a project, if it has one, and then goes on.
func (m *model) askTrust(root string, again bool, next then) tea.Cmd {
	if m.opts.TrustQuestion == nil {
		return next()
	}
	return func() tea.Msg {
		ask := m.opts.TrustQuestion(root, again)
		if ask == nil {
			return next
		}
		return tea.Exec(outside(ask), func(err error) tea.Msg {
			return then(func() tea.Cmd {
				if m.gate.shut(); err != nil {
					m.flash.fail(err)
					return nil
				}
				return next()
			})
		})()
	}
}

func (m *model) trust() tea.Cmd {
	return m.askTrust(m.board.status.Root, true, func() tea.Cmd { return nil })
}

func (m *model) noTrust() string {
	if !m.board.status.Untrusted {
		return "nothing waits to be trusted"
	}
	return ""
}
