package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
)

// turn is a Message as Ollama and Anthropic take it.
type turn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// ollamaRequest leaves out "shift": a value unlike another client's would make
// the two reload the model in turn. A shift is detected afterwards instead.
type ollamaRequest struct {
	Model     string          `json:"model"`
	Messages  []turn          `json:"messages"`
	Stream    bool            `json:"stream"`
	Think     json.RawMessage `json:"think"`
	Truncate  bool            `json:"truncate"`
	KeepAlive string          `json:"keep_alive,omitempty"`
	Options   struct {
		Temperature float64 `json:"temperature"`
		NumCtx      int     `json:"num_ctx"`
		NumPredict  int     `json:"num_predict"`
	} `json:"options"`
}

type ollamaChunk struct {
	Message         struct{ Content, Thinking string }
	Done            bool
	DoneReason      string `json:"done_reason"`
	PromptEvalCount int    `json:"prompt_eval_count"`
	EvalCount       int    `json:"eval_count"`
}

func (o *ollama) chat(ctx context.Context, q query, r *reading) error {
	req := ollamaRequest{Model: o.name, Stream: true, Think: json.RawMessage("false")}
	req.Options.Temperature, req.Options.NumCtx, req.Options.NumPredict = q.temperature, o.context, q.maxTokens
	for _, m := range q.messages {
		req.Messages = append(req.Messages, turn(m))
	}
	if strings.Contains(o.name, "gpt-oss") {
		req.Think = json.RawMessage(`"low"`) // it cannot be turned off
	}
	if loaded := o.loaded(ctx); loaded != nil && !slices.ContainsFunc(loaded, func(m ollamaModel) bool { return m.is(o.name) }) {
		r.status(statusLoading)
		req.KeepAlive = "30m" // outlasts the repair cycle; a model that someone else loaded keeps their choice
	} else {
		r.status(statusWaiting)
	}

	body, err := o.stream(ctx, "/api/chat", encode(req), r)
	if err != nil {
		return err
	}
	defer body.Close()
	return each(eventsOf(body).next, func(chunk ollamaChunk) error {
		if err := r.add(chunk.Message.Content, chunk.Message.Thinking); err != nil || !chunk.Done {
			return err
		}
		r.stop = cmp.Or(chunk.DoneReason, "stop")
		r.usage.PromptTokens, r.usage.OutputTokens = chunk.PromptEvalCount, chunk.EvalCount
		return o.checkFit(q.messages, chunk)
	})
}

// checkFit catches, by its token counts, a server that dropped part of the prompt.
func (o *ollama) checkFit(messages []Message, last ollamaChunk) error {
	read := last.PromptEvalCount
	if read+last.EvalCount > o.context {
		return overflow("prompt and reply took %d tokens of %d, so the server dropped the start", read+last.EvalCount, o.context)
	}
	// A server too old to know "truncate" drops whole messages, then cuts to half
	// the context. Even the densest text has three bytes to two tokens.
	couldOverflow := sizeOf(messages)*2/3 > o.context
	halved := max(read-o.context/2, o.context/2-read) <= 8
	if couldOverflow && read > 0 && (halved || tooFew(read, messages)) {
		return cutShort(read, messages)
	}
	return nil
}
