package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mechanic/internal/app/setup"
	"mechanic/internal/config"
)

func (e *env) doctorCommand() *cobra.Command {
	return e.jsonCommand("doctor", "Say what is missing, and how to get it", cobra.NoArgs, e.withConfig(func(ctx context.Context, cfg *config.Config, _ []string) error {
		items := setup.Doctor(ctx, cfg)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err := printRows(e, "checks", items, func(item setup.Item) []string {
			return []string{string(item.State), item.Name, strings.TrimSuffix(item.Detail+" → "+item.Fix, " → ")}
		})
		return failIf(slices.ContainsFunc(items, func(item setup.Item) bool { return item.State == setup.Missing }), err)
	}))
}

func (e *env) initCommand() *cobra.Command {
	return plainCommand("init", "Write a short "+config.FileName+" from what is in the project", cobra.NoArgs,
		e.withRoot(func(ctx context.Context, root string, _ []string) error {
			found, err := setup.Init(ctx, root)
			if err != nil {
				return err
			}
			for _, line := range found {
				e.say("%s", line)
			}
			e.print("wrote %s in %s", config.FileName, root)
			return nil
		}))
}
