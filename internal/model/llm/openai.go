package llm

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"

	"mechanic/internal/config"
)

const (
	// llamaCpp is how llama-server names itself in the Server header.
	llamaCpp = "llama.cpp"
	// loadedModel is MLX-LM's name for whatever it has loaded. Any other unloads it.
	loadedModel = "default_model"
	// lmStudioContext is what LM Studio loads a model with, unless it has been told otherwise.
	lmStudioContext = 4096
)

// listedModel is an entry of /v1/models, with what various servers add to it.
type listedModel struct {
	ID      string
	OwnedBy string `json:"owned_by"`

	Status struct{ Value string } // llama-server as a router
	Meta   struct {
		Parameters int64 `json:"n_params"`
	} // llama-server
	MaxModelLen   int    `json:"max_model_len"`  // vLLM
	ContextLength int    `json:"context_length"` // hosted services
	State         string // LM Studio
	LoadedContext int    `json:"loaded_context_length"`
}

func (m listedModel) state() string { return cmp.Or(m.State, m.Status.Value) }

// listModels returns nil for a server that has no list, or shows it only to another key.
func (e *endpoint) listModels(ctx context.Context, route string) ([]listedModel, http.Header, error) {
	var list struct{ Data []listedModel }
	header, err := e.lookUp(ctx, route, nil, &list)
	switch statusOf(err) {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		err = nil
	}
	return list.Data, header, err
}

func namesOf(models []listedModel) []string {
	var names []string
	for _, m := range models {
		names = append(names, m.ID)
	}
	return names
}

func findOpenAI(ctx context.Context, e *endpoint, m config.Model) (*server, error) {
	models, header, err := e.listModels(ctx, e.v1+"/models")
	s := &server{Info: Info{API: "openai", Endpoint: e.String(), Name: m.Name, Loading: errors.Is(err, errLoading)}}
	if err != nil && !s.Loading {
		return nil, err
	}
	owner := first(models, func(listedModel) bool { return true }).OwnedBy
	if owner == "organization_owner" { // LM Studio tells what is loaded only on a route of its own
		if detailed, _, _ := e.listModels(ctx, "/api/v0/models"); detailed != nil {
			models = detailed
		}
	}
	software, mlx := header.Get("Server"), isMLX(header, owner)
	if s.Name == "" {
		s.Name = defaultName(models, mlx)
	}
	chosen := first(models, func(l listedModel) bool { return l.ID == s.Name })
	offered := cmp.Or(chosen.LoadedContext, chosen.MaxModelLen, chosen.ContextLength)
	s.Models, s.Parameters = namesOf(models), chosen.Meta.Parameters
	s.Present = !s.Loading && (chosen.ID != "" || models == nil || mlx || s.Name == loadedModel)

	if len(models) == 1 && models[0].state() == "" && (software == llamaCpp || owner == "llamacpp") {
		s.Present, s.Parameters, offered = true, models[0].Meta.Parameters, llamaContext(ctx, e) // with one model, it answers to any name
	}
	s.Context = cmp.Or(smallerContext(m.Context, offered), assumedContext)
	if chosen.State == "not-loaded" {
		s.Context, s.unloaded = cmp.Or(m.Context, lmStudioContext), true
	}
	if s.Name == loadedModel && m.Name == "" && len(models) > 1 && !config.Private(e.String()) {
		s.Name, s.Present = "", false
		s.absent = unavailable("set model.name or LLM_MODEL", "%s offers %d models, and none is named", e, len(models))
	}
	s.backend = &openAI{endpoint: e, name: s.Name}
	if s.Name == loadedModel { // which selects a model, and is not the name of one
		s.Name = ""
	}
	return s, nil
}

// isMLX knows MLX-LM by its list of models. Any server built on Python's http.server has
// the same Server header, but MLX-LM also names no owner, and allows every method and header.
func isMLX(header http.Header, owner string) bool {
	return owner == "" && strings.HasPrefix(header.Get("Server"), "BaseHTTP") &&
		header.Get("Access-Control-Allow-Methods") == "*" && header.Get("Access-Control-Allow-Headers") == "*"
}

// defaultName returns the name that selects the loaded model. It is never simply the first of a list,
// which may hold everything on the disk: asking for that one would swap models.
func defaultName(models []listedModel, mlx bool) string {
	models = slices.DeleteFunc(slices.Clone(models), func(m listedModel) bool { return !localChatModel(m.ID) })
	loaded := first(models, func(m listedModel) bool { return m.state() == "loaded" })
	switch {
	case loaded.ID != "":
		return loaded.ID
	case mlx, len(models) == 0:
		return loadedModel
	case len(models) == 1, models[0].OwnedBy == "vllm": // vLLM lists its adapters after its model
		return models[0].ID
	case models[0].state() != "": // so none is loaded
		return preferredModel(namesOf(models))
	}
	return loadedModel
}

// llamaContext is the context of each of llama-server's slots, or 0.
func llamaContext(ctx context.Context, e *endpoint) int {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	_, _ = e.lookUp(ctx, "/props", nil, &props)
	return props.Settings.Context
}

// openAI is any server with OpenAI's chat route.
type openAI struct {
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

// openAIChunk stands in for go-openai's, which drops "reasoning".
type openAIChunk struct {
	Choices []struct {
		Delta        openAIText
		Message      openAIText // from a server that does not stream
		FinishReason string     `json:"finish_reason"`
	}
	Usage *openai.Usage
}

type openAIText struct {
	Content, Reasoning string
	ReasoningContent   string `json:"reasoning_content"`
}

func (c *openAI) chat(ctx context.Context, q query, r *collector) error {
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

	return decodeEach(stream.RecvRaw, func(chunk openAIChunk) error {
		if chunk.Usage != nil {
			r.usage.PromptTokens, r.usage.OutputTokens = chunk.Usage.PromptTokens, chunk.Usage.CompletionTokens
			// This may be Ollama behind /v1, which silently cuts a prompt to half its context (at least 1,024 tokens).
			if read := r.usage.PromptTokens; read >= 1000 && undercounted(read, q.messages) {
				return promptTruncated(read, q.messages)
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
func (c *openAI) open(ctx context.Context, client *openai.Client, q query) (stream *openai.ChatCompletionStream, err error) {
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
		// Report an earlier form's refusal: a server with no reasoning models always refuses the last.
		if form < reasoning || refusal == nil {
			refusal = err
		}
	}
	return nil, refusal
}

func (c *openAI) request(q query, form int32) openai.ChatCompletionRequest {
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
	collector *collector
}

func (r relay) Do(req *http.Request) (*http.Response, error) {
	call, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	body, err := r.stream(req.Context(), r.v1+"/chat/completions", call, r.collector)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: eventsOf(body)}, nil
}
