package tui

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mechanic/internal/api"
	"mechanic/internal/dev/testenv"
	"mechanic/themes"
)

// asConsole, in the environment, makes the test binary run the console on a sample board.
const asConsole = "MECHANIC_TEST_CONSOLE"

type stillClient struct{ *fakeClient }

func (stillClient) Watch(context.Context) (<-chan api.Update, error) {
	updates, u := make(chan api.Update, 1), cascade()
	u.Snapshot = true
	updates <- u
	return updates, nil
}

func runSample() int {
	theme, err := themes.Load("")
	client := stillClient{newFakeClient()}
	client.replies[api.Draft] = api.Reply{Files: []api.File{{Path: "a.js"}}}
	if err != nil || Run(context.Background(), client, Options{Theme: theme}) != nil {
		return 1
	}
	return 0
}

// realTerminal starts a script in tmux, with the test binary as $0.
func realTerminal(t *testing.T, script string, args ...string) (tmux func(...string) string, shows func(string)) {
	program, socket := testenv.Tool(t, "tmux"), filepath.Join(t.TempDir(), "s")
	tmux = func(args ...string) string {
		out, err := exec.Command(program, append([]string{"-u", "-f", os.DevNull, "-S", socket}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("tmux %s: %v: %s", args[0], err, out)
		}
		return string(out)
	}
	shows = func(text string) {
		testenv.Eventually(t, "the screen shows "+text, func() bool { return strings.Contains(tmux("capture-pane", "-p"), text) })
	}
	tmux(append([]string{"new-session", "-d", "-x", "160", "-y", "50", "sh", "-c", script, os.Args[0]}, args...)...)
	return tmux, shows
}

func TestTheConsoleEndsWithItsTerminal(t *testing.T) {
	status := filepath.Join(t.TempDir(), "status")
	tmux, shows := realTerminal(t, `trap '' HUP; `+asConsole+`=1 "$0"; echo $? >"$1"`, status)
	shows("y approve")
	tmux("kill-server")
	testenv.Eventually(t, "the console has ended well", func() bool {
		written, _ := os.ReadFile(status)
		return string(written) == "0\n"
	})
}

func TestARealTerminalIsLeftAsItWas(t *testing.T) {
	script := `before=$(stty -g); VISUAL='sh -c "stty raw; exit 9"' NO_COLOR=yes ` + asConsole + `=1 "$0" && [ "$(stty -g)" = "$before" ] && echo restored; read -r _`
	tmux, shows := realTerminal(t, script)
	defer tmux("kill-server")

	shows("y approve")
	if code := regexp.MustCompile(`\x1b\[([\d;]*;)?([34][0-8]|9[0-7])[;m]`).FindString(tmux("capture-pane", "-p", "-e")); code != "" {
		t.Errorf("NO_COLOR is set, and the screen has %q", code)
	}
	tmux("resize-window", "-x", "60", "-y", "15")
	shows("\n─ Tasks")
	tmux("send-keys", "e") // an editor that dies in raw mode
	shows("exit status 9")
	tmux("send-keys", "r")
	shows("hint for the model")
	tmux("send-keys", "C-c")
	shows("restored")
	if modes := tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}"); modes != "0 1\n" {
		t.Errorf("the alternate screen and the cursor are left as %q", modes)
	}
}
