package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app/serve"
	"mechanic/internal/config"
)

func (e *env) configCommand() *cobra.Command {
	get := e.reporting("get [KEY]", "Show settings, and the layer that each came from", cobra.MaximumNArgs(1),
		func(_ context.Context, args []string) error {
			cfg, err := e.config()
			if err != nil {
				return err
			}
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
		})
	set := plainCommand("set KEY VALUE", "Store an override outside the project; the value null removes it", cobra.ExactArgs(2),
		func(_ context.Context, args []string) error {
			root, err := config.FindRoot(e.dir)
			if err != nil {
				return err
			}
			if err := config.Set(root, args[0], args[1]); err != nil {
				return err
			}
			if cfg, err := config.Load(root); err == nil && args[1] != "null" && cfg.FromEnvironment(args[0]) {
				e.say("note: it is stored, but %s wins while it is set", cfg.PlaceOf(args[0]))
			}
			return nil
		})
	get.ValidArgsFunction, set.ValidArgsFunction = completeKey, completeKey
	schema := plainCommand("schema", "Print the config's JSON Schema, for an editor", cobra.NoArgs, func(context.Context, []string) error {
		_, err := e.out.Write(config.Schema())
		return err
	})
	reload := plainCommand("reload", "Have a running mechanic take up the config as it is now", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		return e.connected(ctx, func(s *session) error {
			_, err := s.client.Do(ctx, api.Command{Op: api.Reload})
			return err
		})
	})
	reload.PreRunE = e.askFirst
	return group("config", "Read settings, or override one", get, set, reload, schema)
}

func (e *env) repoCommand() *cobra.Command {
	list := e.reporting("list", "List them, each with its last run", cobra.NoArgs, func(context.Context, []string) error {
		repos, err := serve.Repos(api.ListRepos, "")
		if err != nil {
			return err
		}
		if len(repos) == 0 {
			e.say("none is registered, so `serve` looks after the project it is started in")
		}
		return printRows(e, "repos", repos, func(r api.Repo) []string {
			state, last := "served", "never run"
			if r.Paused {
				state = "paused"
			}
			if r.Last != "" {
				last = fmt.Sprintf("%s, %s; %d waiting", r.Last, r.LastRun.Local().Format("2006-01-02 15:04"), r.Waiting)
			}
			return []string{state, r.Root, last}
		})
	})
	change := func(op api.Op, use, short string) *cobra.Command {
		return plainCommand(use+" [FOLDER…]", short, nil, func(ctx context.Context, folders []string) error {
			if len(folders) == 0 {
				root, err := config.FindRoot(e.dir)
				if err != nil {
					return err
				}
				folders = []string{root}
			}
			for _, folder := range folders {
				if err := serve.ChangeRepos(op, folder); err != nil {
					return err
				}
				if root, err := config.FindRoot(folder); err == nil && op == api.AddRepo {
					_ = serve.ReloadRunning(ctx, root) // one that cannot keeps its notice about trust
				}
			}
			return nil
		})
	}
	return group("repo", "Choose the repositories that `serve` looks after", list,
		change(api.AddRepo, "add", "Trust a repository, and serve it"), change(api.RemoveRepo, "remove", "Stop serving one; its history stays"),
		change(api.PauseRepo, "pause", "Start nothing new in one"), change(api.ResumeRepo, "resume", "Undo a pause"))
}
