package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"mechanic/internal/config"
)

// ollamaContext is the context to request for a model that is not loaded yet.
// It is fixed, because Ollama reloads the model for each new size.
const ollamaContext = 16384

// ollama speaks the native API, since /v1 cannot set the context or forbid a cut.
type ollama struct {
	*endpoint
	name    string
	context int
}

// ollamaModel is an entry of /api/tags or /api/ps, or the answer of /api/show.
type ollamaModel struct {
	Name          string
	RemoteHost    string `json:"remote_host"`
	RemoteModel   string `json:"remote_model"`
	Capabilities  []string
	ContextLength int                        `json:"context_length"`
	ModelInfo     map[string]json.RawMessage `json:"model_info"`
}

func (m ollamaModel) remote() bool { return m.RemoteHost != "" || m.RemoteModel != "" }

func (m ollamaModel) is(name string) bool {
	return strings.EqualFold(strings.TrimSuffix(m.Name, ":latest"), strings.TrimSuffix(name, ":latest"))
}

func (m ollamaModel) localChatModel() bool {
	return localChatModel(m.Name) && !m.remote() && (m.Capabilities == nil || slices.Contains(m.Capabilities, "completion"))
}

// trainedContext is the most that Ollama will give the model, or 0.
func (m ollamaModel) trainedContext() (tokens int) {
	var architecture string
	_ = json.Unmarshal(m.ModelInfo["general.architecture"], &architecture)
	_ = json.Unmarshal(m.ModelInfo[architecture+".context_length"], &tokens)
	return tokens
}

func findOllama(ctx context.Context, e *endpoint, m config.Model) (*server, error) {
	var tags struct {
		Models []ollamaModel
		Data   json.RawMessage // llama-server answers here too, with both lists
	}
	header, err := e.lookUp(ctx, "/api/tags", nil, &tags)
	if err != nil && (header == nil || m.API == "ollama") {
		return nil, err
	}
	if tags.Models == nil || tags.Data != nil || header.Get("Server") == llamaCpp {
		return nil, &failure{kind: errNotOllama, text: fmt.Sprintf("the server at %s is not Ollama", e), hint: "correct model.endpoint, or remove model.api"}
	}

	o := &ollama{endpoint: e}
	s := &server{Info: Info{API: "ollama", Endpoint: e.String(), Name: m.Name, Models: []string{}}, backend: o}
	for _, installed := range tags.Models {
		s.Models = append(s.Models, installed.Name)
	}
	loaded := o.loaded(ctx)
	chosen := o.choose(ctx, m.Name, tags.Models, loaded)
	s.Name, s.Present = cmp.Or(chosen.Name, m.Name), chosen.Name != ""
	inUse := first(loaded, func(l ollamaModel) bool { return l.is(s.Name) }).ContextLength
	s.Context = smallerContext(cmp.Or(m.Context, inUse, ollamaContext), chosen.trainedContext())
	_ = json.Unmarshal(chosen.ModelInfo["general.parameter_count"], &s.Parameters)
	o.name, o.context = s.Name, s.Context

	switch {
	case s.Present:
	case m.Name != "":
		s.absent = unavailable(fmt.Sprintf("run `ollama pull %s`, or change model.name", m.Name), "Ollama at %s has no model %q", e, m.Name)
	default:
		s.absent = unavailable("run `ollama pull` with a coding model; a cloud model is used only if model.name names it", "Ollama at %s has no chat model that runs on that machine", e)
	}
	return s, nil
}

// loaded lists the models in memory, or returns nil if the server does not report them.
func (o *ollama) loaded(ctx context.Context) []ollamaModel {
	var ps struct{ Models []ollamaModel }
	_, _ = o.lookUp(ctx, "/api/ps", nil, &ps)
	return ps.Models
}

// choose returns the named model, else a loaded one, else the likeliest; or the zero value.
func (o *ollama) choose(ctx context.Context, name string, installed, loaded []ollamaModel) ollamaModel {
	if name != "" {
		if m := first(installed, func(m ollamaModel) bool { return m.is(name) }); m.Name != "" {
			return o.show(ctx, m)
		}
		return ollamaModel{}
	}
	var names []string
	for _, m := range installed {
		if m.localChatModel() {
			names = append(names, m.Name)
		}
	}
	for len(names) > 0 {
		running := first(loaded, func(m ollamaModel) bool { return slices.Contains(names, m.Name) })
		m := o.show(ctx, ollamaModel{Name: cmp.Or(running.Name, preferredModel(names))})
		if m.localChatModel() {
			return m
		}
		names = slices.DeleteFunc(names, m.is)
	}
	return ollamaModel{}
}

// show adds the details of a model, where the server has the route for them.
func (o *ollama) show(ctx context.Context, m ollamaModel) ollamaModel {
	name := m.Name
	_, _ = o.lookUp(ctx, "/api/show", encode(map[string]string{"model": name}), &m)
	m.Name = name
	return m
}

// ollamaRequest leaves out "shift": a value unlike another client's would make
// the two reload the model in turn. A shift is detected afterwards instead.
type ollamaRequest struct {
	Model     string          `json:"model"`
	Messages  []Message       `json:"messages"`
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

func (o *ollama) chat(ctx context.Context, q query, r *collector) error {
	req := ollamaRequest{Model: o.name, Messages: q.messages, Stream: true, Think: json.RawMessage("false")}
	req.Options.Temperature, req.Options.NumCtx, req.Options.NumPredict = q.temperature, o.context, q.maxTokens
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
	return decodeEach(eventsOf(body).next, func(chunk ollamaChunk) error {
		err := r.add(chunk.Message.Content, chunk.Message.Thinking)
		if err != nil || !chunk.Done {
			return err
		}
		r.stop = cmp.Or(chunk.DoneReason, "stop")
		r.usage.PromptTokens, r.usage.OutputTokens = chunk.PromptEvalCount, chunk.EvalCount
		return o.checkFit(q.messages, chunk)
	})
}

// checkFit uses the token counts to detect that the server dropped part of the prompt.
func (o *ollama) checkFit(messages []Message, last ollamaChunk) error {
	read := last.PromptEvalCount
	if read+last.EvalCount > o.context {
		return overflow("prompt and reply took %d tokens of %d, so the server dropped the start", read+last.EvalCount, o.context)
	}
	// A server too old to know "truncate" drops whole messages, then cuts to half
	// the context. Even the densest text has three bytes to two tokens.
	couldOverflow := sizeOf(messages)*2/3 > o.context
	halved := max(read-o.context/2, o.context/2-read) <= 8
	if couldOverflow && read > 0 && (halved || undercounted(read, messages)) {
		return promptTruncated(read, messages)
	}
	return nil
}
