// Package llm asks a model and returns its reply only if it is whole. Servers cut
// prompts and end streams without saying so, and half an edit can still parse.
package llm

import (
	"cmp"
	"context"
	"sync/atomic"

	"mechanic/internal/config"
	"mechanic/internal/task"
)

// The roles of a Message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
)

// Message is one turn of a conversation.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Request is one call. Its functions are never called after Chat returns, nor two at once.
type Request struct {
	Messages  []Message
	MaxTokens int // 0: enough for any ordinary edit
	// Retry counts the earlier tries at the same thing. It changes the temperature, so that the answer changes.
	Retry int
	// Background puts the call behind those that a person is waiting for.
	Background bool
	// OnText sees the reply as it arrives.
	OnText func(delta string)
	// OnRestart is told that the text so far was a thought, and that the reply starts now.
	OnRestart func()
	// OnStatus is told why no text is arriving: "loading the model", "thinking"…
	OnStatus func(string)
}

// Reply is what the model said, without its thoughts.
type Reply struct {
	Text  string
	Usage task.Usage
}

// Info describes a server and the model chosen on it.
type Info struct {
	API        string // "ollama", "openai", "anthropic" or "command"
	Endpoint   string // safe to show
	Name       string // empty if the server does not say which model it has loaded
	Context    int    // in tokens; more than 0 even beside an error
	Parameters int64  // the model's size, or 0 if the server does not tell it
	Models     []string
	Present    bool // the chosen model is there
	Loading    bool
}

// backend is one way to reach a model. Its chat feeds the reply to r, and sets r.stop.
type backend interface {
	chat(ctx context.Context, q query, r *collector) error
}

// query is a request with its settings worked out.
type query struct {
	messages    []Message
	maxTokens   int
	temperature float64
	// thinkingTokens is the room to add for a model that will think, since its thoughts count against the limit.
	thinkingTokens int
}

// server is a backend that has been found and identified.
type server struct {
	Info
	backend
	// absent, if set, is why no call can succeed.
	absent error
	// unloaded means that its Context is a guess until a call has loaded the model.
	unloaded bool
}

// Client talks to one configured model. It is safe for concurrent use.
type Client struct {
	model config.Model
	usual []string // where to look when no endpoint is set
	known atomic.Pointer[server]
}

// New returns a client. It makes no connection until it is used.
func New(m config.Model) *Client {
	if m.Name == "default" {
		m.Name = ""
	}
	m.Timeout = cmp.Or(m.Timeout, config.Default().Model.Timeout)
	return &Client{model: m, usual: usualEndpoints}
}

// Info finds and identifies the server. The answer is kept until a call fails to reach it.
func (c *Client) Info(ctx context.Context) (Info, error) { return c.describe(c.cached(ctx)) }

// Probe is Info without the cache.
func (c *Client) Probe(ctx context.Context) (Info, error) { return c.describe(c.refresh(ctx)) }

func (c *Client) describe(s *server, err error) (Info, error) {
	if err != nil {
		info := Info{API: c.model.API, Name: c.model.Name, Context: cmp.Or(c.model.Context, assumedContext)}
		if e, err := parseEndpoint(c.model.Endpoint.Value, c.model.Key); err == nil {
			info.Endpoint = e.String()
		}
		return info, c.sanitize(err)
	}
	return s.Info, nil
}

func (c *Client) cached(ctx context.Context) (*server, error) {
	if s := c.known.Load(); s != nil {
		return s, nil
	}
	return c.refresh(ctx)
}

// refresh caches only a server that is ready, so that a model pulled or loaded
// a moment later is noticed.
func (c *Client) refresh(ctx context.Context) (*server, error) {
	s, err := c.find(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil && s.absent == nil && !s.Loading && !s.unloaded:
		c.known.Store(s)
	default:
		c.known.Store(nil)
	}
	return s, err
}
