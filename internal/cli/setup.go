package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app/setup"
	"mechanic/internal/config"
)

func (e *env) doctorCommand() *cobra.Command {
	var gates bool
	cmd := e.jsonCommand("doctor", "Say what is missing, and how to get it", cobra.NoArgs, e.withConfig(func(ctx context.Context, cfg *config.Config, _ []string) error {
		if gates {
			e.say("running the gates on the base")
			if err := setup.RunGates(ctx, cfg); err != nil {
				return err
			}
		}
		items := setup.Doctor(ctx, cfg)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err := printRows(e, "checks", items, func(item setup.Item) []string {
			return []string{string(item.State), item.Name, strings.TrimSuffix(item.Detail+" → "+item.Fix, " → ")}
		})
		return failIf(slices.ContainsFunc(items, func(item setup.Item) bool { return item.State == setup.Missing }), err)
	}))
	cmd.Flags().BoolVar(&gates, "gates", false, "set the copy up and run the gates on the base first")
	return cmd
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

func (e *env) configCommand() *cobra.Command {
	get := e.jsonCommand("get [KEY]", "Show settings, and the layer that each came from", cobra.MaximumNArgs(1),
		e.withConfig(func(_ context.Context, cfg *config.Config, args []string) error {
			settings, err := cfg.Get(cmp.Or(args...))
			if err != nil {
				return err
			}
			masker := cfg.Masker()
			for i, s := range settings {
				if masked := json.RawMessage(masker.Mask(string(s.Value))); json.Valid(masked) {
					settings[i].Value = masked
				} else {
					settings[i].Value = json.RawMessage(`"(hidden)"`)
				}
			}
			return printRows(e, "settings", settings, func(s config.Setting) []string {
				return []string{s.Key, fmt.Sprintf("%s  (%s)", s.Value, s.Layer)}
			})
		}))
	set := plainCommand("set KEY VALUE", "Store an override outside the project; the value null removes it", cobra.ExactArgs(2),
		e.withRoot(func(_ context.Context, root string, args []string) error {
			if err := config.Set(root, args[0], args[1]); err != nil {
				return err
			}
			if cfg, err := config.Load(root); err == nil && args[1] != "null" && cfg.FromEnvironment(args[0]) {
				e.say("note: it is stored, but %s wins while it is set", cfg.PlaceOf(args[0]))
			}
			return nil
		}))
	get.ValidArgsFunction, set.ValidArgsFunction = completeKey, completeKey
	schema := plainCommand("schema", "Print the config's JSON Schema, for an editor", cobra.NoArgs, func(context.Context, []string) error {
		_, err := e.out.Write(config.Schema())
		return err
	})
	reload := plainCommand("reload", "Have a running mechanic take up the config as it is now", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		return e.connected(ctx, func(r *runner) error {
			_, err := r.client.Do(ctx, api.Command{Op: api.Reload})
			return err
		})
	})
	reload.PreRunE = e.askFirst
	return group("config", "Read settings, or override one", get, set, reload, schema)
}

func completeKey(_ *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		settings, _ := config.Default().Get("")
		for _, s := range settings {
			offers = append(offers, s.Key)
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}
