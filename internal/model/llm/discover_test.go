package llm

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
)

func TestMain(m *testing.M) {
	usualEndpoints = nil // a developer's own server may be there
	os.Exit(m.Run())
}

func lookingAt(m config.Model, usual ...string) *Client {
	c := New(m)
	c.usual = usual
	return c
}

func stopped(t *testing.T) string {
	s := llmtest.New(t, llmtest.Options{})
	s.Close()
	return s.URL
}

func TestEndpointForms(t *testing.T) {
	for text, want := range map[string]string{
		"localhost:8080":                             "http://localhost:8080/v1/chat/completions",
		"studio.local":                               "http://studio.local/v1/chat/completions",
		"http://h:1/v1/":                             "http://h:1/v1/chat/completions",
		"http://h:1/v1/chat/completions":             "http://h:1/v1/chat/completions",
		"http://h:1/api/chat":                        "http://h:1/v1/chat/completions",
		"http://h:1/behind/proxy":                    "http://h:1/behind/proxy/v1/chat/completions",
		"models.example.com":                         "https://models.example.com/v1/chat/completions",
		"https://example.com/v1beta/openai":          "https://example.com/v1beta/openai/chat/completions",
		"https://example.com/x/chat/completions?v=2": "https://example.com/x/chat/completions?v=2",
	} {
		e, err := parseEndpoint(text, config.Expanded{})
		if err != nil {
			t.Fatal(err)
		}
		if got := e.url(e.v1 + "/chat/completions"); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestDiscoveryPassesOverWhatIsNoModelServer(t *testing.T) {
	app := canned(t, map[string]string{"/v1/models": "<html>", "/v1/chat/completions": "<html>"}).Endpoint.Value
	empty := llmtest.New(t, llmtest.Options{Models: []string{}})
	llama := llmtest.New(t, llmtest.Options{Dialect: llmtest.Llama})
	gone := stopped(t)
	llama.Say("ok")
	mustChat(t, lookingAt(config.Model{}, gone, app, empty.URL, llama.URL), asking("a("))

	info, err := lookingAt(config.Model{}, gone, app).Info(t.Context())
	wantFailure(t, err, ErrUnavailable, "LLM_ENDPOINT")
	if info.Context == 0 {
		t.Error("there is no context to budget for")
	}
}

func TestDiscoveryShowsTheKeyOnlyToAModelServer(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("Authorization"); key != "" {
			t.Errorf("a dev server was sent %q", key)
		}
	}))
	defer app.Close()
	llama := llmtest.New(t, llmtest.Options{Dialect: llmtest.Llama})
	llama.Say("ok")
	mustChat(t, lookingAt(config.Model{Key: config.Literal("the-key")}, app.URL, llama.URL), asking("a("))
}

func TestDiscoveryPrefersTheServerWithTheNamedModel(t *testing.T) {
	llama := llmtest.New(t, llmtest.Options{Dialect: llmtest.Llama})
	ollama := llmtest.New(t, llmtest.Options{Models: []string{"wanted"}})
	ollama.Say("ok")
	mustChat(t, lookingAt(config.Model{Name: "wanted"}, llama.URL, ollama.URL), asking("a("))
}

func TestWithAnEndpointNothingElseIsTried(t *testing.T) {
	usual := llmtest.New(t, llmtest.Options{})
	redirect := httptest.NewServer(http.RedirectHandler(usual.URL+"/api/chat", http.StatusTemporaryRedirect))
	defer redirect.Close()
	for words, endpoint := range map[string]config.Expanded{
		"no model server answers": config.Literal(stopped(t)),
		"needs GPU_HOST":          {Raw: "http://${GPU_HOST}", Unset: "GPU_HOST"},
		"307":                     config.Literal(redirect.URL),
	} {
		_, err := lookingAt(config.Model{Endpoint: endpoint}, usual.URL).Chat(t.Context(), asking("a("))
		wantFailure(t, err, ErrUnavailable, words)
	}
}

func TestServerIsForgottenWhenItGoes(t *testing.T) {
	one, two := llmtest.New(t, llmtest.Options{}), llmtest.New(t, llmtest.Options{Dialect: llmtest.Llama})
	client := lookingAt(config.Model{}, one.URL, two.URL)
	one.Say("ok")
	mustChat(t, client, asking("a("))
	one.Close()
	if info, err := client.Info(t.Context()); err != nil || info.Endpoint != one.URL {
		t.Fatalf("Info was not kept: %+v, %v", info, err)
	}
	_, err := client.Chat(t.Context(), asking("a("))
	wantFailure(t, err, ErrUnavailable, one.URL)
	two.Say("ok")
	mustChat(t, client, asking("a("))
}

func TestAnthropicNamesItsMissingKey(t *testing.T) {
	m := llmtest.New(t, llmtest.Options{Dialect: llmtest.Anthropic}).Config()
	m.Key = config.Expanded{Raw: "${ANTHROPIC_API_KEY}", Unset: "ANTHROPIC_API_KEY"}
	_, err := New(m).Chat(t.Context(), asking("a("))
	wantFailure(t, err, ErrUnavailable, "set ANTHROPIC_API_KEY")
}

func TestOnlyAModelKnownToBeSmallIsAskedForSpans(t *testing.T) {
	for _, c := range []struct {
		edits string
		info  Info
		want  bool
	}{
		{"auto", Info{Name: "qwen2.5-coder:7b"}, true},
		{"auto", Info{Name: "HuggingFaceTB/SmolLM2-135M-Instruct"}, true},
		{"auto", Info{Name: "mlx-community/Qwen3.5-9B-4bit"}, true},
		{"auto", Info{Name: "Qwen3.6-35B-A3B"}, false},
		{"auto", Info{Name: "mixtral:8x7b"}, false},
		{"auto", Info{Name: "claude-opus-5-5-1m"}, false},
		{"auto", Info{Name: "default_model"}, false},
		{"auto", Info{Name: "mine", Parameters: 1.7e9}, true},
		{"auto", Info{Name: "draft-7b", Parameters: 32e9}, false},
		{"span", Info{Name: "qwen3:32b"}, true},
		{"blocks", Info{Name: "qwen3:4b"}, false},
	} {
		if got := New(config.Model{Edits: c.edits}).WantsSpans(c.info, 0); got != c.want {
			t.Errorf("%s with %+v: got %v", c.edits, c.info, got)
		}
	}
}
