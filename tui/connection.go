package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
)

const reconnectEvery = time.Second

// connection is a client of one project's mechanic.
type connection struct {
	client api.Client
	ctx    context.Context
	close  context.CancelFunc
	lost   string    // why no updates are arriving
	tried  time.Time // when a watch was last asked for
}

func connect(ctx context.Context, client api.Client) connection {
	ctx, cancel := context.WithCancel(ctx)
	return connection{client: client, ctx: ctx, close: cancel}
}

// background runs work off the UI goroutine, and then its callback on the UI goroutine.
// The callback is dropped if the console has switched to another project meanwhile.
func (m *model) background(work func(connection) callback) tea.Cmd {
	conn := m.conn
	return func() tea.Msg {
		next := work(conn)
		return callback(func() tea.Cmd {
			if conn.ctx.Err() != nil {
				return nil
			}
			return next()
		})
	}
}

func (m *model) watch() tea.Cmd {
	m.conn.tried = time.Now()
	return m.background(func(conn connection) callback {
		updates, err := conn.client.Watch(conn.ctx)
		if err != nil {
			return func() tea.Cmd { return m.reconnect(err.Error()) }
		}
		return func() tea.Cmd { return m.listen(updates) }
	})
}

// listen takes one update, and the next only once this one is drawn. Meanwhile
// mechanic merges what happens, so a fast stream or an open editor holds nothing up.
func (m *model) listen(updates <-chan api.Update) tea.Cmd {
	return m.background(func(connection) callback {
		u, open := <-updates
		return func() tea.Cmd {
			if !open {
				return m.reconnect("mechanic has reloaded or stopped")
			}
			m.conn.lost = ""
			return tea.Batch(m.receive(u), m.listen(updates))
		}
	})
}

func (m *model) reconnect(why string) tea.Cmd {
	m.conn.lost, m.board.Live = why, nil
	return m.background(func(conn connection) callback {
		time.Sleep(time.Until(conn.tried.Add(reconnectEvery)))
		return m.watch
	})
}

// call sends a command, and hands its result to done on the UI goroutine.
func (m *model) call(cmd api.Command, done func(api.Reply, error) tea.Cmd) tea.Cmd {
	return m.background(func(conn connection) callback {
		reply, err := conn.client.Do(conn.ctx, cmd)
		return func() tea.Cmd { return done(reply, err) }
	})
}

// do is call for a user's command: an error is shown, and done, if any, sees only success.
func (m *model) do(cmd api.Command, done func(api.Reply)) tea.Cmd {
	return m.call(cmd, func(reply api.Reply, err error) tea.Cmd {
		if err != nil {
			m.flash.fail(err)
		} else if done != nil {
			done(reply)
		}
		return nil
	})
}

// query keeps a pane's data fresh, with one request at a time.
type query struct {
	busy, again bool
	answered    bool
	err         error
}

func (q *query) send(m *model, cmd api.Command, take func(api.Reply)) tea.Cmd {
	q.again = q.busy
	if q.busy {
		return nil
	}
	q.busy = true
	return m.call(cmd, func(reply api.Reply, err error) tea.Cmd {
		q.busy, q.answered, q.err = false, true, err
		if err == nil {
			take(reply)
		}
		if q.again {
			return q.send(m, cmd, take)
		}
		return nil
	})
}

// whyEmpty explains a list with no rows.
func (q *query) whyEmpty(none string) string {
	switch {
	case q.err != nil:
		return q.err.Error()
	case !q.answered:
		return "Loading…"
	}
	return none
}
