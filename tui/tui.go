// Package tui is mechanic's console. It knows the engine only through api, so it
// is the same beside the engine and attached to one over a socket.
//
// No clock draws the screen. A frame is drawn after a key or an update, or at a
// moment that the last frame asked for, and anything slow runs in a tea.Cmd.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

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
	// and puts a yes in force, or nil if there is nothing new to ask. With again, what was turned down counts too.
	TrustQuestion func(root string, again bool) (ask func() error)
}

// Run shows the console until the person quits, the terminal goes or ctx ends. None is an error.
func Run(ctx context.Context, client api.Client, opts Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// At 120 frames a second, an update waits at most 8 ms. The ticker stops when idle.
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithFPS(120)}
	if os.Getenv("NO_COLOR") != "" { // Bubble Tea heeds only the values that spell "true".
		options = append(options, tea.WithColorProfile(colorprofile.ASCII))
	}
	m := newModel(ctx, client, opts)
	restore := keepTerminal()
	go whenTerminalGoes(ctx, cancel)
	_, err := tea.NewProgram(m, options...).Run()
	restore()
	for _, notice := range m.drafts.left() {
		fmt.Fprintln(os.Stderr, plain.Text(notice))
	}
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) || !hasTerminal() {
		return nil
	}
	return err
}
