package llmtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

func (s *Server) routeOpenAI(mux *http.ServeMux) {
	mux.HandleFunc("POST /v1/chat/completions", s.openAIChat)
	switch s.opts.Dialect {
	case Llama:
		list := func(w http.ResponseWriter, _ *http.Request) {
			name := s.inMemory().model
			answer(w, object{"models": []object{{"name": name}}, "data": []object{{"id": name, "owned_by": "llamacpp"}}})
		}
		mux.HandleFunc("GET /v1/models", list)
		mux.HandleFunc("GET /api/tags", list)
		mux.HandleFunc("GET /props", func(w http.ResponseWriter, _ *http.Request) {
			answer(w, object{"default_generation_settings": object{"n_ctx": s.opts.Context}})
		})
	case MLX:
		mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
			var cached []object
			for _, name := range s.opts.Models {
				cached = append(cached, object{"id": name})
			}
			w.Header().Set("Access-Control-Allow-Methods", "*")
			w.Header().Set("Access-Control-Allow-Headers", "*")
			answer(w, object{"data": cached})
		})
	}
}

func (s *Server) openAIChat(w http.ResponseWriter, r *http.Request) {
	c := read(r)
	req, thoughts := c.request(), "reasoning"
	req.Thinking = s.opts.Dialect != Plain && (c.Kwargs == nil || !off(c.Kwargs.EnableThinking))
	var status int
	var problem string
	switch s.opts.Dialect {
	case Plain:
		if c.Kwargs != nil {
			status, problem = http.StatusBadRequest, "Unrecognized request argument supplied: chat_template_kwargs"
		}
	case Llama:
		thoughts = "reasoning_content"
		if n := tokens(req.Prompt); n >= s.opts.Context {
			status, problem = http.StatusBadRequest, fmt.Sprintf("request (%d tokens) exceeds the available context size (%d tokens), try increasing it", n, s.opts.Context)
		}
	case MLX:
		req.MaxTokens = cmp.Or(req.MaxTokens, 512)
		status, problem = s.admitToMLX(r, c.Model)
	}
	if status != 0 {
		s.refuse(w, status, problem)
		return
	}
	s.play(w, r, req, wire{
		contentType: "text/event-stream",
		keepAlive:   ": keepalive 12/340\n\n",
		frame:       event,
		piece: func(text, thinking string) string {
			return event(object{"choices": []object{{"delta": object{"content": text, thoughts: thinking}, "finish_reason": nil}}})
		},
		end: func(stop string, promptTokens, outputTokens int) string {
			return event(object{"choices": []object{{"delta": object{}, "finish_reason": stop}}}) +
				event(object{"choices": []object{}, "usage": object{"prompt_tokens": promptTokens, "completion_tokens": outputTokens}}) +
				"data: [DONE]\n\n"
		},
	})
}

// admitToMLX drops the loaded model for any name but its own, even one that then fails to load.
func (s *Server) admitToMLX(r *http.Request, model string) (status int, problem string) {
	if r.ContentLength < 0 {
		return http.StatusLengthRequired, "Content-Length is required"
	}
	if model == "default_model" {
		model = s.opts.Models[len(s.opts.Models)-1]
	}
	s.load(load{model: model})
	if !slices.Contains(s.opts.Models, model) {
		return http.StatusNotFound, "Repository Not Found: " + model
	}
	return 0, ""
}
