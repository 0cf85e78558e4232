package tui

import (
	"fmt"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize/english"

	"mechanic/internal/api"
	"mechanic/internal/text/pathname"
	"mechanic/themes"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
)

// reposPane is the repositories that `mechanic serve` looks after.
type reposPane struct {
	layout.Browser
	query query
	repos []api.Repo
}

func (p *reposPane) fetch(m *model) tea.Cmd {
	return p.query.send(m, api.Command{Op: api.ListRepos}, m.setRepos)
}

func (m *model) setRepos(reply api.Reply) {
	m.repos.repos = reply.Repos
	for i, r := range reply.Repos {
		if r.Root == m.board.Status.Root { // The board has the more recent count.
			reply.Repos[i].Waiting = m.board.Waiting
		}
	}
	m.repos.rebuild(m)
}

func (p *reposPane) rebuild(m *model) {
	var rows []layout.Row
	for _, r := range p.repos {
		if badge := repoBadge(r); p.Matches(r.Name, r.Root, badge.Word) {
			rows = append(rows, layout.Row{Key: r.Root, Draw: func(width int) styled.Line {
				name, last := styled.Join(" ", badge.Glyph(), styled.Text(r.Name)), styled.Line(nil)
				if r.Root == m.board.Status.Root {
					name = styled.Cat(name, styled.Muted(" (here)"))
				}
				if !r.LastRun.IsZero() {
					last = styled.Muted(layout.TimeOfDay(r.LastRun, m.frame.Now))
				}
				return styled.Spread(name, styled.Join("  ", last, badge.Label().Fit(9)), width)
			}})
		}
	}
	p.List.Set(rows)
}

func repoBadge(r api.Repo) layout.Badge {
	switch {
	case r.Paused:
		return layout.NewBadge("‖", "paused", themes.Muted)
	case r.Waiting > 0:
		return layout.Waiting(fmt.Sprint(r.Waiting, " waiting"))
	}
	return layout.NewBadge("●", "active", themes.Good)
}

func (p *reposPane) selected() api.Repo {
	return p.repos[slices.IndexFunc(p.repos, func(r api.Repo) bool { return r.Root == p.List.Selected() })]
}

func (p *reposPane) draw(m *model, width, height int) []styled.Line {
	return p.Arrange(layout.Content{
		Name:      "Repos",
		ListWidth: min(width*11/20, 64),
		ListRows:  height / 2,
		Empty: func(pg *layout.Page) {
			pg.Paragraph(styled.Muted(p.query.whyEmpty("No repository is registered. Press a to add one, for mechanic serve to look after.")))
		},
		Detail: func(pg *layout.Page) {
			r := p.selected()
			pg.Title = styled.Bold(themes.Text, r.Name)
			pg.Paragraph(repoBadge(r).Line())
			pg.BlankLine()
			pg.Field("folder", styled.Text(r.Root))
			if !r.LastRun.IsZero() {
				pg.Field("last run", styled.Join(", ", styled.Text(layout.TimeOfDay(r.LastRun, m.frame.Now)), styled.Text(layout.OneLine(r.Last))))
			}
			pg.Field("waiting", styled.Text(english.Plural(r.Waiting, "decision", "")))
		},
	}, width, height)
}

func (m *model) addRepo() tea.Cmd {
	m.ask("folder to add", func(folder string) tea.Cmd {
		if folder == "" {
			return nil
		}
		root, err := filepath.Abs(pathname.Abs(".", folder+"/")) // as the user's shell would, since a served mechanic runs somewhere else
		if err != nil {
			m.flash.fail(err)
			return nil
		}
		return m.do(api.Command{Op: api.AddRepo, Name: root}, m.setRepos)
	})
	return nil
}

func (m *model) pauseRepo() tea.Cmd {
	r, op := m.repos.selected(), api.PauseRepo
	if r.Paused {
		op = api.ResumeRepo
	}
	return m.do(api.Command{Op: op, Name: r.Root}, m.setRepos)
}

func (m *model) removeRepo() tea.Cmd {
	r := m.repos.selected()
	m.confirm("Stop looking after "+r.Name+"? Its files stay as they are.", func() tea.Cmd {
		return m.do(api.Command{Op: api.RemoveRepo, Name: r.Root}, m.setRepos)
	})
	return nil
}

func (m *model) switchRepo() tea.Cmd {
	r := m.repos.selected()
	return m.askTrust(r.Root, false, func() tea.Cmd { return m.openRepo(r) })
}

func (m *model) openRepo(r api.Repo) tea.Cmd {
	m.flash.say("opening " + r.Name + "…")
	return m.background(func(connection) callback {
		client, err := m.opts.Open(r.Root)
		return func() tea.Cmd {
			if err != nil {
				m.flash.fail(err)
				return nil
			}
			m.conn.close()
			m.project = &project{conn: connect(m.ctx, client)}
			m.tab, m.prompt, m.flash = tasksTab, nil, flash{}
			return m.watch()
		}
	})
}

func (m *model) noSwitch() string {
	switch {
	case m.noSelection() != "":
		return m.noSelection()
	case m.repos.selected().Root == m.board.Status.Root:
		return "this is the repository on screen"
	case m.opts.Open == nil:
		return "this console cannot open another repository"
	}
	return ""
}
