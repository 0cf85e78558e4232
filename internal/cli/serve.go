package cli

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app/serve"
	"mechanic/internal/app/service"
	"mechanic/internal/config"
)

func (e *env) serveCommand() *cobra.Command {
	var options serve.Options
	cmd := plainCommand("serve", "Run everything unattended: for the project named by -C, else the registered ones, else this one", cobra.NoArgs,
		func(ctx context.Context, _ []string) (err error) {
			if options.Lease < time.Second {
				return usage("--lease must be 1s or more")
			}
			options.Log, options.Only = slog.New(slog.NewJSONHandler(service.BoundLog(e.log), nil)), e.dir != ""
			if options.Root, err = config.FindRoot(e.dir); err != nil {
				return err
			}
			return serve.Run(ctx, options)
		})
	cmd.PreRunE = e.askFirst
	cmd.Flags().StringVar(&options.Queue, "queue", "", "share issue and improvement work through this PostgreSQL `URL`")
	cmd.Flags().DurationVar(&options.Lease, "lease", time.Minute, "with --queue, how long a silent machine keeps its work")
	return cmd
}

func (e *env) serviceCommand() *cobra.Command {
	report := func(verb string, outcome service.Outcome, err error) error {
		e.warn(outcome.Notes)
		if err == nil {
			e.print("%s %s", verb, outcome.File)
		}
		if outcome.Logs != "" {
			e.say("its output: %s", outcome.Logs)
		}
		return err
	}
	install := plainCommand("install [-- FLAGS OF SERVE]", "Have launchd or systemd keep `serve` running", nil,
		func(ctx context.Context, args []string) error {
			if err := checkServeFlags(args); err != nil {
				return usage("%v", err)
			}
			if e.dir != "" {
				root, err := config.FindRoot(e.dir)
				if err != nil {
					return err
				}
				args = append(args, "-C", root)
			}
			outcome, err := service.Install(ctx, args)
			return report("installed", outcome, err)
		})
	install.PreRunE = e.askFirst
	remove := plainCommand("remove", "Stop that service and remove it; the history stays", cobra.NoArgs,
		func(ctx context.Context, _ []string) error {
			outcome, err := service.Remove(ctx)
			return report("removed", outcome, err)
		})
	return group("service", "Run `serve` as a service of this user", install, remove)
}

// checkServeFlags catches a mistake now, which would otherwise fail unseen at each start of the service.
func checkServeFlags(args []string) error {
	cmd, _, _ := new(env).command().Find([]string{"serve"}) // the command exists
	if err := cmd.ParseFlags(args); err != nil {
		return fmt.Errorf("serve: %w", err)
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func (e *env) repoCommand() *cobra.Command {
	list := e.jsonCommand("list", "List them, each with its last run", cobra.NoArgs, func(context.Context, []string) error {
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
					_ = serve.ReloadRunning(ctx, root) // if this fails, its notice about trust stays up
				}
			}
			return nil
		})
	}
	return group("repo", "Choose the repositories that `serve` looks after", list,
		change(api.AddRepo, "add", "Trust a repository, and serve it"), change(api.RemoveRepo, "remove", "Stop serving one; its history stays"),
		change(api.PauseRepo, "pause", "Start nothing new in one"), change(api.ResumeRepo, "resume", "Undo a pause"))
}
