package llm

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"
)

// compatible is any server with OpenAI's chat route.
type compatible struct {
	*endpoint
	name string
	// strict is set once the server has refused the optional fields.
	strict atomic.Bool
}

// compatibleChunk stands in for go-openai's, which drops "reasoning".
type compatibleChunk struct {
	Choices []struct {
		Delta        compatibleText
		Message      compatibleText // from a server that does not stream
		FinishReason string         `json:"finish_reason"`
	}
	Usage *openai.Usage
}

type compatibleText struct {
	Content, Reasoning string
	ReasoningContent   string `json:"reasoning_content"`
}

func (c *compatible) chat(ctx context.Context, q query, r *reading) error {
	settings := openai.DefaultConfig("")
	settings.HTTPClient = relay{c.endpoint, r}
	client := openai.NewClientWithConfig(settings)

	r.status(statusWaiting)
	strict := c.strict.Load()
	stream, err := client.CreateChatCompletionStream(ctx, c.request(q, strict))
	if status := statusOf(err); !strict && errors.Is(err, ErrUnavailable) && (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) {
		stream, err = client.CreateChatCompletionStream(ctx, c.request(q, true))
		c.strict.Store(err == nil)
	}
	if _, ours := errors.AsType[*failure](err); ours {
		return err
	} else if err != nil {
		return unavailable("check model.name", "%s cannot be asked: %v", c.name, err)
	}
	defer stream.Close()

	return each(stream.RecvRaw, func(chunk compatibleChunk) error {
		if chunk.Usage != nil {
			r.usage.PromptTokens, r.usage.OutputTokens = chunk.Usage.PromptTokens, chunk.Usage.CompletionTokens
			// This may be an Ollama in disguise, whose silent cut leaves half of a context of 2,048 or more.
			if read := r.usage.PromptTokens; read >= 1000 && tooFew(read, q.messages) {
				return cutShort(read, q.messages)
			}
		}
		if len(chunk.Choices) == 0 {
			return nil
		}
		choice := chunk.Choices[0]
		r.stop = cmp.Or(r.stop, choice.FinishReason)
		text := cmp.Or(choice.Delta, choice.Message)
		return r.add(text.Content, cmp.Or(text.ReasoningContent, text.Reasoning))
	})
}

func (c *compatible) request(q query, strict bool) openai.ChatCompletionRequest {
	// A temperature of 0 would be left out, and the server would use about 1.
	req := openai.ChatCompletionRequest{Model: c.name, MaxTokens: q.maxTokens, Temperature: max(float32(q.temperature), math.SmallestNonzeroFloat32)}
	for _, m := range q.messages {
		req.Messages = append(req.Messages, openai.ChatCompletionMessage{Role: m.Role, Content: m.Content})
	}
	if openai.NewReasoningValidator().Validate(req) != nil { // OpenAI's reasoning models take neither
		req = openai.ChatCompletionRequest{Model: c.name, Messages: req.Messages, MaxCompletionTokens: q.maxTokens}
	} else if !strict {
		req.ReasoningEffort = openai.ReasoningEffortNone
		req.ChatTemplateKwargs = map[string]any{"enable_thinking": false}
	}
	if !strict {
		req.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	return req
}

// relay carries go-openai's request to the endpoint, so that it gets the same
// retries and errors as any other.
type relay struct {
	*endpoint
	reading *reading
}

func (r relay) Do(req *http.Request) (*http.Response, error) {
	call, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	body, err := r.stream(req.Context(), r.v1+"/chat/completions", call, r.reading)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: eventsOf(body)}, nil
}
