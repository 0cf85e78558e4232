// Package githubtest is a GitHub on loopback that remembers what it is told. Every
// request and answer is checked against GitHub's published description, and it has
// the real one's traps, so that a client which passes here has met them.
//
//	hub := githubtest.New(t)
//	repo := hub.Repo("sample/shop", project.Origin)
//	number := repo.Open("The total is wrong", "…", "bug")
//	// issues.api is hub.URL, and GITHUB_TOKEN is githubtest.Token
package githubtest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Token is the only one that a server takes. It has no known shape, so that only
// a client which knows it for a secret will mask it.
const Token = "sample-token-0123456789"

// HourlyLimit is how many requests a server starts with.
const HourlyLimit = 5000

// Server holds any number of private repositories. It is safe for concurrent use.
type Server struct {
	URL string

	t       testing.TB
	stopped chan struct{}

	mu        sync.Mutex
	repos     map[string]*Repo
	lastID    int64
	requests  []Request
	hooks     []*hook
	remaining int
	reset     time.Time
}

// Request is one that was answered.
type Request struct {
	Route  Route
	URL    string // path and query
	Status int
}

// New starts a server that stops with the test.
func New(t testing.TB) *Server {
	t.Helper()
	description, err := describe(t)
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{t: t, stopped: make(chan struct{}), repos: map[string]*Repo{}}
	s.SetRemaining(HourlyLimit, time.Now().Add(time.Hour))
	mux := http.NewServeMux()
	for route, handle := range handlers {
		operation := description.operation(route)
		mux.HandleFunc(string(route), func(w http.ResponseWriter, req *http.Request) { s.serve(w, req, operation, handle) })
	}
	mux.HandleFunc("GET /storage/{owner}/{repo}/{job_id}", s.serveLog)
	mux.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) {
		t.Errorf("githubtest: nothing answers %s %s", req.Method, req.URL)
		http.NotFound(w, req)
	})
	server := httptest.NewServer(mux)
	s.URL = server.URL
	t.Cleanup(func() {
		close(s.stopped)
		server.Close()
	})
	return s
}

// Requests lists what has been answered, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Writes lists the requests that were not GETs.
func (s *Server) Writes() []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return r.Route.method() == http.MethodGet })
}

// Remaining is what is left of the hourly limit.
func (s *Server) Remaining() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.remaining
}

// SetRemaining sets what is left of the hourly limit, and when it is whole again.
func (s *Server) SetRemaining(requests int, reset time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remaining, s.reset = requests, reset
}

// object is a JSON object. The fields that the description requires are added to it.
type object = map[string]any

type answer struct {
	status int
	body   any
	header http.Header
}

func refusal(status int, message string) answer {
	return answer{status: status, body: object{"message": message, "documentation_url": "https://docs.github.com/rest"}}
}

func (s *Server) serve(w http.ResponseWriter, req *http.Request, op operation, handle handler) {
	if err := op.checkRequest(req); err != nil {
		s.t.Errorf("githubtest: %s %s: %v", req.Method, req.URL, err)
	}
	h := s.takeHook(op.route)
	if h.before != nil {
		h.before(req)
		if req.Context().Err() != nil {
			return
		}
	}
	a := h.instead
	s.mu.Lock()
	if a.status == 0 {
		a = s.answer(req, handle)
	}
	body, err := op.encode(a)
	if err != nil {
		s.t.Errorf("githubtest: the answer to %s %s: %v", req.Method, req.URL, err)
	}
	if req.Method == http.MethodGet && a.status == http.StatusOK {
		etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(body))
		w.Header().Set("ETag", etag)
		if req.Header.Get("If-None-Match") == etag {
			a, body = answer{status: http.StatusNotModified}, nil
		}
	}
	if a.status != http.StatusNotModified && op.route != RateLimit && s.remaining > 0 {
		s.remaining--
	}
	s.writeHeader(w.Header(), a)
	s.requests = append(s.requests, Request{op.route, req.URL.RequestURI(), a.status})
	s.mu.Unlock()

	if h.after != nil {
		h.after(req)
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(body) // the client may have been killed
}

func (s *Server) writeHeader(header http.Header, a answer) {
	header.Set("Content-Type", "application/json; charset=utf-8")
	header.Set("X-RateLimit-Limit", strconv.Itoa(HourlyLimit))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(s.remaining))
	header.Set("X-RateLimit-Reset", strconv.FormatInt(s.reset.Unix(), 10))
	for name, values := range a.header {
		header[name] = values
	}
}

func (s *Server) answer(req *http.Request, handle handler) answer {
	if !time.Now().Before(s.reset) {
		s.remaining, s.reset = HourlyLimit, time.Now().Add(time.Hour)
	}
	c := &call{Request: req, Repo: s.repoOf(req), server: s}
	switch authorization := req.Header.Get("Authorization"); {
	case authorization != "" && authorization != "Bearer "+Token:
		return refusal(http.StatusUnauthorized, "Bad credentials")
	case req.Pattern == string(RateLimit):
		return handle(c)
	case s.remaining == 0:
		return refusal(http.StatusForbidden, "API rate limit exceeded")
	case c.Repo == nil || authorization == "": // what a token cannot see does not exist
		return notFound()
	}
	if number := req.PathValue("issue_number") + req.PathValue("pull_number"); number != "" {
		n, _ := strconv.Atoi(number)
		c.item = c.find(n)
		if c.item == nil {
			return notFound()
		}
	}
	if req.Method == http.MethodPost && json.NewDecoder(req.Body).Decode(&c.sent) != nil {
		return refusal(http.StatusBadRequest, "Problems parsing JSON")
	}
	return handle(c)
}

func notFound() answer { return refusal(http.StatusNotFound, "Not Found") }

func (s *Server) repoOf(req *http.Request) *Repo {
	return s.repos[strings.ToLower(req.PathValue("owner")+"/"+req.PathValue("repo"))]
}
