package tui

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"mechanic/internal/api"
	"mechanic/internal/task"
	"mechanic/tui/layout"
)

// binding is one row of the key table, which drives dispatch, the footer, the help and docs/keys.md.
type binding struct {
	keys   []string // as Bubble Tea names them; the footer shows the first
	label  label    // nil leaves it out of the footer
	help   string
	tabs   []tab // nil is everywhere
	effect effect
	run    func(*model) tea.Cmd
	// whyNot says why the key cannot act now, or nothing if it can.
	whyNot func(*model) string
}

// effect is how the approval guard treats a key.
type effect int

const (
	acts    effect = iota
	reads          // it only changes what is shown
	decides        // it counts only if the guard is open
)

type keyGroup struct {
	name     string
	bindings []binding
}

func keyTable() []keyGroup {
	tasks, taskTabs := []tab{tasksTab}, []tab{tasksTab, historyTab}
	probes, repos := []tab{probesTab}, []tab{reposTab}
	k := func(keys ...string) []string { return keys }
	return []keyGroup{
		{"Decide", []binding{
			{k("y"), fixedLabel("approve"), "approve the diff or action on screen", tasks, decides, onTask(approve), opRefusal(api.Approve)},
			{k("s"), startLabel, "start the task, or start it again", tasks, acts, onTask(start), opRefusal(api.Start)},
			{k("e"), fixedLabel("edit"), "edit the fix in $VISUAL or $EDITOR", tasks, acts, onTask(edit), opRefusal(api.Edit)},
			{k("n"), rejectLabel, "reject, stop or dismiss the task", tasks, decides, onTask(reject), opRefusal(api.Reject)},
			{k("a"), fixedLabel("alternative"), "show the next alternative", tasks, reads, onTask(nextOption), taskRefusal(noOptions)},
			{k("r"), fixedLabel("ask again"), "ask the model again, with a hint", tasks, acts, onTask(retry), opRefusal(api.Retry)},
			{k("o"), fixedLabel("add to owns"), "add the diff's files to the node's owns", tasks, decides, onTask(own), opRefusal(api.Own)},
			{k("space"), skipLabel, "skip the marked hunk, or take it back", tasks, reads, onTask(skipHunk), taskRefusal(noHunks)},
			{k("]"), fixedLabel("next hunk"), "mark the next hunk", tasks, reads, markHunk(1), taskRefusal(noHunks)},
			{k("["), nil, "mark the previous hunk", tasks, reads, markHunk(-1), taskRefusal(noHunks)},
			{k("x"), markLabel, "mark the suggestion, for Y or N", tasks, decides, onTask(mark), taskRefusal(noMark)},
			{k("Y"), markedLabel("approve"), "approve all that are marked", tasks, acts, decideMarked(api.Approve), (*model).noneMarked},
			{k("N"), markedLabel("reject"), "reject all that are marked", tasks, acts, decideMarked(api.Reject), (*model).noneMarked},
			{k("tab"), fixedLabel("next decision"), "go to the next decision that waits", nil, reads, (*model).nextWaiting, (*model).noneWaiting},
			{k("c"), failureLabel("recheck"), "check the failed attempt again", tasks, decides, onTask(recheck), opRefusal(api.Recheck)},
			{k("K"), failureLabel("keep"), "keep the failed attempt, unverified", tasks, decides, onTask(keep), opRefusal(api.Keep)},
			{k("u"), fixedLabel("undo"), "undo the task and those that followed", taskTabs, acts, onTask(undo), opRefusal(api.Undo)},
			{k("v"), recordLabel, "show prompts, replies and all output", taskTabs, reads, onTask(showRecord), taskRefusal(nil)},
		}},
		{"Probes and repositories", []binding{
			{k("r"), fixedLabel("run now"), "run the probe now", probes, acts, (*model).runProbe, (*model).noSelection},
			{k("s"), fixedLabel("switch"), "switch to the repository", repos, acts, (*model).switchRepo, (*model).noSwitch},
			{k("a"), fixedLabel("add"), "add a repository", repos, acts, (*model).addRepo, nil},
			{k("space"), fixedLabel("pause or resume"), "pause or resume the repository", repos, acts, (*model).pauseRepo, (*model).noSelection},
			{k("d"), fixedLabel("remove"), "remove the repository from the list", repos, acts, (*model).removeRepo, (*model).noSelection},
		}},
		{"Move", []binding{
			{k("down", "j"), nil, "select the next, or scroll when open", nil, reads, move(1), nil},
			{k("up", "k"), nil, "select the previous, or scroll", nil, reads, move(-1), nil},
			{k("home", "g"), nil, "go to the top", nil, reads, move(-layout.Far), nil},
			{k("end", "G"), nil, "go to the bottom", nil, reads, move(layout.Far), nil},
			{k("pgdown", "ctrl+d"), nil, "scroll the detail down", nil, reads, scrollPage(1), nil},
			{k("pgup", "ctrl+u"), nil, "scroll the detail up", nil, reads, scrollPage(-1), nil},
			{k("enter"), nil, "open the detail, or take up a queued task", nil, reads, (*model).enter, nil},
			{k("right", "l"), nil, "open the detail at full width", nil, reads, (*model).zoom, (*model).noSelection},
			{k("esc", "left", "h"), fixedLabel("back"), "go back, or clear the filter", nil, reads, (*model).back, (*model).noWayBack},
			{k("/"), nil, "filter the list", nil, acts, (*model).filter, nil},
			{k("1"), nil, "show the tasks", nil, reads, goTo(tasksTab), nil},
			{k("2"), nil, "show the probes", nil, reads, goTo(probesTab), nil},
			{k("3"), nil, "show the history", nil, reads, goTo(historyTab), nil},
			{k("4"), nil, "show the repositories", nil, reads, goTo(reposTab), nil},
		}},
		{"Project", []binding{
			{k("R"), fixedLabel("reload config"), "take up a changed config", nil, acts, (*model).reload, (*model).noReload},
			{k("T"), nil, "see what the project asks for, and trust it", nil, acts, (*model).trust, (*model).noTrust},
			{k("p"), resumeLabel, "pause or resume: start nothing unasked", nil, acts, (*model).pause, nil},
			{k("L"), nil, "look for work now", nil, acts, (*model).look, nil},
			{k("t"), nil, "run the tests in the checkout, unsandboxed", nil, acts, (*model).runTests, nil},
			{k("W"), nil, "rehearse the whole cascade, as one diff", nil, acts, (*model).requestCascade, nil},
			{k("i"), nil, "fix a GitHub issue, by its number", nil, acts, (*model).requestIssue, nil},
			{k("I"), nil, "start an improvement run", nil, acts, (*model).requestRun, nil},
			{k("!"), nil, "show each check, and every notice", nil, reads, toggle(noticesOverlay), nil},
			{k("ctrl+z"), nil, "suspend the console", nil, acts, suspend, nil},
			{k("?"), fixedLabel("help"), "show the keys", nil, reads, toggle(helpOverlay), nil},
			{k("q", "ctrl+c"), quitLabel, "quit; a waiting decision is kept", nil, acts, (*model).quit, nil},
		}},
	}
}

func suspend(*model) tea.Cmd { return tea.Suspend }

func goTo(t tab) func(*model) tea.Cmd { return func(m *model) tea.Cmd { return m.show(t) } }

// bindings lists the keys of what is on screen. Under an overlay, no tab's own keys act.
func (m *model) bindings() []binding {
	var active []binding
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			if b.tabs == nil || m.overlay == nil && slices.Contains(b.tabs, m.tab) {
				active = append(active, b)
			}
		}
	}
	return active
}

func (b binding) refusal(m *model) string {
	if b.whyNot == nil {
		return ""
	}
	return b.whyNot(m)
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	now, name := time.Now(), key.String()
	if name == "ctrl+c" { // from anywhere, even a prompt
		return tea.Quit
	}
	if m.prompt != nil {
		m.guard.observe(now, false)
		return m.answer(key)
	}
	bindings := m.bindings()
	i := slices.IndexFunc(bindings, func(b binding) bool { return slices.Contains(b.keys, name) })
	deliberate := m.guard.observe(now, i >= 0 && bindings[i].effect == reads)
	m.flash = flash{}
	if i < 0 {
		return nil
	}
	switch b := bindings[i]; {
	case b.refusal(m) != "":
		m.flash.refuse(b.refusal(m))
	case b.effect == decides && m.guard.opensAt().IsZero():
		m.flash.refuse("what " + name + " would decide is out of sight: scroll to it first")
	case b.effect == decides && (!deliberate || key.IsRepeat):
		m.flash.refuse("too soon: take a moment, then press " + name + " once")
	default:
		return b.run(m)
	}
	return nil
}

// paste is text for a prompt, and never keys.
func (m *model) paste(msg tea.PasteMsg) tea.Cmd {
	m.guard.observe(time.Now(), false)
	if m.prompt != nil {
		m.prompt.take(msg)
	}
	return nil
}

// label says in a word or two what a key would do now, or nothing to stay out of
// the footer. It is asked only while the key can act.
type label func(*model) string

func fixedLabel(text string) label { return func(*model) string { return text } }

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
	if c := m.tasks.choicesOf(m.selected()); c.Skipped[c.Hunk] {
		return "take back"
	}
	return "skip hunk"
}

// failureLabel names the failed attempt when a later one is on screen, so that the key does not seem to act on that one.
func failureLabel(verb string) label {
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
	if m.board.Status.Paused {
		return "resume"
	}
	return ""
}

func quitLabel(m *model) string {
	if m.overlay != nil {
		return "close"
	}
	return "quit"
}
