package config

import (
	"cmp"
	"fmt"
	"iter"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"mechanic/internal/text/pathname"
)

// Models yields every model with its key, the main one first.
func (c *Config) Models() iter.Seq2[string, *Model] {
	return func(yield func(string, *Model) bool) {
		more := yield("model", &c.Model) && yield("issues.model", &c.Issues.Model) && yield("improve.model", &c.Improve.Model)
		for i := 0; more && i < len(c.Reviewers); i++ {
			more = yield(fmt.Sprintf("reviewers[%d]", i), &c.Reviewers[i])
		}
	}
}

// namesServer is false for a model that is to be looked for on this machine.
func (m *Model) namesServer() bool {
	return m.Endpoint.Raw != "" || m.API == "anthropic" || m.Command != nil
}

// preferEndpoints lets an endpoint from source win over a command from a layer below it.
func (c *Config) preferEndpoints(source string) {
	for key, m := range c.Models() {
		if m.Endpoint.Raw != "" && c.places[key+".endpoint"].Source == source && c.places[key+".command"].Source != source {
			m.Command = nil
			delete(c.places, key+".command")
		}
	}
}

// inheritModels gives the main model's settings to those that use its server.
func (c *Config) inheritModels() {
	for key, m := range c.Models() {
		// A model's program starts in an empty folder, where a relative path would lead nowhere.
		if len(m.Command) > 0 && strings.Contains(m.Command[0], "/") {
			m.Command[0] = pathname.Abs(c.Root, m.Command[0])
		}
		if key == "model" || m.namesServer() || !c.Model.speaks(m.API) {
			continue
		}
		own := *m
		*m, c.inherits[key] = c.Model, true
		m.API, m.Name, m.Key, m.Context = cmp.Or(own.API, m.API), cmp.Or(own.Name, m.Name), cmp.Or(own.Key, m.Key), cmp.Or(own.Context, m.Context)
		if c.Sets(key + ".temperature") {
			m.Temperature = own.Temperature
		}
		if c.Sets(key + ".edits") {
			m.Edits = own.Edits
		}
		if c.Sets(key + ".timeout") {
			m.Timeout = own.Timeout
		}
		if c.Sets(key + ".parallel") {
			m.Parallel = own.Parallel
		}
	}
}

// speaks reports whether m's server could be the one that another model means by api.
func (m *Model) speaks(api string) bool { return api == "" || m.API != "anthropic" && m.Command == nil }

// identity is the same for two ways of writing one command, or one model on one server.
func (m *Model) identity() string {
	if m.Command != nil {
		return fmt.Sprintf("%q %s", m.Command, m.Name) // only its user knows what a program asks
	}
	server := cmp.Or(m.Endpoint.Value, m.Endpoint.Raw)
	if server == "" && m.API == "anthropic" {
		server = "api.anthropic.com"
	}
	if u, err := url.Parse(WithScheme(server)); err == nil {
		path := strings.TrimRight(u.Path, "/")
		for _, route := range []string{"/chat/completions", "/api/chat", "/messages", "/v1"} {
			path = strings.TrimSuffix(path, route)
		}
		server = strings.Replace(strings.ToLower(u.Host), "localhost", "127.0.0.1", 1) + path
	}
	return server + " " + cmp.Or(strings.TrimSuffix(m.Name, ":latest"), "default")
}

// WithScheme makes a URL of an address that may be only a host and port.
func WithScheme(endpoint string) string {
	if endpoint == "" || strings.Contains(endpoint, "://") {
		return endpoint
	}
	return "http://" + endpoint
}

// Private reports whether an endpoint is on this machine or its private network.
// It goes by the name alone, since looking one up would itself leave the machine.
func Private(endpoint string) bool {
	u, err := url.Parse(WithScheme(endpoint))
	if err != nil {
		return false
	}
	host := strings.ToLower(u.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		shared := netip.MustParsePrefix("100.64.0.0/10") // Tailscale and its kind
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || shared.Contains(ip)
	}
	// A name that starts with a digit may be an IP address written as one number, such as 134744072.
	bare := host != "" && !strings.Contains(host, ".") && host[0] > '9'
	return bare || slices.ContainsFunc([]string{".local", ".localhost", ".lan", ".internal", ".home.arpa"},
		func(suffix string) bool { return strings.HasSuffix(host, suffix) })
}

// InCloud reports whether Ollama would send the calls for a model of that name to its own servers.
func InCloud(name string) bool {
	return strings.HasSuffix(name, "-cloud") || strings.HasSuffix(name, ":cloud")
}
