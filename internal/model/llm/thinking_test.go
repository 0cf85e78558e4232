package llm

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"mechanic/internal/config"
)

// thinker spends tokens on thoughts that it does not send, whatever it is told.
type thinker struct {
	api      string
	thoughts float64
	refuses  string  // a field
	ceiling  float64 // for the limit
}

func (m thinker) answer(w http.ResponseWriter, req map[string]any) {
	limit, ok := req["max_tokens"].(float64)
	if !ok {
		limit, _ = req["max_completion_tokens"].(float64)
	}
	text, stop, reason := "done", "stop", "end_turn"
	if limit <= m.thoughts {
		text, stop, reason = "", "length", "max_tokens"
	}
	switch {
	case req[m.refuses] != nil, limit > m.ceiling:
		http.Error(w, `{"error": {"message": "max_tokens or another field is not supported"}}`, http.StatusBadRequest)
	case m.api == "anthropic":
		fmt.Fprintf(w, `{"content": [{"text": %q}], "stop_reason": %q}`, text, reason)
	default:
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}, "finish_reason": %q}]}`, text, stop)
	}
}

func TestThoughtsDoNotUseUpAShortReply(t *testing.T) {
	for name, c := range map[string]struct {
		thinker
		calls int32 // for two replies
	}{
		"Claude":                          {thinker{"anthropic", 9000, "thinking", 64000}, 2},
		"an older Claude":                 {thinker{"anthropic", 0, "", 8192}, 4},
		"a reasoning model by a new name": {thinker{"openai", 9000, "max_tokens", 128000}, 4},
		"a model that thinks regardless":  {thinker{"openai", 2000, "", 8192}, 4},
	} {
		var calls atomic.Int32
		s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var req map[string]any
			if json.NewDecoder(r.Body).Decode(&req) == nil {
				calls.Add(1)
				c.answer(w, req)
			}
		}))
		t.Cleanup(s.Close)
		client := New(config.Model{API: c.api, Name: "sample", Endpoint: config.Literal(s.URL)})
		req := asking("a(")
		req.MaxTokens = 600
		for range 2 {
			if reply, err := client.Chat(t.Context(), req); err != nil || reply.Text != "done" {
				t.Errorf("%s: got %q, %v", name, reply.Text, err)
			}
		}
		if calls.Load() != c.calls {
			t.Errorf("%s: %d calls, want %d", name, calls.Load(), c.calls)
		}
	}
}
