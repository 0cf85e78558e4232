package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize/english"

	"mechanic/internal/api"
	"mechanic/themes"
	"mechanic/tui/styled"
)

// reposPane is the repositories that `mechanic serve` looks after.
type reposPane struct {
	browser
	query query
	repos []api.Repo
}

func (p *reposPane) fetch(m *model) tea.Cmd {
	return p.query.send(m, api.Command{Op: api.ListRepos}, m.takeRepos)
}

func (m *model) takeRepos(reply api.Reply) {
	m.repos.repos = reply.Repos
	for i, r := range reply.Repos {
		if r.Root == m.board.status.Root { // The board is never behind.
			reply.Repos[i].Waiting = m.board.waiting
		}
	}
	m.repos.list(m)
}

func (p *reposPane) list(m *model) {
	var entries []entry
	for _, r := range p.repos {
		if mark := repoMark(r); p.matches(r.Name, r.Root, mark.word) {
			entries = append(entries, entry{r.Root, func(width int) styled.Line {
				name, last := styled.Join(" ", mark.glyph(), styled.Text(r.Name)), styled.Line(nil)
				if r.Root == m.board.status.Root {
					name = styled.Cat(name, styled.Muted(" (here)"))
				}
				if !r.LastRun.IsZero() {
					last = styled.Muted(clock(r.LastRun, m.canvas.now))
				}
				return styled.Spread(name, styled.Join("  ", last, mark.label().Fit(9)), width)
			}})
		}
	}
	p.rows.set(entries)
}

func repoMark(r api.Repo) mark {
	switch {
	case r.Paused:
		return mark{"‖", "paused", themes.Muted}
	case r.Waiting > 0:
		return asking(fmt.Sprint(r.Waiting, " waiting"))
	}
	return mark{"●", "active", themes.Good}
}

func (p *reposPane) selected() api.Repo {
	return p.repos[slices.IndexFunc(p.repos, func(r api.Repo) bool { return r.Root == p.rows.selected() })]
}

func (p *reposPane) draw(m *model, width, height int) []styled.Line {
	return p.arrange(content{
		name:      "Repos",
		listWidth: min(width*11/20, 64),
		empty: func(pg *page) {
			pg.say(styled.Muted(p.query.whyEmpty("No repository is registered. Press a to add one, for mechanic serve to look after.")))
		},
		detail: func(pg *page) {
			r := p.selected()
			pg.title = styled.Bold(themes.Text, r.Name)
			pg.say(repoMark(r).line())
			pg.space()
			pg.fact("folder", styled.Text(r.Root))
			if !r.LastRun.IsZero() {
				pg.fact("last run", styled.Join(", ", styled.Text(clock(r.LastRun, m.canvas.now)), styled.Text(oneLine(r.Last))))
			}
			pg.fact("waiting", styled.Text(english.Plural(r.Waiting, "decision", "")))
		},
	}, width, height)
}

func (m *model) addRepo() tea.Cmd {
	m.ask("folder to add", func(folder string) tea.Cmd {
		if folder == "" {
			return nil
		}
		root, err := absolute(folder)
		if err != nil {
			m.flash.fail(err)
			return nil
		}
		return m.do(api.Command{Op: api.AddRepo, Name: root}, m.takeRepos)
	})
	return nil
}

// absolute reads a folder as the person's shell would, since a served mechanic runs somewhere else.
func absolute(folder string) (string, error) {
	if folder == "~" || strings.HasPrefix(folder, "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, folder[1:]), err
	}
	return filepath.Abs(folder)
}

func (m *model) pauseRepo() tea.Cmd {
	r, op := m.repos.selected(), api.PauseRepo
	if r.Paused {
		op = api.ResumeRepo
	}
	return m.do(api.Command{Op: op, Name: r.Root}, m.takeRepos)
}

func (m *model) removeRepo() tea.Cmd {
	r := m.repos.selected()
	m.confirm("Stop looking after "+r.Name+"? Its files stay as they are.", func() tea.Cmd {
		return m.do(api.Command{Op: api.RemoveRepo, Name: r.Root}, m.takeRepos)
	})
	return nil
}

func (m *model) switchRepo() tea.Cmd {
	r := m.repos.selected()
	return m.askTrust(r.Root, false, func() tea.Cmd { return m.openRepo(r) })
}

func (m *model) openRepo(r api.Repo) tea.Cmd {
	m.flash.say("opening " + r.Name + "…")
	return m.background(func(link) then {
		client, err := m.opts.Open(r.Root)
		return func() tea.Cmd {
			if err != nil {
				m.flash.fail(err)
				return nil
			}
			m.link.close()
			m.project = &project{link: newLink(m.ctx, client)}
			m.tab, m.prompt, m.flash = tasksTab, nil, flash{}
			return m.watch()
		}
	})
}

func (m *model) noSwitch() string {
	switch {
	case m.noSelection() != "":
		return m.noSelection()
	case m.repos.selected().Root == m.board.status.Root:
		return "this is the repository on screen"
	case m.opts.Open == nil:
		return "this console cannot open another repository"
	}
	return ""
}
