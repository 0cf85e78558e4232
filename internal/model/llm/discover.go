package llm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/text/lazy"
)

// usualEndpoints are the ports of Ollama, llama.cpp (new, then old, which MLX-LM shares), LM Studio and vLLM.
var usualEndpoints = []string{"127.0.0.1:11434", "127.0.0.1:9931", "127.0.0.1:8080", "127.0.0.1:1234", "127.0.0.1:8000"}

func (c *Client) find(ctx context.Context) (*server, error) {
	m := c.model
	switch {
	case len(m.Command) > 0:
		return findCommand(m)
	case m.Endpoint.Withheld():
		return nil, unavailable(config.TrustHint, "the model that the project names is not trusted")
	case m.Endpoint.Unset != "":
		return nil, unavailable("set it, or change the endpoint", "the model's endpoint needs %s, which is not set", m.Endpoint.Unset)
	case m.API == "anthropic":
		return c.identify(ctx, cmp.Or(m.Endpoint.Value, "https://"+anthropicHost), m.Key)
	case m.Endpoint.Value != "":
		return c.identify(ctx, m.Endpoint.Value, m.Key)
	}
	return c.discover(ctx)
}

func (c *Client) identify(ctx context.Context, address string, key config.Expanded) (*server, error) {
	m := c.model
	e, err := parseEndpoint(address, key)
	if err != nil {
		return nil, unavailable("write it like http://127.0.0.1:11434", "the model's endpoint is %v", err)
	}
	var s *server
	switch {
	case m.API == "anthropic", m.API == "" && e.root.Host == anthropicHost:
		s, err = findAnthropic(ctx, e, m)
	case m.API == "openai":
		s, err = findOpenAI(ctx, e, m)
	default:
		s, err = findOllama(ctx, e, m)
		if errors.Is(err, errNotOllama) && m.API == "" {
			s, err = findOpenAI(ctx, e, m)
		}
	}
	if f, ok := errors.AsType[*failure](err); ok {
		f.kind = ErrUnavailable // any failure to identify a server makes it unavailable
	}
	return s, err
}

// discover looks on the usual ports. Anything may be listening there, so only a
// server that shows itself to be a model server is ever sent a prompt, or the key.
func (c *Client) discover(ctx context.Context) (*server, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	found := make([]*server, len(c.usual))
	var all sync.WaitGroup
	for i, address := range c.usual {
		all.Go(func() {
			s, err := c.identify(ctx, address, config.Expanded{})
			if err != nil || s.Models == nil && !s.Loading {
				return
			}
			if c.model.Key.Raw != "" {
				s, err = c.identify(ctx, address, c.model.Key)
			}
			if err == nil {
				found[i] = s
			}
		})
	}
	all.Wait()
	found = slices.DeleteFunc(found, func(s *server) bool { return s == nil })
	if len(found) == 0 {
		return nil, unavailable("start Ollama or llama-server, or set model.endpoint or LLM_ENDPOINT",
			"no model server answers at %s", strings.Join(c.usual, ", "))
	}
	best := cmp.Or(
		first(found, func(s *server) bool { return slices.Contains(s.Models, c.model.Name) }),
		first(found, func(s *server) bool { return s.Present }),
		first(found, func(s *server) bool { return s.Loading }),
	)
	return cmp.Or(best, found[0]), nil
}

// first returns the first item that fits, or the zero value.
func first[T any](items []T, fits func(T) bool) (item T) {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return items[i]
	}
	return item
}

// preferredModel chooses among models of which none is loaded: one made for code, or else the first.
func preferredModel(names []string) string {
	forCode := func(name string) bool { return strings.Contains(strings.ToLower(name), "code") }
	return names[max(slices.IndexFunc(names, forCode), 0)]
}

// localChatModel judges by name alone whether a model can chat, and does so on this machine.
func localChatModel(name string) bool {
	return !strings.Contains(strings.ToLower(name), "embed") && !config.InCloud(name)
}

// smallerContext is the lesser of two context sizes, where 0 stands for unknown.
func smallerContext(a, b int) int { return cmp.Or(min(a, b), a, b) }

// largeModel is the size from which a model can be left to find the place and keep to a format.
const largeModel = 15e9

// WantsSpans reports whether the model is to be shown the lines to change, and asked to write them back.
// Left to choose, it gives a small model blocks on every third try, in case the place was the wrong one.
func (c *Client) WantsSpans(info Info, retry int) bool {
	if c.model.Edits == "span" || c.model.Edits == "blocks" {
		return c.model.Edits == "span"
	}
	size := cmp.Or(float64(info.Parameters), sizeInName(info.Name))
	return size > 0 && size < largeModel && retry%3 != 2
}

var sizeWord = lazy.Regexp(`(?:^|[^a-z0-9.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?:$|[^a-z0-9])`)

// sizeInName reads the parameters in a name such as "Qwen3.6-35B-A3B" or "mixtral:8x7b", or returns 0.
func sizeInName(name string) float64 {
	m := sizeWord().FindStringSubmatch(strings.ToLower(name))
	if m == nil {
		return 0
	}
	experts, _ := strconv.ParseFloat(m[1], 64)
	size, _ := strconv.ParseFloat(m[2], 64)
	if m[3] == "m" && size < 50 { // "1m" is a context of a million tokens
		return 0
	}
	return max(experts, 1) * size * map[string]float64{"m": 1e6, "b": 1e9}[m[3]]
}
