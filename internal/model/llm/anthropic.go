package llm

import (
	"cmp"
	"context"
	"strings"

	"mechanic/internal/config"
)

const (
	anthropicHost    = "api.anthropic.com"
	anthropicContext = 200_000
)

// anthropic speaks the Messages API.
type anthropic struct {
	*endpoint
	name string
}

// anthropicRequest has no temperature: newer models refuse one.
type anthropicRequest struct {
	Model     string    `json:"model"`
	MaxTokens int       `json:"max_tokens"`
	System    string    `json:"system,omitempty"`
	Messages  []Message `json:"messages"`
	Stream    bool      `json:"stream"`
}

// anthropicEvent is any event of a stream, or a whole message from a server that does not stream.
type anthropicEvent struct {
	Message struct{ Usage anthropicUsage }
	Delta   anthropicPiece
	Usage   anthropicUsage

	Content    []anthropicPiece
	StopReason string `json:"stop_reason"`
}

type anthropicPiece struct {
	Text, Thinking string
	StopReason     string `json:"stop_reason"`
}

type anthropicUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

func findAnthropic(ctx context.Context, e *endpoint, m config.Model) (*server, error) {
	e.anthropic = true
	switch {
	case m.Name == "":
		return nil, unavailable(`set its "name" in the config`, "the Anthropic model has no name")
	case m.Key.Unset != "", m.Key.Value == "" && e.root.Host == anthropicHost:
		return nil, unavailable("set "+cmp.Or(m.Key.Unset, `its "key" in the config`), "there is no API key for %s", m.Name)
	}
	models, _, err := e.listModels(ctx, "/v1/models")
	if err != nil && !busy(statusOf(err)) {
		return nil, err
	}
	// The list comes in pages and leaves out aliases, so only a call can tell that a model is not there.
	info := Info{API: "anthropic", Endpoint: e.String(), Name: m.Name, Context: cmp.Or(m.Context, anthropicContext), Models: namesOf(models), Present: true}
	return &server{Info: info, backend: anthropic{e, m.Name}}, nil
}

func (a anthropic) chat(ctx context.Context, q query, r *collector) error {
	// Newer models think unasked, and some refuse to be told not to.
	req := anthropicRequest{Model: a.name, MaxTokens: q.maxTokens + q.thinkingTokens, Stream: true}
	for _, m := range q.messages {
		if m.Role == System {
			req.System = strings.TrimPrefix(req.System+"\n\n"+m.Content, "\n\n")
		} else {
			req.Messages = append(req.Messages, m)
		}
	}
	r.status(statusWaiting)
	body, err := a.stream(ctx, "/v1/messages", encode(req), r)
	if refusesRequest(err) && strings.Contains(err.Error(), "max_tokens") { // an older model, which has a lower ceiling
		req.MaxTokens = q.maxTokens
		body, err = a.stream(ctx, "/v1/messages", encode(req), r)
	}
	if err != nil {
		return err
	}
	defer body.Close()
	return decodeEach(eventsOf(body).next, func(event anthropicEvent) error {
		r.usage.PromptTokens = cmp.Or(event.Usage.Input, event.Message.Usage.Input, r.usage.PromptTokens)
		r.usage.OutputTokens = cmp.Or(event.Usage.Output, r.usage.OutputTokens)
		for _, piece := range append(event.Content, event.Delta) {
			if err := r.add(piece.Text, piece.Thinking); err != nil {
				return err
			}
		}
		switch reason := cmp.Or(event.Delta.StopReason, event.StopReason); reason {
		case "end_turn":
			r.stop = "stop"
		case "max_tokens":
			r.stop = "length"
		case "model_context_window_exceeded":
			return overflow("it filled up during the reply")
		default:
			r.stop = cmp.Or(reason, r.stop)
		}
		return nil
	})
}
