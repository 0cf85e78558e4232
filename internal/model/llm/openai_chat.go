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
	// accepted is the form of request that the server last took.
	accepted atomic.Int32
}

// The forms of a request, in the order in which they are tried. A model's name is no guide to which it takes.
const (
	unthinking = iota // with the fields that turn thinking off, and ask for a count of tokens
	standard          // without them
	reasoning         // as OpenAI's reasoning models want it: no temperature, and a limit that covers their thoughts
)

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
	stream, err := c.open(ctx, client, q)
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

// open starts a reply, with the first form of request that is not refused.
func (c *compatible) open(ctx context.Context, client *openai.Client, q query) (stream *openai.ChatCompletionStream, err error) {
	var refusal error
	for form := c.accepted.Load(); form <= reasoning; form++ {
		req := c.request(q, form)
		if openai.NewReasoningValidator().Validate(req) != nil && form < reasoning { // go-openai would not send it
			continue
		}
		stream, err = client.CreateChatCompletionStream(ctx, req)
		if err == nil {
			c.accepted.Store(form)
		}
		if !refusesRequest(err) {
			return stream, err
		}
		// A server that has no reasoning models refuses that form too, and its earlier words say more.
		if form < reasoning || refusal == nil {
			refusal = err
		}
	}
	return nil, refusal
}

func (c *compatible) request(q query, form int32) openai.ChatCompletionRequest {
	req := openai.ChatCompletionRequest{Model: c.name}
	for _, m := range q.messages {
		req.Messages = append(req.Messages, openai.ChatCompletionMessage{Role: m.Role, Content: m.Content})
	}
	if form != standard {
		req.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if form == reasoning {
		req.MaxCompletionTokens = q.maxTokens + q.thinkingTokens
		return req
	}
	// A temperature of 0 would be left out, and the server would use about 1.
	req.MaxTokens, req.Temperature = q.maxTokens, max(float32(q.temperature), math.SmallestNonzeroFloat32) //nolint:staticcheck // local servers ignore its successor
	if form == unthinking {
		req.ReasoningEffort, req.ChatTemplateKwargs = openai.ReasoningEffortNone, map[string]any{"enable_thinking": false}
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
