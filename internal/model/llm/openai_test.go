package llm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
)

// canned starts a server that answers each path with a fixed body, and any other with 404.
func canned(t *testing.T, bodies map[string]string) config.Model {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, ok := bodies[r.URL.Path]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, body)
	}))
	t.Cleanup(s.Close)
	return config.Model{Endpoint: config.Literal(s.URL)}
}

func TestDefaultNeverUnloadsMLX(t *testing.T) {
	for _, name := range []string{"", "default"} {
		s := llmtest.New(t, llmtest.Options{Dialect: llmtest.MLX, Models: []string{"cached/coder", "loaded/chat"}})
		s.Say("ok")
		m := s.Config()
		m.Name = name
		if mustChat(t, New(m), asking("a(")); s.Loads() != 0 {
			t.Errorf("the name %q swapped the model", name)
		}
	}
}

func TestMLXIsNotNamedAfterItsCacheOrItsPlaceholder(t *testing.T) {
	s := llmtest.New(t, llmtest.Options{Dialect: llmtest.MLX, Models: []string{"cached/coder"}})
	m := s.Config()
	m.Name = ""
	if info, err := New(m).Info(t.Context()); err != nil || info.Name != "" || !info.Present {
		t.Errorf("got %+v, %v", info, err)
	}
}

func TestAnotherPythonServerIsNotTakenForMLX(t *testing.T) {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Server", "BaseHTTP/0.6 Python/3.12.0")
		if r.URL.Path != "/v1/models" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, `{"data":[{"id":"coder-7b"}]}`)
	}))
	defer s.Close()
	if info, err := New(config.Model{Endpoint: config.Literal(s.URL)}).Info(t.Context()); err != nil || info.Name != "coder-7b" {
		t.Errorf("got %+v, %v", info, err)
	}
}

func TestLlamaServerIsWaitedForWhileItLoads(t *testing.T) {
	s := llmtest.New(t, llmtest.Options{Dialect: llmtest.Llama, Loading: 4, Context: 2048})
	client := New(s.Config())
	if info, err := client.Info(t.Context()); err != nil || !info.Loading || info.Context == 0 {
		t.Fatalf("got %+v, %v", info, err)
	}
	s.Say("ok")
	var statuses []string
	req := asking("a(")
	req.OnStatus = func(status string) { statuses = append(statuses, status) }
	if mustChat(t, client, req); !slices.Equal(statuses, []string{statusLoading, statusWaiting}) {
		t.Errorf("the statuses were %q", statuses)
	}
	if info, _ := client.Info(t.Context()); info.API != "openai" || info.Context != 2048 || info.Name != llmtest.Model || !info.Present {
		t.Errorf("got %+v", info)
	}
}

func TestRequestSuitsTheModel(t *testing.T) {
	for name, c := range map[string]struct{ has, lacks string }{
		"local":      {`"temperature":1e-45`, "max_completion_tokens"},
		"gpt-5-mini": {`"max_completion_tokens":20480`, "temperature"},
	} {
		s := llmtest.New(t, llmtest.Options{Dialect: llmtest.Plain})
		s.Say("ok")
		m := s.Config()
		m.Name, m.Temperature = name, 0
		mustChat(t, New(m), asking("a("))
		if body := s.Requests()[0].Body; !strings.Contains(body, c.has) || strings.Contains(body, c.lacks) {
			t.Errorf("sent %s", body)
		}
	}
}

func TestListsOfOtherServers(t *testing.T) {
	for name, c := range map[string]struct {
		bodies  map[string]string
		name    string
		context int
	}{
		"vLLM": {map[string]string{"/v1/models": `{"data":[{"id":"base","owned_by":"vllm","max_model_len":9000},{"id":"adapter"}]}`}, "base", 9000},
		"LM Studio": {map[string]string{
			"/api/tags":      `{"error":"Unexpected endpoint or method."}`,
			"/v1/models":     `{"data":[{"id":"coder","owned_by":"organization_owner"},{"id":"chat"}]}`,
			"/api/v0/models": `{"data":[{"id":"coder","state":"not-loaded"},{"id":"chat","state":"loaded","loaded_context_length":4096}]}`,
		}, "chat", 4096},
		"a router": {map[string]string{
			"/v1/models": `{"data":[{"id":"chat","owned_by":"llamacpp","status":{"value":"unloaded"}},{"id":"coder","status":{"value":"unloaded"}}]}`,
		}, "coder", assumedContext},
	} {
		if info, err := New(canned(t, c.bodies)).Info(t.Context()); err != nil || info.Name != c.name || info.Context != c.context || !info.Present {
			t.Errorf("%s: got %+v, %v", name, info, err)
		}
	}
}

func TestSilentCutBehindTheOpenAIRouteIsNeverAccepted(t *testing.T) {
	m := canned(t, map[string]string{
		"/v1/chat/completions": `data: {"choices":[{"delta":{"content":"a();"},"finish_reason":"stop"}],"usage":{"prompt_tokens":2050}}`,
	})
	mustChat(t, New(m), asking(strings.Repeat("                word();\n", 1000)))
	_, err := New(m).Chat(t.Context(), asking(strings.Repeat("word();\n", 3000)))
	wantFailure(t, err, ErrOverflow, "read only 2050 tokens")
}

func TestBodiesThatAreNotOrdinaryStreams(t *testing.T) {
	const piece = `data: {"choices":[{"delta":{"content":"a();"}}]}` + "\r\n\r\n"
	for body, problem := range map[string]string{
		`{"choices":[{"message":{"content":"a();"},"finish_reason":"stop"}]}`:                       "",
		"{\n" + `"choices":[{"message":{"content":"a();"},` + "\n" + `"finish_reason":"stop"}]}`:    "",
		piece + `data:{"error":null,"choices":[{"delta":{"content":null},"finish_reason":"stop"}]}`: "",
		piece + "data: [DONE]\n\n":        "without a stop",
		piece + `data: {"choices":[{"del`: "cut off",
		"<html>a web page</html>":         "without a stop",
	} {
		reply, err := New(canned(t, map[string]string{"/v1/chat/completions": body})).Chat(t.Context(), asking("a("))
		if problem != "" {
			wantFailure(t, err, ErrIncomplete, problem)
		} else if err != nil || reply.Text != "a();" {
			t.Errorf("%s: got %q, %v", body, reply.Text, err)
		}
	}
}

func TestLMStudioIsAskedAgainOnceItHasLoadedTheModel(t *testing.T) {
	bodies := map[string]string{
		"/v1/models":     `{"data":[{"id":"coder","owned_by":"organization_owner"}]}`,
		"/api/v0/models": `{"data":[{"id":"coder","state":"not-loaded","max_context_length":131072}]}`,
	}
	client := New(canned(t, bodies))
	for _, want := range []int{4096, 16000} {
		if info, err := client.Info(t.Context()); err != nil || info.Context != want {
			t.Errorf("got %+v, %v; want a context of %d", info, err, want)
		}
		bodies["/api/v0/models"] = `{"data":[{"id":"coder","state":"loaded","loaded_context_length":16000}]}`
	}
}
