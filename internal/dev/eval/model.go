package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"mechanic/internal/config"

	"github.com/sashabaranov/go-openai"
)

// model is the server under test. Every tool reaches it through OpenAI's chat route.
type model struct {
	root, name, key    string // root has no /v1
	context, maxTokens int
	// estimated is set once tokens have had to be reckoned from bytes.
	estimated bool
}

// request is all that is kept of a tool's call.
type request struct {
	Messages    []openai.ChatCompletionMessage
	MaxTokens   int `json:"max_tokens"`
	Temperature float32
	Stop        []string
	Seed        *int
}

func rootOf(endpoint string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(config.WithScheme(endpoint), "/"), "/chat/completions"), "/v1")
}

func (m *model) post(ctx context.Context, route, body string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.root+route, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if m.key != "" {
		req.Header.Set("Authorization", "Bearer "+m.key)
	}
	return http.DefaultClient.Do(req)
}

// relay streams the model's answer to w, and records it in c. A prompt that is
// too long is the tool's to deal with. Any other refusal would spoil the results.
func (m *model) relay(ctx context.Context, asked request, w http.ResponseWriter, c *call) error {
	response, err := m.post(ctx, "/v1/chat/completions", encode(openai.ChatCompletionRequest{
		Model: m.name, Messages: asked.Messages, Temperature: max(asked.Temperature, 0.1), MaxTokens: min(cmp.Or(asked.MaxTokens, m.maxTokens), m.maxTokens),
		Stop: asked.Stop, Seed: asked.Seed,
		Stream: true, StreamOptions: &openai.StreamOptions{IncludeUsage: true},
		ReasoningEffort: openai.ReasoningEffortNone, ChatTemplateKwargs: map[string]any{"enable_thinking": false},
	}))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest) // which no tool retries
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		refusal, _ := io.ReadAll(response.Body)
		http.Error(w, string(refusal), http.StatusBadRequest)
		if strings.Contains(string(refusal), "context") {
			return nil
		}
		return fmt.Errorf("the server answered %s: %.300s", response.Status, refusal)
	}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		c.read(lines.Text())
		fmt.Fprintln(w, lines.Text())
		_ = http.NewResponseController(w).Flush() // a tool that has gone ends ctx
	}
	return lines.Err()
}

// read takes one line of a stream.
func (c *call) read(line string) {
	var chunk openai.ChatCompletionStreamResponse
	if json.Unmarshal([]byte(strings.TrimPrefix(line, "data:")), &chunk) != nil {
		return
	}
	for _, choice := range chunk.Choices {
		if c.firstToken.IsZero() {
			c.firstToken = time.Now()
		}
		c.reply += choice.Delta.Content
	}
	if usage := chunk.Usage; usage != nil {
		c.promptTokens, c.outputTokens = usage.PromptTokens, usage.CompletionTokens
		if usage.PromptTokensDetails != nil {
			c.cachedTokens = usage.PromptTokensDetails.CachedTokens
		}
	}
}

// count asks the server's tokenizer, which llama-server and vLLM offer.
func (m *model) count(ctx context.Context, text string) int {
	var counted struct{ Tokens []int }
	if response, err := m.post(ctx, "/tokenize", encode(map[string]string{"content": text, "prompt": text})); err == nil {
		defer response.Body.Close()
		if json.NewDecoder(response.Body).Decode(&counted) == nil && counted.Tokens != nil {
			return len(counted.Tokens)
		}
	}
	m.estimated = true
	return len(text) / 3
}

// drain waits for the server. It goes on reading a prompt whose caller has gone, and the next run would pay for that.
// It repeats the last prompt, since any other would push the tool's instructions out of the server's cache.
func (m *model) drain(ctx context.Context, last request) error {
	if last.Messages == nil {
		return nil
	}
	last.MaxTokens = 1
	return m.relay(ctx, last, httptest.NewRecorder(), new(call))
}
