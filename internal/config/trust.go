package config

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

// TrustVariable, set to 1 in the environment, trusts any project for one run.
const TrustVariable = "MECHANIC_TRUST"

// restricted returns the config without whatever the project asks for and has not been granted.
// No other config leaves this package, so an untrusted setting cannot be used by mistake.
func (c *Config) restricted(alsoGranted func(Permission) bool) *Config {
	whole := c.Whole()
	limited := *whole
	limited.whole = whole
	limited.Nodes, limited.Probes, limited.Reviewers = slices.Clone(whole.Nodes), slices.Clone(whole.Probes), slices.Clone(whole.Reviewers)
	if os.Getenv(TrustVariable) == "1" {
		return &limited
	}
	trusted := c.owner().Trusted
	for _, p := range limited.permissions() {
		if !slices.Contains(trusted, p.id()) && !alsoGranted(p) {
			p.withhold()
			limited.Withheld = append(limited.Withheld, p)
		}
	}
	return &limited
}

func (c *Config) owner() owner {
	o, _ := readOwner(c.StateDir)
	return o.of(c.Root)
}

// Whole returns the settings as they are written, trusted or not. They are for showing, never for use.
func (c *Config) Whole() *Config { return cmp.Or(c.whole, c) }

// WithLocalTrust returns the config for a run with --yes: the project's commands
// may run, and addresses on this machine be used.
func (c *Config) WithLocalTrust() *Config {
	return c.restricted(func(p Permission) bool { return !p.remote })
}

// Withholds returns an error if a setting at or under one of keys is not trusted.
func (c *Config) Withholds(keys ...string) error {
	for _, p := range c.Withheld {
		if slices.ContainsFunc(keys, func(key string) bool { return under(p.Key, key) }) {
			subject := p.Key + " is"
			if p.Key == Tools {
				subject = "the project's scripts and tools are"
			}
			return fmt.Errorf("%s not trusted; %s", subject, TrustHint)
		}
	}
	return nil
}

// TrustHint ends a message about something that is withheld.
const TrustHint = "run `mechanic trust` to allow it"

// TrustNotice says in a line what is withheld, if anything is.
func (c *Config) TrustNotice() []string {
	var keys []string
	for _, p := range c.Withheld {
		if !p.Implied && !slices.Contains(keys, p.Key) {
			keys = append(keys, p.Key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	const most = 3
	if len(keys) > most+1 {
		keys = append(keys[:most], fmt.Sprintf("and %d more", len(keys)-most))
	}
	return []string{"not trusted yet: " + strings.Join(keys, ", ") + "; run `mechanic trust`, or press T in the console"}
}

func under(key, parent string) bool {
	rest, found := strings.CutPrefix(key, parent)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Unanswered returns the withheld permissions that the user has not turned down.
func (c *Config) Unanswered() []Permission {
	declined := c.owner().Declined
	return slices.DeleteFunc(slices.Clone(c.Withheld), func(p Permission) bool { return slices.Contains(declined, p.id()) })
}

// Permissions lists all that the project asks for, trusted or not. That includes
// a model which LLM_ENDPOINT overrides in this shell, and may not in the next.
func (c *Config) Permissions() []Permission {
	all := c.Whole().permissions()
	if bare, err := loadStored(c.Root, func(string) string { return "" }); err == nil {
		all = append(all, bare.permissions()...)
	}
	return all
}

// Trusted reports whether the user has granted the project anything.
func (c *Config) Trusted() bool { return len(c.owner().Trusted) > 0 }

// Trust grants permissions for good, from the next Load on. Those granted before
// stay, so that going back and forth between branches asks nothing.
func (c *Config) Trust(permissions []Permission) error {
	return updateOwner(c.StateDir, c.Root, func(o *owner) { o.Trusted = withIDs(o.Trusted, permissions) })
}

// Decline notes that the user has been asked about permissions, and said no.
func (c *Config) Decline(permissions []Permission) error {
	return updateOwner(c.StateDir, c.Root, func(o *owner) { o.Declined = withIDs(o.Declined, permissions) })
}

// Granted returns the ids of the permissions in force, for SetTrust on another machine. It is never nil.
func (c *Config) Granted() []string {
	withheld := withIDs(nil, c.Withheld)
	return slices.DeleteFunc(withIDs([]string{}, c.Whole().permissions()), func(id string) bool { return slices.Contains(withheld, id) })
}

// SetTrust replaces all that the project at root is trusted with. It works with a broken config.
func SetTrust(root string, ids []string) error {
	return updateOwner(StateDir(root), root, func(o *owner) { o.Trusted, o.Declined = ids, nil })
}

func withIDs(ids []string, permissions []Permission) []string {
	for _, p := range permissions {
		ids = append(ids, p.id())
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
