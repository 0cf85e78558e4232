package cli

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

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
	tell := func(verb string, outcome service.Outcome, err error) error {
		if e.warn(outcome.Notes); err == nil {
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
			return tell("installed", outcome, err)
		})
	install.PreRunE = e.askFirst
	remove := plainCommand("remove", "Stop that service and remove it; the history stays", cobra.NoArgs,
		func(ctx context.Context, _ []string) error {
			outcome, err := service.Remove(ctx)
			return tell("removed", outcome, err)
		})
	return group("service", "Run `serve` as a service of this user", install, remove)
}

// checkServeFlags catches a mistake that would have a service fail again and again, out of sight.
func checkServeFlags(args []string) error {
	cmd, _, _ := new(env).command().Find([]string{"serve"}) // it is there
	if err := cmd.ParseFlags(args); err != nil {
		return fmt.Errorf("serve: %w", err)
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}
