package llm

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
)

func asking(prompt string) Request {
	return Request{Messages: []Message{{System, "Fix the code."}, {User, prompt}}}
}

func mustChat(t *testing.T, c *Client, req Request) Reply {
	t.Helper()
	reply, err := c.Chat(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func wantFailure(t *testing.T, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v, want %q in one line that says %q", err, kind, words)
	}
}

func inEachDialect(t *testing.T, opts llmtest.Options, test func(*testing.T, *llmtest.Server)) {
	for _, opts.Dialect = range []llmtest.Dialect{llmtest.Ollama, llmtest.Llama, llmtest.MLX, llmtest.Plain, llmtest.Anthropic} {
		t.Run(string(opts.Dialect), func(t *testing.T) { test(t, llmtest.New(t, opts)) })
	}
}

func TestReplyStreamsWithoutItsLeadingThought(t *testing.T) {
	answer := `const tag = "<think>ü</think>";` + strings.Repeat("\nmore();", 400) // past MLX's 512 tokens
	inEachDialect(t, llmtest.Options{Key: "sample-key"}, func(t *testing.T, s *llmtest.Server) {
		s.Queue(llmtest.Reply{Text: "\n<think>first, a plan</think>\n\n" + answer, KeepAlives: 500})
		var streamed string
		var statuses []string
		req := asking("a(")
		req.OnText = func(delta string) { streamed += delta }
		req.OnStatus = func(status string) { statuses = append(statuses, status) }
		reply := mustChat(t, New(s.Config()), req)
		if reply.Text != answer || streamed != answer || !slices.Contains(statuses, "thinking") {
			t.Errorf("got %.60q, streamed %.60q, statuses %q", reply.Text, streamed, statuses)
		}
		if u := reply.Usage; u.Model == "" || u.PromptTokens == 0 || u.OutputTokens == 0 || u.Took == 0 {
			t.Errorf("usage is %+v", u)
		}
		if got := s.Requests()[0].Prompt; got != "Fix the code.\n\na(" {
			t.Errorf("the model read %q", got)
		}
	})
}

func TestOnlyAnExplicitStopCounts(t *testing.T) {
	inEachDialect(t, llmtest.Options{}, func(t *testing.T, s *llmtest.Server) {
		client := New(s.Config())
		for cause, reply := range map[string]llmtest.Reply{
			"without a stop": {Text: "half();", Cut: true},
			"length limit":   {Text: "half();", Stop: "length"},
			"only reasoning": {Thinking: "hmm", Stop: "length"},
			"refusal":        {Text: "no", Stop: "refusal"},
			"empty":          {},
			"out of memory":  {Text: "half();", KeepAlives: 1, Error: "out of\nmemory"},
			"runner crashed": {Status: http.StatusInternalServerError, Error: "runner crashed"},
		} {
			s.Queue(reply)
			got, err := client.Chat(t.Context(), asking("a("))
			wantFailure(t, err, ErrIncomplete, cause)
			if got.Text != reply.Text {
				t.Errorf("%s: the partial text is %q", cause, got.Text)
			}
		}
	})
}

func TestReplyOverTheLimitIsRefused(t *testing.T) {
	s := llmtest.New(t, llmtest.Options{Dialect: llmtest.Llama, Context: 4 * maxReply})
	s.Say(strings.Repeat("x", maxReply+1))
	req := asking("a(")
	req.MaxTokens = maxReply
	_, err := New(s.Config()).Chat(t.Context(), req)
	wantFailure(t, err, ErrIncomplete, "2 MB")
}

func TestPromptLargerThanTheContextIsNeverSent(t *testing.T) {
	inEachDialect(t, llmtest.Options{}, func(t *testing.T, s *llmtest.Server) {
		m := s.Config()
		m.Context = 1000
		_, err := New(m).Chat(t.Context(), asking(strings.Repeat("word ", 1000)))
		wantFailure(t, err, ErrOverflow, "context of 1000")
	})
}

func TestServersOwnOverflowIsRecognised(t *testing.T) {
	inEachDialect(t, llmtest.Options{}, func(t *testing.T, s *llmtest.Server) {
		for _, words := range []string{
			"the input length exceeds the context length",
			"request (9000 tokens) exceeds the available context size (4096 tokens)",
			"This model's maximum context length is 4096 tokens",
			"prompt is too long: 210000 tokens > 200000 maximum",
		} {
			s.Queue(llmtest.Reply{Status: http.StatusBadRequest, Error: words})
			_, err := New(s.Config()).Chat(t.Context(), asking("a("))
			wantFailure(t, err, ErrOverflow, words)
		}
	})
}

func TestBusyServerIsAskedAgain(t *testing.T) {
	inEachDialect(t, llmtest.Options{}, func(t *testing.T, s *llmtest.Server) {
		client := New(s.Config())
		s.Queue(llmtest.Reply{Status: http.StatusTooManyRequests}, llmtest.Reply{Status: statusOverloaded}, llmtest.Reply{Text: "ok"})
		mustChat(t, client, asking("a("))

		s.Queue(slices.Repeat([]llmtest.Reply{{Status: http.StatusTooManyRequests, Error: "slow down"}}, busyRetries+1)...)
		_, err := client.Chat(t.Context(), asking("a("))
		wantFailure(t, err, ErrUnavailable, "slow down")
	})
}

func TestErrorsNeverHoldTheKey(t *testing.T) {
	inEachDialect(t, llmtest.Options{Key: "right-sample-key"}, func(t *testing.T, s *llmtest.Server) {
		m := s.Config()
		s.Queue(llmtest.Reply{Status: http.StatusInternalServerError, Error: "failed for right-sample-key"})
		_, err := New(m).Chat(t.Context(), asking("a("))
		wantFailure(t, err, ErrIncomplete, "failed for [key]")

		m.Key = config.Literal("wrong-sample-key")
		m.Endpoint = config.Literal(strings.Replace(s.URL, "//", "//user:url-sample-key@", 1) + "?key=query-sample-key")
		_, err = New(m).Chat(t.Context(), asking("a("))
		wantFailure(t, err, ErrUnavailable, "LLM_API_KEY")
		if strings.Contains(err.Error(), "sample-key") {
			t.Error(err)
		}
	})
}

func TestTimeoutRunsFromTheFirstToken(t *testing.T) {
	silent, stalled := llmtest.New(t, llmtest.Options{}), llmtest.New(t, llmtest.Options{})
	loading := llmtest.HoldAfter("")
	silent.Queue(llmtest.Reply{Text: "whole();", Hold: loading})
	stalled.Queue(llmtest.Reply{Text: "half(); rest();", Hold: llmtest.HoldAfter("half();")})
	client := func(s *llmtest.Server) *Client {
		m := s.Config()
		m.Timeout.Duration = time.Second
		return New(m)
	}

	// The stalled call outlasts the timeout while the other has yet to hear anything.
	var partial Reply
	var stall error
	go func() {
		<-loading.Reached
		partial, stall = client(stalled).Chat(t.Context(), asking("a("))
		loading.Release()
	}()
	var status string
	req := asking("a(")
	req.OnStatus = func(s string) { status = s }
	if reply := mustChat(t, client(silent), req); reply.Text != "whole();" || status != statusLoading {
		t.Errorf("got %q after the status %q", reply.Text, status)
	}
	wantFailure(t, stall, ErrIncomplete, "model.timeout")
	if partial.Text != "half();" {
		t.Errorf("the partial text is %q", partial.Text)
	}
}

func TestCancelEndsTheCallAndFreesTheQueue(t *testing.T) {
	inEachDialect(t, llmtest.Options{}, func(t *testing.T, s *llmtest.Server) {
		s.Queue(llmtest.Reply{Text: "half(); rest();", Hold: llmtest.HoldAfter("half();")}, llmtest.Reply{Text: "ok"})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		req := asking("a(")
		req.OnText = func(string) { cancel() }
		if _, err := New(s.Config()).Chat(ctx, req); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		mustChat(t, New(s.Config()), asking("a("))
	})
}
