// Package llmtest is a scripted model server on loopback. It has the traps of the
// real servers, so that a client which passes here has met them.
//
//	model := llmtest.New(t, llmtest.Options{})
//	model.Say("NO_CHANGES_NEEDED")
//	t.Setenv("LLM_ENDPOINT", model.URL)
package llmtest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"mechanic/internal/config"
)

// Dialect is the server to imitate.
type Dialect string

const (
	Ollama    Dialect = "ollama"
	Llama     Dialect = "llama-server"
	MLX       Dialect = "mlx"
	Plain     Dialect = "plain" // /v1/chat/completions alone, and no field beyond OpenAI's
	Anthropic Dialect = "anthropic"
)

// Model is the name of the model that a server has unless Options says otherwise.
const Model = "sample-coder"

// Options describes a server. The zero value is an Ollama with Model installed and not loaded.
type Options struct {
	Dialect Dialect
	// Models are installed. llama-server and MLX have the last one loaded.
	Models []string
	// Context is the most a model can take, at four bytes to a token: 32768 unless set.
	Context int
	Key     string // required of every request, if set
	// Answer replies when the queue is empty. It may be called concurrently.
	Answer func(Request) Reply

	// Loading is how many requests llama-server answers with 503 first.
	Loading int
	// Cloud names those of Ollama's models that run elsewhere.
	Cloud []string
	// Loaded is the context with which Ollama has the last model loaded, if it has.
	Loaded int
	// Old is an Ollama with only /api/tags and /api/chat, which ignores "truncate".
	Old bool
}

// Server is a running model server.
type Server struct {
	URL string

	opts    Options
	http    *httptest.Server
	closing chan struct{}

	mu       sync.Mutex
	queue    []Reply
	requests []Request
	extra    []error
	loaded   load
	loads    int
}

// load is a model in memory. Asking for any other costs a reload.
type load struct {
	model   string
	context int
	noShift bool
}

// T is the part of testing.TB that New needs.
type T interface {
	Cleanup(func())
	Error(args ...any)
}

// New starts a server that stops with the test, and fails it on an extra request or an unused reply.
func New(t T, opts Options) *Server {
	s := Start(opts)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Start starts a server for a caller with no T, who must check the error from Close.
func Start(opts Options) *Server {
	opts.Dialect, opts.Context = cmp.Or(opts.Dialect, Ollama), cmp.Or(opts.Context, 32768)
	if opts.Models == nil {
		opts.Models = []string{Model}
	}
	s := &Server{opts: opts, closing: make(chan struct{})}
	if n := len(opts.Models); n > 0 && (opts.Dialect != Ollama || opts.Loaded > 0) {
		s.loaded = load{model: opts.Models[n-1], context: opts.Loaded}
	}
	mux := http.NewServeMux()
	switch opts.Dialect {
	case Ollama:
		s.routeOllama(mux)
	case Anthropic:
		mux.HandleFunc("POST /v1/messages", s.anthropicChat)
	default:
		s.routeOpenAI(mux)
	}
	s.http = httptest.NewServer(s.gate(mux))
	s.URL = s.http.URL
	return s
}

// Close stops the server, and reports each extra request and unused reply once.
func (s *Server) Close() error {
	select {
	case <-s.closing:
		return nil
	default:
		close(s.closing)
	}
	s.http.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, reply := range s.queue {
		s.extra = append(s.extra, fmt.Errorf("the model was never asked for this reply:\n%s", reply.Text))
	}
	return errors.Join(s.extra...)
}

// Config is the default model settings, pointed at this server.
func (s *Server) Config() config.Model {
	m := config.Default().Model
	m.Endpoint, m.Key = config.Literal(s.URL), config.Literal(s.opts.Key)
	if s.opts.Dialect == Anthropic {
		m.API, m.Name = "anthropic", s.opts.Models[0]
	}
	return m
}

// Say queues ordinary replies.
func (s *Server) Say(texts ...string) {
	for _, text := range texts {
		s.Queue(Reply{Text: text})
	}
}

// Queue queues replies, to be used in order.
func (s *Server) Queue(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, replies...)
}

// Requests lists the calls that reached the model, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Loads counts how often a request has made the server load a model.
func (s *Server) Loads() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loads
}

func (s *Server) load(wanted load) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loaded != wanted {
		s.loaded = wanted
		s.loads++
	}
}

func (s *Server) inMemory() load {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loaded
}

// next records a request and finds its reply.
func (s *Server) next(req Request) Reply {
	s.mu.Lock()
	s.requests = append(s.requests, req)
	if len(s.queue) == 0 && s.opts.Answer != nil {
		s.mu.Unlock()
		return s.opts.Answer(req)
	}
	defer s.mu.Unlock()
	if len(s.queue) == 0 {
		s.extra = append(s.extra, fmt.Errorf("the model had no reply for request %d:\n%s", len(s.requests), req.Prompt))
		return Reply{Status: http.StatusBadRequest, Error: "the test has no reply for this request"}
	}
	reply := s.queue[0]
	s.queue = s.queue[1:]
	return reply
}

// gate does what a server does before any route.
func (s *Server) gate(routes http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, ok := map[Dialect]string{Llama: "llama.cpp", MLX: "BaseHTTP/0.6 Python/3.12.0"}[s.opts.Dialect]; ok {
			w.Header().Set("Server", name)
		}
		s.mu.Lock()
		loading := s.opts.Loading > 0
		s.opts.Loading--
		s.mu.Unlock()
		switch key := cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("Authorization")); {
		case loading:
			s.refuse(w, http.StatusServiceUnavailable, "Loading model")
		case s.opts.Key != "" && key != s.opts.Key && key != "Bearer "+s.opts.Key:
			s.refuse(w, http.StatusUnauthorized, "invalid key: "+key)
		default:
			routes.ServeHTTP(w, r)
		}
	})
}
