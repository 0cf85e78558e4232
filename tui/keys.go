package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
)

// binding is one row of the key table, which drives dispatch, the footer, the help and docs/keys.md.
type binding struct {
	keys  []string // as Bubble Tea names them; the footer shows the first
	label label    // nil leaves it out of the footer
	help  string
	tabs  []tab // nil is everywhere
	use   use
	run   func(*model) tea.Cmd
	// whyNot says why the key cannot act now, or nothing if it can.
	whyNot func(*model) string
}

// use is how the gate treats a key.
type use int

const (
	acts    use = iota
	reads       // it only changes what is shown
	decides     // it counts only if the gate is open
)

type keyGroup struct {
	name     string
	bindings []binding
}

func keyTable() []keyGroup {
	tasks, stories := []tab{tasksTab}, []tab{tasksTab, historyTab}
	probes, repos := []tab{probesTab}, []tab{reposTab}
	k := func(keys ...string) []string { return keys }
	return []keyGroup{
		{"Decide", []binding{
			{k("y"), word("approve"), "approve the diff or action on screen", tasks, decides, onTask(approve), unless(noDecision)},
			{k("s"), startLabel, "start the task, or start it again", tasks, acts, onTask(start), unless(noStart)},
			{k("e"), word("edit"), "edit the fix in $VISUAL or $EDITOR", tasks, acts, onTask(edit), unless(noEdit)},
			{k("n"), rejectLabel, "reject, stop or dismiss the task", tasks, decides, onTask(reject), unless(noReject)},
			{k("a"), word("alternative"), "show the rule's next alternative", tasks, reads, onTask(nextOption), unless(noOptions)},
			{k("r"), word("ask again"), "ask the model again, with a hint", tasks, acts, onTask(retry), unless(noRetry)},
			{k("space"), skipLabel, "skip the marked hunk, or take it back", tasks, reads, onTask(skipHunk), unless(noHunks)},
			{k("]"), word("next hunk"), "mark the next hunk", tasks, reads, markHunk(1), unless(noHunks)},
			{k("["), nil, "mark the previous hunk", tasks, reads, markHunk(-1), unless(noHunks)},
			{k("tab"), word("next decision"), "go to the next decision that waits", nil, reads, (*model).nextWaiting, (*model).noneWaiting},
			{k("c"), ofFailure("recheck"), "check the failed attempt again", tasks, decides, onTask(recheck), unless(noFailure)},
			{k("K"), ofFailure("keep"), "keep the failed attempt, unverified", tasks, decides, onTask(keep), unless(noKeep)},
			{k("u"), word("undo"), "undo the task and those that followed", stories, acts, onTask(undo), unless(noUndo)},
			{k("v"), recordLabel, "show prompts, replies and all output", stories, reads, onTask(showRecord), unless(nil)},
		}},
		{"Probes and repositories", []binding{
			{k("r"), word("run now"), "run the probe now", probes, acts, (*model).runProbe, (*model).noSelection},
			{k("s"), word("switch"), "switch to the repository", repos, acts, (*model).switchRepo, (*model).noSwitch},
			{k("a"), word("add"), "add a repository", repos, acts, (*model).addRepo, nil},
			{k("space"), word("pause or resume"), "pause or resume the repository", repos, acts, (*model).pauseRepo, (*model).noSelection},
			{k("d"), word("remove"), "remove the repository from the list", repos, acts, (*model).removeRepo, (*model).noSelection},
		}},
		{"Move", []binding{
			{k("down", "j"), nil, "select the next, or scroll when open", nil, reads, move(1), nil},
			{k("up", "k"), nil, "select the previous, or scroll", nil, reads, move(-1), nil},
			{k("home", "g"), nil, "go to the top", nil, reads, move(-far), nil},
			{k("end", "G"), nil, "go to the bottom", nil, reads, move(far), nil},
			{k("pgdown", "ctrl+d"), nil, "scroll the detail down", nil, reads, turn(1), nil},
			{k("pgup", "ctrl+u"), nil, "scroll the detail up", nil, reads, turn(-1), nil},
			{k("enter"), nil, "open the detail, or take up a queued task", nil, reads, (*model).enter, nil},
			{k("right", "l"), nil, "open the detail at full width", nil, reads, (*model).zoom, (*model).noSelection},
			{k("esc", "left", "h"), word("back"), "go back, or clear the filter", nil, reads, (*model).back, (*model).noWayBack},
			{k("/"), nil, "filter the list", nil, acts, (*model).filter, nil},
			{k("1"), nil, "show the tasks", nil, reads, goTo(tasksTab), nil},
			{k("2"), nil, "show the probes", nil, reads, goTo(probesTab), nil},
			{k("3"), nil, "show the history", nil, reads, goTo(historyTab), nil},
			{k("4"), nil, "show the repositories", nil, reads, goTo(reposTab), nil},
		}},
		{"Project", []binding{
			{k("R"), word("reload config"), "take up a changed config", nil, acts, (*model).reload, (*model).noReload},
			{k("T"), nil, "see what the project asks for, and trust it", nil, acts, (*model).trust, (*model).noTrust},
			{k("p"), resumeLabel, "pause or resume: start nothing unasked", nil, acts, (*model).pause, nil},
			{k("L"), nil, "look for work now", nil, acts, (*model).look, nil},
			{k("i"), nil, "fix a GitHub issue, by its number", nil, acts, (*model).requestIssue, nil},
			{k("I"), nil, "start an improvement run", nil, acts, (*model).requestRun, nil},
			{k("!"), nil, "show every notice", nil, reads, toggle(noticesSheet), nil},
			{k("ctrl+z"), nil, "suspend the console", nil, acts, suspend, nil},
			{k("?"), word("help"), "show the keys", nil, reads, toggle(helpSheet), nil},
			{k("q", "ctrl+c"), quitLabel, "quit; a waiting decision is kept", nil, acts, (*model).quit, nil},
		}},
	}
}

func suspend(*model) tea.Cmd { return tea.Suspend }

func goTo(t tab) func(*model) tea.Cmd { return func(m *model) tea.Cmd { return m.show(t) } }

// bindings lists the keys of what is on screen. Under a sheet, no tab's own keys act.
func (m *model) bindings() []binding {
	var active []binding
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			if b.tabs == nil || m.sheet == nil && slices.Contains(b.tabs, m.tab) {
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
		m.gate.observe(now, false)
		return m.answer(key)
	}
	bindings := m.bindings()
	i := slices.IndexFunc(bindings, func(b binding) bool { return slices.Contains(b.keys, name) })
	deliberate := m.gate.observe(now, i >= 0 && bindings[i].use == reads)
	if m.flash = (flash{}); i < 0 {
		return nil
	}
	switch b := bindings[i]; {
	case b.refusal(m) != "":
		m.flash.refuse(b.refusal(m))
	case b.use == decides && m.gate.opens().IsZero():
		m.flash.refuse("what " + name + " would decide is out of sight: scroll to it first")
	case b.use == decides && (!deliberate || key.IsRepeat):
		m.flash.refuse("too soon: take a moment, then press " + name + " once")
	default:
		return b.run(m)
	}
	return nil
}

// paste is text for a prompt, and never keys.
func (m *model) paste(msg tea.PasteMsg) tea.Cmd {
	m.gate.observe(time.Now(), false)
	if m.prompt != nil {
		m.prompt.take(msg)
	}
	return nil
}
