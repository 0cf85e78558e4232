package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mechanic/internal/api"
	"mechanic/internal/app/serve"
	"mechanic/internal/config"
	"mechanic/tui/consent"
	"mechanic/tui/plain"
)

func (e *env) trustCommand() *cobra.Command {
	var revoke bool
	cmd := plainCommand("trust", "Let the project, as it stands, run its commands and reach the hosts that it names", cobra.NoArgs,
		e.withRoot(func(ctx context.Context, root string, _ []string) error {
			if revoke {
				if err := config.SetTrust(root, nil); err != nil {
					return err
				}
				e.print("%s is no longer trusted", root)
			} else {
				cfg, err := serve.Trust(root)
				if err != nil {
					return err
				}
				e.print("%s is trusted to:\n%s", root, cfg.Masker().Mask(listPermissions(cfg.Permissions())))
			}
			if err := serve.ReloadRunning(ctx, root); err != nil {
				return fmt.Errorf("the running mechanic has not taken that up, so restart it: %w", err)
			}
			return nil
		}))
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take back all trust in the project")
	return cmd
}

// configAfterAsking returns the config, having first asked the user to trust anything
// new in it, if there is a terminal to ask on.
func (e *env) configAfterAsking(ctx context.Context) (*config.Config, error) {
	cfg, err := e.config()
	if err != nil || e.yes || !isTerminal(e.in) || !isTerminal(e.log) || !e.worthAsking(cfg.Unanswered()) {
		return cfg, err
	}
	granted, err := e.askTrust(ctx, cfg)
	if !granted || err != nil {
		return cfg, err
	}
	return e.config()
}

// askFirst asks for trust before a command runs. It leaves a bad config for the command to report.
func (e *env) askFirst(cmd *cobra.Command, _ []string) error {
	_, err := e.configAfterAsking(cmd.Context())
	if api.CodeOf(err) == api.BadConfig {
		return nil
	}
	return err
}

// trustQuestion returns the function with which the console asks for trust, or nil if there is nothing to ask.
func (e *env) trustQuestion(ctx context.Context, root string, again bool) func() error {
	cfg, err := serve.LoadConfig(root)
	if err != nil || len(cfg.Withheld) == 0 || !again && !e.worthAsking(cfg.Unanswered()) { // a reload reports a bad config
		return nil
	}
	return func() error {
		_, err := e.askTrust(ctx, cfg)
		return err
	}
}

func (e *env) worthAsking(permissions []config.Permission) bool {
	return slices.ContainsFunc(permissions, func(p config.Permission) bool { return !p.Implied || e.needsTools })
}

// askTrust shows what is withheld, stores the answer about exactly that, and has a running mechanic take it up.
func (e *env) askTrust(ctx context.Context, cfg *config.Config) (granted bool, err error) {
	opening := "%s is not trusted yet. It asks to:"
	if cfg.Trusted() {
		opening = "%s asks for more than it is trusted with. It asks to:"
	}
	e.say("\n"+opening+"\n\n%s\n", plain.Line(cfg.Root), listPermissions(cfg.Withheld))
	e.say("Its commands run as you, with your files and environment.\nWithout trust, mechanic still finds and repairs syntax errors.\n")
	if granted, err = consent.Ask(ctx, e.in, e.log, "Trust it?"); err != nil {
		return false, err
	}
	if !granted {
		return false, cfg.Decline(cfg.Withheld)
	}
	if err := cfg.Trust(cfg.Withheld); err != nil {
		return false, err
	}
	return true, serve.ReloadRunning(ctx, cfg.Root)
}

// listPermissions lists them by kind, each once and whole, with the setting that first asks for it.
func listPermissions(permissions []config.Permission) string {
	permissions = slices.Clone(permissions)
	slices.SortStableFunc(permissions, func(a, b config.Permission) int {
		order := []string{"run", "contact", "send"}
		return cmp.Compare(slices.Index(order, a.Verb), slices.Index(order, b.Verb))
	})
	var lines []string
	seen := map[[2]string]bool{}
	for _, p := range permissions {
		if seen[[2]string{p.Verb, p.What}] {
			continue
		}
		seen[[2]string{p.Verb, p.What}] = true
		line := fmt.Sprintf("  %-8s %s", p.Verb, oneRow(p.What))
		if p.Key != config.Tools {
			line += "  (" + p.Key + ")"
		}
		lines = append(lines, line)
		for detail := range strings.Lines(p.Detail) {
			lines = append(lines, fmt.Sprintf("  %-8s   %s", "", oneRow(strings.TrimSuffix(detail, "\n"))))
		}
	}
	return strings.Join(lines, "\n")
}

// oneRow keeps a command from pushing another off the screen with blank space.
func oneRow(text string) string { return strings.Join(strings.Fields(plain.Line(text)), " ") }
