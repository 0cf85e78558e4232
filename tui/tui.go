// Package tui is mechanic's console. It knows the engine only through api, so it
// is the same beside the engine and attached to one over a socket.
package tui

import (
	"context"
	"errors"

	"mechanic/internal/api"
	"mechanic/themes"
)

// Options are the caller's choices.
type Options struct {
	Theme themes.Theme
	// Open connects to another repository. The caller closes what it opens.
	Open func(root string) (api.Client, error)
}

// Run shows the console until the person quits or ctx ends.
func Run(ctx context.Context, client api.Client, opts Options) error {
	return errors.New("the console cannot draw yet")
}
