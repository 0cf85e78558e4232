package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/files"
	"mechanic/internal/secret"
)

// Load reads the settings of the project at root. Later layers win: defaults, the
// user's file, the file it extends, the project's, stored overrides, the environment.
func Load(root string) (*Config, error) { return load(root, nil) }

// load takes overrides in place of the stored ones, if they are given.
func load(root string, overrides []byte) (*Config, error) {
	c := Default()
	c.Root, c.StateDir = root, StateDir(root)
	c.dotenv = secret.ReadEnvFile(filepath.Join(root, ".env"))

	user, project := filepath.Join(UserDir(), "config.json"), filepath.Join(root, FileName)
	layers, err := c.withExtended(user, project)
	if err != nil {
		return nil, err
	}
	c.Files = append(slices.Clone(layers), overridesOf(c.Root))
	if overrides == nil {
		layers = c.Files
	}
	for _, path := range layers {
		if err := c.layFile(path); err != nil {
			return nil, err
		}
		if path != user && path != project && c.Extends != "" {
			return nil, c.badExtends()
		}
		c.Extends = ""
	}
	if overrides != nil {
		if err := c.lay(overridesName, overrides); err != nil {
			return nil, err
		} else if c.Extends != "" {
			return nil, c.badExtends()
		}
	}
	if c.Files[1] != project {
		c.Extends = c.Files[1]
	}
	c.layEnvironment()
	c.inheritModels()
	c.cleanPaths()
	return c, c.validate()
}

func (c *Config) badExtends() error {
	return c.Wrong("extends", "only your own config or the project's may extend another", "copy that file's settings here")
}

// withExtended puts the file that either layer extends between the two.
func (c *Config) withExtended(user, project string) ([]string, error) {
	extended := ""
	for _, path := range []string{user, project} {
		one := Default()
		one.Root = c.Root
		if err := one.layFile(path); err != nil {
			return nil, err
		}
		if one.Extends == "" {
			continue
		}
		extended = files.Abs(filepath.Dir(path), one.Extends)
		if _, err := os.Stat(extended); err != nil {
			return nil, one.Wrong("extends", fmt.Sprintf("cannot read %s", extended), "the path is relative to this file")
		}
	}
	return slices.DeleteFunc([]string{user, extended, project}, func(path string) bool { return path == "" }), nil
}

func (c *Config) layFile(path string) error {
	name := strings.TrimPrefix(path, c.Root+string(filepath.Separator))
	if path == overridesOf(c.Root) {
		name = overridesName
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return &Error{Text: err.Error()}
	}
	return c.lay(name, text)
}

// Lookup returns a variable from the environment or, failing that, from .env.
func (c *Config) Lookup(name string) string { return cmp.Or(os.Getenv(name), c.dotenv[name]) }

func (c *Config) layEnvironment() {
	// .env may be the application's own. Its model settings belong together, so
	// if the endpoint is not for mechanic, neither are the name and the key.
	endpoint := c.dotenv["LLM_ENDPOINT"]
	usable := endpoint == "" || Private(endpoint)
	if !usable && c.Model.Endpoint.Raw == "" && os.Getenv("LLM_ENDPOINT") == "" {
		c.Notes = append(c.Notes, "LLM_ENDPOINT in .env is beyond this network and is not used; to send code there, set model.endpoint")
	}
	for _, v := range []struct {
		name, key string
		unset     bool
		set       func(string)
	}{
		{"LLM_ENDPOINT", "model.endpoint", c.Model.Endpoint.Raw == "", func(s string) { c.Model.Endpoint = Literal(s) }},
		{"LLM_MODEL", "model.name", c.Model.Name == "", func(s string) { c.Model.Name = s }},
		{"LLM_API_KEY", "model.key", c.Model.Key.Raw == "", func(s string) { c.Model.Key = Expanded{Raw: "${LLM_API_KEY}", Value: s} }},
	} {
		if value := os.Getenv(v.name); value != "" {
			v.set(value)
			c.places[v.key] = Place{Source: v.name}
		} else if value := c.dotenv[v.name]; value != "" && v.unset && usable {
			v.set(value)
			c.places[v.key] = Place{Source: v.name + " in .env"}
		}
	}
}

// Private reports whether an endpoint is on this machine or its private network.
// It goes by the name alone, since looking one up would itself leave the machine.
func Private(endpoint string) bool {
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	u, err := url.Parse(endpoint)
	if err != nil {
		return false
	}
	host := strings.ToLower(u.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		shared := netip.MustParsePrefix("100.64.0.0/10") // Tailscale and its kind
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || shared.Contains(ip)
	}
	// A name that starts with a digit may be an address in disguise, such as 134744072.
	bare := host != "" && !strings.Contains(host, ".") && host[0] > '9'
	return bare || slices.ContainsFunc([]string{".local", ".localhost", ".lan", ".internal", ".home.arpa"},
		func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}

// inheritModels lets a model that names no server of its own use the main one.
func (c *Config) inheritModels() {
	others := map[string]*Model{"issues.model": &c.Issues.Model, "improve.model": &c.Improve.Model}
	for i := range c.Reviewers {
		others[fmt.Sprintf("reviewers[%d]", i)] = &c.Reviewers[i]
	}
	c.secrets = []string{c.Model.Key.Value, c.Notify.Slack.Value}
	for key, m := range others {
		if !c.Sets(key) {
			*m = c.Model
		} else if m.Endpoint.Raw == "" && m.API != "anthropic" && m.Command == nil {
			m.API, m.Endpoint, m.Command = cmp.Or(m.API, c.Model.API), c.Model.Endpoint, c.Model.Command
			m.Name, m.Key, m.Context = cmp.Or(m.Name, c.Model.Name), cmp.Or(m.Key, c.Model.Key), cmp.Or(m.Context, c.Model.Context)
		}
		c.secrets = append(c.secrets, m.Key.Value)
	}
	// A model's program starts in an empty folder, where a relative path would lead nowhere.
	for _, m := range append(slices.Collect(maps.Values(others)), &c.Model) {
		if len(m.Command) > 0 && strings.Contains(m.Command[0], "/") {
			m.Command[0] = files.Abs(c.Root, m.Command[0])
		}
	}
}

// Masker returns a masker that knows the project's secrets and the config's own.
func (c *Config) Masker() *secret.Masker {
	m := secret.New(c.Root, os.Environ())
	m.Learn(c.secrets...)
	m.LearnVariable("smtp", c.Notify.Email.SMTP.Value)
	for _, p := range c.Probes {
		m.LearnVariable("url", p.URL.Value)
	}
	return m
}

// cleanPaths gives each file one spelling, since nodes chain by comparing them.
func (c *Config) cleanPaths() {
	clean := func(path *string) {
		if *path != "" {
			*path = strings.TrimPrefix(filepath.Clean(*path), c.Root+"/")
		}
	}
	for i := range c.Nodes {
		n := &c.Nodes[i]
		clean(&n.Consumes)
		clean(&n.Produces)
		for j := range n.Owns {
			clean(&n.Owns[j])
		}
	}
}
