package llm

import (
	"errors"
	"strings"
	"testing"

	"mechanic/internal/dev/llmtest"
)

func TestOllamaKeepsOneContext(t *testing.T) {
	for name, c := range map[string]struct {
		opts                    llmtest.Options
		configured, want, loads int
	}{
		"not loaded":        {want: ollamaContext, loads: 1},
		"loaded by another": {opts: llmtest.Options{Loaded: 8192}, want: 8192},
		"a small model":     {opts: llmtest.Options{Context: 6000}, want: 6000, loads: 1},
		"configured":        {opts: llmtest.Options{Loaded: 8192}, configured: 20000, want: 20000, loads: 1},
		"only two routes":   {opts: llmtest.Options{Old: true}, want: ollamaContext, loads: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := llmtest.New(t, c.opts)
			m := s.Config()
			m.Context = c.configured
			client := New(m)
			for _, size := range []int{10, 3000, 15000} {
				s.Say("ok")
				mustChat(t, client, asking(strings.Repeat("x", size)))
				if info, err := client.Probe(t.Context()); err != nil || info.Context != c.want {
					t.Fatalf("got %+v, %v", info, err)
				}
			}
			for _, req := range s.Requests() {
				if req.NumCtx != c.want || !strings.Contains(req.Body, `"truncate":false`) {
					t.Errorf("sent num_ctx %d in %.200s", req.NumCtx, req.Body)
				}
			}
			if s.Loads() != c.loads {
				t.Errorf("loaded %d times, want %d", s.Loads(), c.loads)
			}
		})
	}
}

func TestSilentCutIsNeverAccepted(t *testing.T) {
	s := llmtest.New(t, llmtest.Options{Old: true, Context: 2048})
	s.Say("an edit made from half the file")
	_, err := New(s.Config()).Chat(t.Context(), asking(strings.Repeat("word ", 8000)))
	wantFailure(t, err, ErrOverflow, "read only 1024 tokens")
}

func TestCutIsToldFromTokenCounts(t *testing.T) {
	o := ollama{context: 4096}
	for name, c := range map[string]struct {
		bytes, read, wrote int
		cut                bool
	}{
		"a short prompt":             {400, 100, 50, false},
		"a long prompt":              {12000, 3300, 500, false},
		"no counts":                  {12000, 0, 0, false},
		"cut to half":                {12000, 2050, 50, true},
		"cut to the whole":           {12000, 4096, 50, true},
		"a message dropped":          {12000, 300, 50, true},
		"shifted while it generated": {12000, 3900, 500, true},
	} {
		if err := o.checkFit([]Message{{User, strings.Repeat("x", c.bytes)}}, ollamaChunk{PromptEvalCount: c.read, EvalCount: c.wrote}); errors.Is(err, ErrOverflow) != c.cut {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOllamaChoosesAModel(t *testing.T) {
	for name, c := range map[string]struct {
		opts                 llmtest.Options
		named, want, problem string
	}{
		"the loaded one":   {opts: llmtest.Options{Models: []string{"coder:7b", "chat:1b"}, Loaded: 4096}, named: "default", want: "chat:1b"},
		"one for code":     {opts: llmtest.Options{Models: []string{"chat:1b", "code-embed", "coder:7b"}}, want: "coder:7b"},
		"without :latest":  {opts: llmtest.Options{Models: []string{"coder:7b", "chat:latest"}}, named: "chat", want: "chat:latest"},
		"not in the cloud": {opts: llmtest.Options{Models: []string{"coder:480b", "chat:1b"}, Cloud: []string{"coder:480b"}}, want: "chat:1b"},
		"only the cloud":   {opts: llmtest.Options{Cloud: []string{llmtest.Model}}, problem: "cloud"},
		"the cloud, named": {opts: llmtest.Options{Cloud: []string{llmtest.Model}}, named: llmtest.Model, want: llmtest.Model},
		"none installed":   {opts: llmtest.Options{Models: []string{}}, problem: "ollama pull"},
		"an unknown one":   {named: "other:7b", problem: "ollama pull other:7b"},
	} {
		t.Run(name, func(t *testing.T) {
			c.opts.Answer = func(req llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: req.Model} }
			m := llmtest.New(t, c.opts).Config()
			m.Name = c.named
			client := New(m)
			if info, err := client.Info(t.Context()); err != nil || info.Present != (c.problem == "") {
				t.Fatalf("got %+v, %v", info, err)
			}
			reply, err := client.Chat(t.Context(), asking("a("))
			if c.problem != "" {
				wantFailure(t, err, ErrUnavailable, c.problem)
			}
			if reply.Text != c.want {
				t.Errorf("asked %q (%v), want %q", reply.Text, err, c.want)
			}
		})
	}
}
