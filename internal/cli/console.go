package cli

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app"
	"mechanic/internal/app/serve"
	"mechanic/internal/config"
	"mechanic/themes"
	"mechanic/tui"
)

func (e *env) addConsole(root *cobra.Command) {
	theme := root.Flags().String("theme", "", "dark, light, high-contrast, or a theme `file`")
	_ = root.RegisterFlagCompletionFunc("theme", cobra.FixedCompletions(themes.Names(), cobra.ShellCompDirectiveDefault)) // the flag exists
	root.RunE = func(cmd *cobra.Command, _ []string) error { return e.console(cmd.Context(), *theme) }
}

func (e *env) console(ctx context.Context, themeName string) (err error) {
	cfg, err := e.config()
	if err != nil {
		return err
	}
	theme, err := themes.Load(cmp.Or(themeName, cfg.Theme))
	if err != nil {
		return usage("%v", err)
	}
	if !isTerminal(e.in) || !isTerminal(e.out) {
		return usage("the console needs a terminal; without one, use `mechanic check`, `fix` or `serve`")
	}
	if _, err := e.configAfterAsking(ctx); err != nil {
		return err
	}

	// A repository that was switched away from stays open, so that its work goes on.
	var mu sync.Mutex
	connections := map[string]*serve.Connection{}
	open := func(dir string) (api.Client, error) {
		mu.Lock()
		defer mu.Unlock()
		root, err := config.FindRoot(dir)
		if err == nil && connections[root] == nil {
			var c *serve.Connection
			if c, err = serve.Connect(ctx, root, app.Options{Role: app.Console}); err == nil {
				connections[root] = c
			}
		}
		return connections[root], err
	}
	defer func() {
		mu.Lock()
		defer mu.Unlock()
		for _, c := range connections {
			_, closeErr := c.Close()
			err = errors.Join(err, closeErr)
		}
	}()
	client, err := open(cfg.Root)
	if err != nil {
		return err
	}
	return tui.Run(ctx, client, tui.Options{Theme: theme, Open: open, TrustQuestion: func(root string, again bool) func() error {
		return e.trustQuestion(ctx, root, again)
	}})
}
