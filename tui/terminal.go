package tui

import (
	"context"
	"os"
	"time"

	"golang.org/x/term"
)

// keepTerminal returns a way back to the terminal's present mode. Bubble Tea
// restores the mode that the last editor left, which is raw if that was killed.
func keepTerminal() (restore func()) {
	input := int(os.Stdin.Fd())
	mode, err := term.GetState(input)
	return func() {
		if err == nil {
			_ = term.Restore(input, mode) // It fails only if the terminal has gone.
		}
	}
}

func hasTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// whenTerminalGoes catches a hangup that sends no SIGHUP, which would leave an unseen
// console as the project's writer. It asks, because Bubble Tea passes over the end
// of its input, and reads none while an editor is open.
func whenTerminalGoes(ctx context.Context, gone func()) {
	for hasTerminal() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
	gone()
}
