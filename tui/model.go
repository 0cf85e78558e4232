package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"mechanic/internal/api"
	"mechanic/tui/layout"
	"mechanic/tui/styled"
	"mechanic/tui/taskview"
)

// model routes messages to the part that they concern, and then draws.
type model struct {
	ctx  context.Context
	opts Options
	*project

	tab     tab
	overlay *overlay // help or notices, over the tab
	prompt  *prompt  // a question, in place of the footer
	flash   flash
	guard   approvalGuard
	drafts  drafts

	width, height int
	profile       colorprofile.Profile
	painter       *styled.Painter
	frame         layout.Frame
	redraw        timer
	shown         taskview.Decision // the decision that the last frame drew
	inSight       bool              // whether it was scrolled into view
	view          tea.View
}

// project is all that a switch to another repository replaces.
type project struct {
	conn    connection
	board   taskview.Board
	batch   batch
	bell    bell
	tasks   tasksPane
	probes  probesPane
	history historyPane
	repos   reposPane
}

// pane is a tab's content.
type pane interface {
	// rebuild sets the list's rows from the data at hand.
	rebuild(m *model)
	// fetch asks for what the pane shows and updates do not carry.
	fetch(m *model) tea.Cmd
	draw(m *model, width, height int) []styled.Line
}

type tab int

const (
	tasksTab tab = iota
	probesTab
	historyTab
	reposTab
)

func (t tab) String() string { return [...]string{"Tasks", "Probes", "History", "Repos"}[t] }

func (m *model) pane() pane {
	return [...]pane{&m.tasks, &m.probes, &m.history, &m.repos}[m.tab]
}

// browser returns the current tab's list and detail, for the keys that all tabs share.
func (m *model) browser() *layout.Browser {
	return [...]*layout.Browser{&m.tasks.Browser, &m.probes.Browser, &m.history.Browser, &m.repos.Browser}[m.tab]
}

// callback is a message that finishes, on the UI goroutine, what a tea.Cmd began.
type callback func() tea.Cmd

func after(d time.Duration, next callback) tea.Cmd {
	return tea.Tick(d, func(time.Time) tea.Msg { return next })
}

func newModel(ctx context.Context, client api.Client, opts Options) *model {
	m := &model{ctx: ctx, opts: opts, project: &project{conn: connect(ctx, client)}, profile: colorprofile.TrueColor}
	m.painter = styled.NewPainter(opts.Theme, m.profile)
	m.view.AltScreen = true
	return m
}

func (m *model) Init() tea.Cmd { return tea.Batch(m.watch(), tea.RequestBackgroundColor) }

// Update draws as well, because only drawing tells which decision is visible and
// what needs highlighting, and View cannot return a command.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.route(msg)
	return m, tea.Batch(cmd, m.draw())
}

func (m *model) View() tea.View { return m.view }

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case callback:
		return msg()
	case func(): // from the frame's slow work
		msg()
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		return m.paste(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.tasks.rebuild(m) // The tree is denser above the detail than beside it.
	case tea.ResumeMsg:
		m.guard.reset()
	case tea.ColorProfileMsg:
		m.profile = msg.Profile
		m.painter = styled.NewPainter(m.opts.Theme, m.profile)
	case tea.BackgroundColorMsg:
		if !msg.IsDark() {
			m.opts.Theme = m.opts.Theme.OnLight()
			m.painter = styled.NewPainter(m.opts.Theme, m.profile)
		}
	}
	return nil
}

// receive passes an update to the parts that it concerns.
func (m *model) receive(u api.Update) tea.Cmd {
	u.Tasks = m.batch.showRunning(u.Tasks)
	m.board.Apply(u)
	tasksChanged := u.Snapshot || len(u.Tasks)+len(u.Gone) > 0
	if u.Status != nil {
		m.probes.rebuild(m)
	}
	if !tasksChanged {
		return nil
	}
	m.tasks.rebuild(m)
	m.tasks.advance(&m.board)
	return tea.Batch(m.ring(), m.pane().fetch(m))
}

func (m *model) show(t tab) tea.Cmd {
	m.tab, m.overlay = t, nil
	return m.pane().fetch(m)
}
