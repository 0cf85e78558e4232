package notify

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/clip"
)

// DesktopProgram names the program that shows notifications here. It is empty with no desktop session.
func DesktopProgram() string { return desktopProgram(runtime.GOOS) }

func desktopProgram(goos string) string {
	switch {
	case goos == "darwin":
		return "osascript"
	case os.Getenv("DISPLAY") != "", os.Getenv("WAYLAND_DISPLAY") != "":
		return "notify-send"
	}
	return ""
}

func (n *Notifier) desktop(ctx context.Context, title, body string) error {
	body = clip.Chars(body, 500)
	// notify-send reads backslash escapes in the body, and the daemon reads markup.
	args := []string{"notify-send", "--app-name=mechanic", "--", title, strings.ReplaceAll(escape(body), `\`, `\\`)}
	if n.goos == "darwin" {
		args = []string{
			"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
			"--", title, body,
		}
	}
	// A service may reach the desktop's bus without knowing its display, so always
	// try. Report a failure only if a desktop session was detected.
	expected := desktopProgram(n.goos) != ""
	if _, err := exec.LookPath(args[0]); err != nil && expected {
		return fmt.Errorf("%s is not on PATH; install it, or set notify.desktop to false", args[0])
	} else if err != nil {
		return nil
	}
	if result, err := shell.Run(ctx, shell.Command{Args: args}); err != nil && expected {
		return fmt.Errorf("%s: %w: %s", args[0], err, shell.LastLine(result.Output))
	}
	return nil
}
