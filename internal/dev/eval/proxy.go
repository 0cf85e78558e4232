package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// proxy stands between one run of a tool and the model. It gives every tool the
// same settings, and counts what each one spends.
type proxy struct {
	url       string
	server    *httptest.Server
	model     *model
	mostCalls int // 0: the tool keeps to its own limit

	mu         sync.Mutex
	calls      []call
	last       request
	strays     int // requests for any other host
	trouble    error
	transcript strings.Builder
}

// call is one exchange. Its counts are 0 until the server or the tokenizer gives them.
type call struct {
	prompt, reply                            string
	promptTokens, cachedTokens, outputTokens int
	firstToken                               time.Time
	took, writing                            time.Duration // writing starts at the first token
}

// spending is the sum of some calls.
type spending struct {
	Calls, PromptTokens, CachedTokens, OutputTokens int
	Model, Writing                                  time.Duration
}

func (s *spending) add(more spending) {
	s.Calls += more.Calls
	s.PromptTokens += more.PromptTokens
	s.CachedTokens += more.CachedTokens
	s.OutputTokens += more.OutputTokens
	s.Model += more.Model
	s.Writing += more.Writing
}

func (p *proxy) start() {
	p.server = httptest.NewServer(p)
	p.url = p.server.URL
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Host != "":
		p.mu.Lock()
		defer p.mu.Unlock()
		p.strays++
		http.Error(w, "only the model may be called", http.StatusForbidden)
	case r.URL.Path == "/v1/models":
		fmt.Fprintf(w, `{"data": [{"id": %q, "context_length": %d}]}`, p.model.name, p.model.context)
	case r.URL.Path == "/v1/chat/completions":
		p.chat(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (p *proxy) chat(w http.ResponseWriter, r *http.Request) {
	var asked request
	body, _ := io.ReadAll(r.Body) // to its end, or a tool that hangs up would go unnoticed
	if err := json.Unmarshal(body, &asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// One call at a time, so that a retry cannot overtake the record of the call before it.
	p.mu.Lock()
	defer p.mu.Unlock()
	w.Header().Set("Content-Type", "text/event-stream")
	if p.mostCalls > 0 && len(p.calls) >= p.mostCalls {
		say(w, "No attempts are left.")
		return
	}
	var c call
	for _, m := range asked.Messages {
		c.prompt += m.Content + "\n"
	}
	started := time.Now()
	if err := p.model.relay(r.Context(), asked, w, &c); err != nil && r.Context().Err() == nil {
		p.trouble = err
	}
	c.took = time.Since(started)
	if !c.firstToken.IsZero() {
		c.writing = time.Since(c.firstToken)
	}
	p.calls, p.last = append(p.calls, c), asked
	fmt.Fprintf(&p.transcript, "==== prompt\n%s==== reply\n%s\n", c.prompt, c.reply)
}

// say streams a whole reply.
func say(w io.Writer, text string) {
	const event = `data: {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": %s}, "finish_reason": %s}]}` + "\n\n"
	fmt.Fprintf(w, event+event+"data: [DONE]\n\n", encode(text), "null", `""`, `"stop"`)
}

// note adds a tool's output to the transcript.
func (p *proxy) note(who, output string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(&p.transcript, "==== %s\n%s\n", who, output)
}

// finish ends the run, then counts the tokens that the server did not, off the tool's clock.
func (p *proxy) finish(ctx context.Context) {
	p.server.Close()
	for i := range p.calls {
		c := &p.calls[i]
		c.promptTokens = cmp.Or(c.promptTokens, p.model.count(ctx, c.prompt))
		c.outputTokens = cmp.Or(c.outputTokens, p.model.count(ctx, c.reply))
	}
}

func (p *proxy) spent() (total spending) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.calls {
		total.add(spending{1, c.promptTokens, c.cachedTokens, c.outputTokens, c.took, c.writing})
	}
	return total
}
