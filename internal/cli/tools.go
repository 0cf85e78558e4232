package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"mechanic/internal/ops/tools"
)

func (e *env) toolsCommand() *cobra.Command {
	install := plainCommand("install", "Download a DOM, React and theme-check, in pinned versions, with npm", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		if dir, err := tools.Dir(); err == nil {
			e.print("already installed in %s", dir)
			return nil
		}
		pins := tools.Pins()
		for _, name := range slices.Sorted(maps.Keys(pins)) {
			e.say("fetching %s %s", name, pins[name])
		}
		dir, err := tools.Install(ctx)
		if err != nil {
			return err
		}
		e.print("installed in %s", dir)
		return nil
	})
	return group("tools", "Fetch the packages that some features need", install)
}
