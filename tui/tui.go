// Package tui is mechanic's console. It knows the engine only through api, so it
// is the same beside the engine and attached to one over a socket.
//
// This package has the model, the keys and the panes. Package taskview draws tasks,
// and package layout has the boxes, lists and pages that both draw with.
//
// There is no redraw timer. A frame is drawn after a key or an update, or at a
// time that the last frame asked for, and anything slow runs in a tea.Cmd.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"

	"mechanic/internal/api"
	"mechanic/themes"
	"mechanic/tui/plain"
)

// Options are the caller's choices.
type Options struct {
	Theme themes.Theme
	// Open connects to another repository. The caller closes what it opens.
	Open func(root string) (api.Client, error)
	// TrustQuestion returns a function that asks, on the bare terminal, whether to trust a project
	// and applies a yes. It returns nil if there is nothing new to ask. With again, it also asks what was declined before.
	TrustQuestion func(root string, again bool) (ask func() error)
}

// Run shows the console until the user quits, the terminal goes or ctx ends. None is an error.
func Run(ctx context.Context, client api.Client, opts Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// At 120 frames a second, an update waits at most 8 ms. The ticker stops when idle.
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithFPS(120)}
	if os.Getenv("NO_COLOR") != "" { // Bubble Tea heeds only the values that spell "true".
		options = append(options, tea.WithColorProfile(colorprofile.ASCII))
	}
	m := newModel(ctx, client, opts)
	restore := saveTerminalMode()
	go watchHangup(ctx, cancel)
	_, err := tea.NewProgram(m, options...).Run()
	restore()
	for _, notice := range m.drafts.unsent() {
		fmt.Fprintln(os.Stderr, plain.Text(notice))
	}
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) || !hasTerminal() {
		return nil
	}
	return err
}

// saveTerminalMode returns a way back to the terminal's present mode. Bubble Tea
// restores the mode that the last editor left, which is raw if that was killed.
func saveTerminalMode() (restore func()) {
	input := int(os.Stdin.Fd())
	mode, err := term.GetState(input)
	return func() {
		if err == nil {
			_ = term.Restore(input, mode) // It fails only if the terminal has gone.
		}
	}
}

func hasTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// watchHangup catches a hangup that sends no SIGHUP, which would leave an invisible
// console holding the project's lock. It polls, because Bubble Tea ignores the end
// of its input, and reads none while an editor is open.
func watchHangup(ctx context.Context, gone func()) {
	for hasTerminal() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
	gone()
}
