//go:build live

package llm

import (
	"os"
	"strings"
	"testing"

	"mechanic/internal/config"
)

// TestLive checks a real server for what the scripted one only imitates. `make live` runs it.
func TestLive(t *testing.T) {
	m := config.Default().Model
	m.Endpoint = config.Literal(os.Getenv("LLM_ENDPOINT"))
	client := New(m)
	ask := func(t *testing.T, prompt string, maxTokens int) (Reply, error) {
		req := Request{Messages: []Message{{User, prompt}}, MaxTokens: maxTokens, OnStatus: func(status string) { t.Log(status) }}
		reply, err := client.Chat(t.Context(), req)
		t.Logf("%q, %+v, error: %v", reply.Text, reply.Usage, err)
		return reply, err
	}
	before, err := client.Info(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", before)

	t.Run("a whole reply", func(t *testing.T) {
		if reply, err := ask(t, "What is the capital of France? Answer in one word.", 1000); err != nil || reply.Usage.PromptTokens == 0 {
			t.Fail()
		}
	})
	t.Run("a reply that is cut off", func(t *testing.T) {
		_, err := ask(t, "Tell a long story about a lighthouse.", 4)
		wantFailure(t, err, ErrIncomplete, "length limit")
	})
	t.Run("a prompt that only the server knows is too long", func(t *testing.T) {
		_, err := ask(t, strings.Repeat("1 2 ", before.Context*3/4), 4)
		wantFailure(t, err, ErrOverflow, "context")
	})
	if after, err := client.Probe(t.Context()); err != nil || after.Context != before.Context {
		t.Errorf("the context was %d, and now: %+v, %v", before.Context, after, err)
	}
}
