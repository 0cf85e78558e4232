package llmtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

func (s *Server) routeOllama(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/tags", func(w http.ResponseWriter, _ *http.Request) {
		models := []object{}
		for _, name := range s.opts.Models {
			model := object{"name": name}
			if slices.Contains(s.opts.Cloud, name) {
				model["remote_host"], model["remote_model"] = "https://cloud.invalid", name
			}
			models = append(models, model)
		}
		answer(w, object{"models": models})
	})
	mux.HandleFunc("POST /api/chat", s.ollamaChat)
	if s.opts.Old {
		return
	}
	mux.HandleFunc("GET /api/ps", func(w http.ResponseWriter, _ *http.Request) {
		models := []object{}
		if l := s.inMemory(); l.model != "" {
			models = append(models, object{"name": l.model, "context_length": l.context})
		}
		answer(w, object{"models": models})
	})
	mux.HandleFunc("POST /api/show", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, object{
			"capabilities": []string{"completion", "thinking"},
			"model_info":   object{"general.architecture": "sample", "sample.context_length": s.opts.Context},
		})
	})
}

func (s *Server) ollamaChat(w http.ResponseWriter, r *http.Request) {
	c := read(r)
	if !slices.Contains(s.opts.Models, c.Model) {
		s.refuse(w, http.StatusNotFound, fmt.Sprintf("model '%s' not found", c.Model))
		return
	}
	context := min(cmp.Or(c.Options.NumCtx, 4096), s.opts.Context)
	s.load(load{model: c.Model, context: context, noShift: off(c.Shift)})

	req := c.request()
	req.Thinking = c.Think == nil || string(c.Think) == "true"
	if tokens(req.Prompt) > context {
		if off(c.Truncate) && !s.opts.Old {
			s.refuse(w, http.StatusBadRequest, "the input length exceeds the context length")
			return
		}
		const head = 4 * tokenSize // kept with the tail, to half the context, and nothing is said
		req.Prompt = req.Prompt[:head] + req.Prompt[len(req.Prompt)-(context/2*tokenSize-head):]
	}
	s.play(w, r, req, wire{
		contentType: "application/x-ndjson",
		frame:       line,
		piece: func(text, thinking string) string {
			return line(object{"message": object{"role": "assistant", "content": text, "thinking": thinking}, "done": false})
		},
		end: func(stop string, promptTokens, outputTokens int) string {
			return line(object{"done": true, "done_reason": stop, "prompt_eval_count": promptTokens, "eval_count": outputTokens})
		},
	})
}
