package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Request is a call as the model saw it.
type Request struct {
	Model string
	// Prompt is every message's text, less what the server cut.
	Prompt    string
	NumCtx    int
	MaxTokens int
	Thinking  bool // it was not turned off
	Body      string
}

// Reply is what the server does with one request.
type Reply struct {
	Text string
	// Thinking is sent first. Without it, a request that leaves thinking on
	// gets nothing but thoughts until its tokens run out.
	Thinking string
	// Stop is "stop" unless set. "length" is put in the dialect's own word.
	Stop string
	// Cut ends the stream cleanly after the text, with no stop.
	Cut bool
	// Error is sent after the text or, with Status, as the whole answer.
	Error  string
	Status int
	// KeepAlives come before the text, in the dialects that have them.
	KeepAlives int
	Hold       *Hold
}

// Hold pauses a reply until it is released, or its client goes.
type Hold struct {
	// Reached is closed when the reply has paused.
	Reached <-chan struct{}
	// Release lets it go on.
	Release func()

	after    string
	reach    func()
	released chan struct{}
}

// HoldAfter pauses once that much of the text is sent. With "", not even the headers are.
func HoldAfter(text string) *Hold {
	reached, released := make(chan struct{}), make(chan struct{})
	return &Hold{
		Reached: reached, Release: sync.OnceFunc(func() { close(released) }),
		after: text, reach: sync.OnceFunc(func() { close(reached) }), released: released,
	}
}

type object = map[string]any

// call is a request's body in any dialect.
type call struct {
	Model, System string
	Messages      []struct{ Role, Content string }
	MaxTokens     int `json:"max_tokens"`
	Temperature   *float64

	Think           json.RawMessage
	Truncate, Shift *bool
	Options         struct {
		NumCtx     int `json:"num_ctx"`
		NumPredict int `json:"num_predict"`
	}
	Kwargs *struct {
		EnableThinking *bool `json:"enable_thinking"`
	} `json:"chat_template_kwargs"`

	body string
}

func read(r *http.Request) (c call) {
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &c) // a bad body names no model, and is refused for that
	c.body = string(body)
	return c
}

func (c call) request() Request {
	prompt := c.System
	for _, m := range c.Messages {
		prompt += "\n\n" + m.Content
	}
	return Request{
		Model: c.Model, Prompt: strings.TrimPrefix(prompt, "\n\n"), Body: c.body,
		NumCtx: c.Options.NumCtx, MaxTokens: cmp.Or(c.MaxTokens, c.Options.NumPredict),
	}
}

func off(flag *bool) bool { return flag != nil && !*flag }

const tokenSize = 4

func tokens(text string) int { return (len(text) + tokenSize - 1) / tokenSize }

// wire is how a dialect writes the parts of a stream.
type wire struct {
	contentType, keepAlive string
	piece                  func(text, thinking string) string
	end                    func(stop string, promptTokens, outputTokens int) string
	frame                  func(object) string
}

func line(value object) string {
	data, _ := json.Marshal(value)
	return string(data) + "\n"
}

func event(value object) string { return "data: " + line(value) + "\n" }

func answer(w http.ResponseWriter, value object) { fmt.Fprint(w, line(value)) }

func (s *Server) errorOf(message string) object {
	if s.opts.Dialect == Ollama || s.opts.Dialect == MLX {
		return object{"error": message}
	}
	return object{"error": object{"message": message, "type": "error"}}
}

func (s *Server) refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Retry-After", "0")
	w.WriteHeader(status)
	answer(w, s.errorOf(message))
}

// within is what is left of a reply under the request's limits.
func (r Reply) within(req Request) Reply {
	if req.Thinking && r.Thinking == "" {
		r.Text, r.Thinking, r.Stop = "", "Let me think about this.", "length"
	}
	if req.MaxTokens > 0 && tokens(r.Text) > req.MaxTokens {
		r.Text, r.Stop = r.Text[:req.MaxTokens*tokenSize], "length"
	}
	return r
}

// play streams the next reply in small pieces.
func (s *Server) play(w http.ResponseWriter, r *http.Request, req Request, wire wire) {
	reply := s.next(req).within(req)
	hold := reply.Hold
	if hold != nil && hold.after == "" && !s.wait(r, hold) {
		return
	}
	if reply.Status != 0 {
		s.refuse(w, reply.Status, reply.Error)
		return
	}
	w.Header().Set("Content-Type", wire.contentType)
	say := func(text string) {
		for piece := range slices.Chunk([]rune(text), max(12, len(text)/200)) {
			fmt.Fprint(w, wire.piece(string(piece), ""))
		}
	}
	fmt.Fprint(w, strings.Repeat(wire.keepAlive, reply.KeepAlives))
	if reply.Thinking != "" {
		fmt.Fprint(w, wire.piece("", reply.Thinking))
	}
	rest := reply.Text
	if hold != nil && hold.after != "" {
		_, rest, _ = strings.Cut(reply.Text, hold.after)
		say(reply.Text[:len(reply.Text)-len(rest)])
		_ = http.NewResponseController(w).Flush()
		if !s.wait(r, hold) {
			return
		}
	}
	say(rest)
	if reply.Error != "" {
		fmt.Fprint(w, wire.frame(s.errorOf(reply.Error)))
	} else if !reply.Cut {
		fmt.Fprint(w, wire.end(cmp.Or(reply.Stop, "stop"), tokens(req.Prompt), tokens(reply.Text)))
	}
}

func (s *Server) wait(r *http.Request, hold *Hold) (released bool) {
	hold.reach()
	select {
	case <-hold.released:
		return true
	case <-r.Context().Done():
	case <-s.closing:
	}
	return false
}
