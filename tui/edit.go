package tui

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/editor"
)

// drafts tracks text that the user typed and mechanic has not accepted.
type drafts struct {
	open *editor.Draft
	kept []string // why each was not accepted, and where it is
	read int      // how many of those the user has seen among the notices
}

// unsent says where each such text is, to print when the console closes.
func (d *drafts) unsent() []string {
	if d.open == nil {
		return d.kept
	}
	err := d.open.Abandon()
	if kept, ok := errors.AsType[*editor.KeptError](err); ok {
		return append(slices.Clip(d.kept), kept.Error())
	}
	return d.kept
}

func edit(m *model, t *task.Task) tea.Cmd {
	cmd := api.Command{Op: api.Draft, Task: t.ID, Attempt: len(t.Attempts), Option: m.tasks.choicesOf(t).Option}
	return m.call(cmd, func(reply api.Reply, err error) tea.Cmd {
		if m.drafts.open != nil { // The key was pressed twice.
			return nil
		}
		if err == nil {
			m.drafts.open, err = editor.Open(m.ctx, reply.Files)
		}
		if err != nil {
			m.flash.fail(err)
			return nil
		}
		return tea.ExecProcess(m.drafts.open.Editor, func(err error) tea.Msg {
			return callback(func() tea.Cmd { return m.sendDraft(t.ID, err) })
		})
	})
}

// sendDraft sends the saved draft. It reports a failure even after a switch of project, so that no draft is lost.
func (m *model) sendDraft(id int64, editorErr error) tea.Cmd {
	m.guard.reset() // The editor had the screen.
	draft, client := m.drafts.open, m.conn.client
	return func() tea.Msg {
		var reply api.Reply
		err := draft.Finish(editorErr, func(files []api.File) (err error) {
			reply, err = client.Do(m.ctx, api.Command{Op: api.Edit, Task: id, Files: files})
			return err
		})
		return callback(func() tea.Cmd {
			m.draftClosed(err)
			if reply.Task != nil && reply.Task.ID != id {
				m.goToStarted(reply)
			}
			return nil
		})
	}
}

func (m *model) draftClosed(err error) {
	m.drafts.open = nil
	if _, kept := errors.AsType[*editor.KeptError](err); kept {
		m.drafts.kept = append(m.drafts.kept, err.Error())
	}
	if errors.Is(err, editor.ErrUnchanged) {
		m.flash.say(err.Error())
	} else if err != nil {
		m.flash.fail(err)
	}
}
