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

// ollamaContext is asked for when the model is not loaded. It never follows the
// prompt's size, because each new size reloads the model.
const ollamaContext = 16384

var errNotOllama = fmt.Errorf("%w: not Ollama", ErrUnavailable)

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

func (m ollamaModel) choosable() bool {
	return choosable(m.Name) && !m.remote() && (m.Capabilities == nil || slices.Contains(m.Capabilities, "completion"))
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
	s.Context = smaller(cmp.Or(m.Context, inUse, ollamaContext), chosen.trainedContext())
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

// loaded is nil if the server does not say.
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
		if m.choosable() {
			names = append(names, m.Name)
		}
	}
	for len(names) > 0 {
		running := first(loaded, func(m ollamaModel) bool { return slices.Contains(names, m.Name) })
		m := o.show(ctx, ollamaModel{Name: cmp.Or(running.Name, pick(names))})
		if m.choosable() {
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
