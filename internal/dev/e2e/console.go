package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"mechanic/internal/dev/testenv"
)

// Terminal is mechanic running in a tmux server of its own.
type Terminal struct {
	p      *Project
	socket string
}

// Terminal starts mechanic, the console if there are no arguments, in a window of 140 by 45.
func (p *Project) Terminal(args ...string) *Terminal {
	p.T.Helper()
	term := &Terminal{p, filepath.Join(testenv.ShortDir(p.T, "tmux-"), "socket")}
	p.T.Cleanup(func() {
		if screen, err := term.command("capture-pane", "-p").Output(); p.T.Failed() && err == nil {
			p.T.Logf("the screen at the end:\n%s", screen)
		}
		term.Close()
	})
	script := `"$0" "$@"; echo "exit status $?"; exec cat`
	term.Tmux(append([]string{"-f", os.DevNull, "new-session", "-d", "-x", "140", "-y", "45", "-c", p.Dir, "sh", "-c", script, Binary(p.T)}, args...)...)
	return term
}

func (term *Terminal) command(args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Tool(term.p.T, "tmux"), append([]string{"-u", "-S", term.socket}, args...)...)
	cmd.Env = term.p.Env
	return cmd
}

// Tmux runs a tmux command.
func (term *Terminal) Tmux(args ...string) string {
	term.p.T.Helper()
	out, err := term.command(args...).CombinedOutput()
	if err != nil {
		term.p.T.Fatalf("tmux %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// Close closes the pane, as a person would, and waits for mechanic to go.
func (term *Terminal) Close() {
	group, err := term.command("display-message", "-p", "#{pane_pid}").Output()
	if err != nil { // it is closed already
		return
	}
	children, _ := exec.Command("pgrep", "-P", strings.TrimSpace(string(group))).Output()
	_ = term.command("kill-server").Run()
	for pid := range strings.FieldsSeq(string(children)) {
		testenv.Eventually(term.p.T, "mechanic to stop", func() bool { return !Alive(pid) })
	}
}

// Alive reports whether a process is running. A zombie is not.
func Alive(pid string) bool {
	state, err := exec.Command("ps", "-o", "stat=", "-p", strings.TrimSpace(pid)).Output()
	return err == nil && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
}

// Screen is the text on the screen.
func (term *Terminal) Screen() string { return term.Tmux("capture-pane", "-p") }

// Press sends keys, by tmux's names for them.
func (term *Terminal) Press(keys ...string) { term.Tmux(append([]string{"send-keys"}, keys...)...) }

// Await waits until the screen shows all the texts at once, and returns it.
func (term *Terminal) Await(texts ...string) string {
	term.p.T.Helper()
	for deadline := time.Now().Add(testenv.Patience); ; time.Sleep(25 * time.Millisecond) {
		screen, shown := term.Screen(), true
		for _, text := range texts {
			shown = shown && strings.Contains(screen, text)
		}
		if shown || time.Now().After(deadline) {
			Contains(term.p.T, screen, texts...)
			return screen
		}
	}
}

// Decide presses a key as a person who has read the screen would: after a pause,
// which the console insists on so that a held key cannot decide anything.
func (term *Terminal) Decide(key string) {
	time.Sleep(900 * time.Millisecond)
	term.Press(key)
}
