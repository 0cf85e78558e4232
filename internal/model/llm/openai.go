package llm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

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
	software := header.Get("Server")
	mlx := owner == "" && strings.HasPrefix(software, "BaseHTTP")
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
	s.Context = cmp.Or(smaller(m.Context, offered), assumedContext)
	if chosen.State == "not-loaded" {
		s.Context, s.unloaded = cmp.Or(m.Context, lmStudioContext), true
	}
	if s.Name == loadedModel && m.Name == "" && len(models) > 1 && !e.private() {
		s.Name, s.Present = "", false
		s.absent = unavailable("set model.name or LLM_MODEL", "%s offers %d models, and none is named", e, len(models))
	}
	s.backend = &compatible{endpoint: e, name: s.Name}
	return s, nil
}

// defaultName stands for the loaded model. It is never simply the first of a list,
// which may hold everything on the disk: asking for that one would swap models.
func defaultName(models []listedModel, mlx bool) string {
	models = slices.DeleteFunc(slices.Clone(models), func(m listedModel) bool { return !choosable(m.ID) })
	loaded := first(models, func(m listedModel) bool { return m.state() == "loaded" })
	switch {
	case loaded.ID != "":
		return loaded.ID
	case mlx, len(models) == 0:
		return loadedModel
	case len(models) == 1, models[0].OwnedBy == "vllm": // vLLM lists its adapters after its model
		return models[0].ID
	case models[0].state() != "": // so none is loaded
		return pick(namesOf(models))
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
