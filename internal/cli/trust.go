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
		func(ctx context.Context, _ []string) error {
			root, err := config.FindRoot(e.dir)
			if err != nil {
				return err
			}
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
				e.print("%s is trusted to:\n%s", root, cfg.Masker().Mask(describe(cfg.Permissions())))
			}
			if err := serve.ReloadRunning(ctx, root); err != nil {
				return fmt.Errorf("the running mechanic has not taken that up, so restart it: %w", err)
			}
			return nil
		})
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take back all trust in the project")
	return cmd
}

// trusted returns the config for a command that may run the project's, having
// asked about anything new in it if there is a terminal to ask on.
func (e *env) trusted(ctx context.Context) (*config.Config, error) {
	cfg, err := e.config()
	if err != nil || e.yes || !isTerminal(e.in) || !isTerminal(e.log) || !e.worthAsking(cfg.Unanswered()) {
		return cfg, err
	}
	if granted, err := e.askTrust(ctx, cfg); !granted || err != nil {
		return cfg, err
	}
	if err := serve.ReloadRunning(ctx, cfg.Root); err != nil {
		return nil, err
	}
	return e.config()
}

// askFirst is trusted for a command that reads the config later, and reports a bad one then.
func (e *env) askFirst(cmd *cobra.Command, _ []string) error {
	_, err := e.trusted(cmd.Context())
	if api.CodeOf(err) == api.BadConfig {
		return nil
	}
	return err
}

// trustQuestion is the console's: a function that asks, or nil if there is nothing to ask.
func (e *env) trustQuestion(ctx context.Context, root string, again bool) func() error {
	cfg, err := serve.LoadConfig(root)
	if err != nil || len(cfg.Withheld) == 0 || !again && !e.worthAsking(cfg.Unanswered()) { // a reload reports a bad config
		return nil
	}
	return func() error {
		granted, err := e.askTrust(ctx, cfg)
		if granted && err == nil {
			err = serve.ReloadRunning(ctx, root)
		}
		return err
	}
}

func (e *env) worthAsking(permissions []config.Permission) bool {
	return slices.ContainsFunc(permissions, func(p config.Permission) bool { return !p.Implied || e.needsTools })
}

// askTrust shows what is withheld, and stores the answer about exactly that.
func (e *env) askTrust(ctx context.Context, cfg *config.Config) (granted bool, err error) {
	opening := "%s is not trusted yet. It asks to:"
	if cfg.Trusted() {
		opening = "%s asks for more than it is trusted with. It asks to:"
	}
	e.say("\n"+opening+"\n\n%s\n", plain.Line(cfg.Root), describe(cfg.Withheld))
	e.say("Its commands run as you, with your files and environment.\nWithout trust, mechanic still finds and repairs syntax errors.\n")
	if granted, err = consent.Ask(ctx, e.in, e.log, "Trust it?"); err != nil {
		return false, err
	}
	if granted {
		return true, cfg.Trust(cfg.Withheld)
	}
	return false, cfg.Decline(cfg.Withheld)
}

// describe lists permissions by kind, each once and whole, with the setting that first asks for it.
func describe(permissions []config.Permission) string {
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
