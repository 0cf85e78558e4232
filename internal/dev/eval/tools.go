package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/lang/diagnostic"
	"mechanic/internal/model/llm"
	"mechanic/internal/shell"
	"mechanic/internal/text/fence"
)

// tool is one contestant. Its run returns an error only if it could not take part.
type tool struct {
	name string
	run  func(e *eval, ctx context.Context, s *stage, p *proxy) error
}

// noModel is mechanic with its rules alone.
const noModel = "no-model"

var tools = []tool{
	{"mechanic", mechanic()},
	{"no-rules", mechanic("--no-rules")},
	{noModel, mechanic("--no-model")},
	{"aider-diff", aider("diff")},
	{"aider-whole", aider("whole")},
	{"whole-file", (*eval).baseline},
}

func mechanic(flags ...string) func(*eval, context.Context, *stage, *proxy) error {
	return func(e *eval, ctx context.Context, s *stage, p *proxy) error {
		cmd := s.command("LLM_ENDPOINT=" + p.url + "/v1")
		cmd.Args = append([]string{e.binary, "fix", "--yes"}, flags...)
		if s.exercise != nil {
			cmd.Args = append(cmd.Args, "--kind", "test", "--old")
		} else { // a case breaks one thing, and the project's other tests are no part of it
			cmd.Args = append(cmd.Args, "--kind", "syntax,contract,log")
		}
		result, err := shell.Run(ctx, cmd)
		p.note("mechanic", result.Output)
		if err != nil && result.Status != 1 { // 1 is a task that failed
			return fmt.Errorf("%w\n%s", err, result.Output)
		}
		return nil
	}
}

// aider is given the file to fix, and is spared everything that would only slow it:
// git, the map of the repository, linting and colour. Without git it takes the
// file's folder for the project's, so it knows the file by its bare name.
func aider(format string) func(*eval, context.Context, *stage, *proxy) error {
	return func(e *eval, ctx context.Context, s *stage, p *proxy) error {
		const model, metadata = "openai/model", "../metadata.json"
		// Without this aider would look the model up on the web.
		known := fmt.Sprintf(`{%q: {"max_input_tokens": %d, "litellm_provider": "openai", "mode": "chat"}}`, model, e.context)
		if err := s.write(metadata, known); err != nil {
			return err
		}
		// Any other call that it makes comes to the proxy too, which refuses and counts it.
		cmd := s.command("OPENAI_API_BASE="+p.url+"/v1", "OPENAI_API_KEY=none", "LITELLM_LOCAL_MODEL_COST_MAP=True",
			"HTTP_PROXY="+p.url, "HTTPS_PROXY="+p.url, "NO_PROXY=127.0.0.1", "PROJECT="+s.dir)
		flags := strings.Fields(`--yes-always --auto-test --no-auto-lint --no-git --map-tokens 0 --no-pretty --no-fancy-input
			--no-analytics --no-check-update --no-show-release-notes --no-show-model-warnings --no-detect-urls
			--no-suggest-shell-commands --disable-playwright --max-chat-history-tokens 1000000`)
		for name := range s.readOnly {
			flags = append(flags, "--read", name)
		}
		p.mu.Lock()
		p.mostCalls = e.attempts // aider has no setting for it
		p.mu.Unlock()
		return e.attempt(ctx, s, p, func(task string) error {
			cmd.Args = append([]string{e.aider, "--model", model, "--model-metadata-file", filepath.Join(s.dir, metadata),
				"--edit-format", format, "--test-cmd", `cd "$PROJECT" && ` + s.verify, "--message", task, s.File}, flags...)
			result, err := shell.Run(ctx, cmd)
			p.note("aider", result.Output)
			if err != nil {
				return fmt.Errorf("%w\n%s", err, result.Output)
			}
			return nil
		})
	}
}

// baseline asks for the whole file back, and restores it if verify never passes.
func (e *eval) baseline(ctx context.Context, s *stage, p *proxy) error {
	model := config.Default().Model
	model.Endpoint.Value, model.Timeout.Duration = p.url+"/v1", e.limit
	client := llm.New(model)
	err := e.attempt(ctx, s, p, func(task string) error {
		reply, err := client.Chat(ctx, llm.Request{MaxTokens: e.context, Messages: []llm.Message{
			{Role: llm.System, Content: "You edit code. Reply with the whole new file in one fenced code block, leaving nothing out."},
			{Role: llm.User, Content: s.File + "\n" + fence.Code("", s.read(s.File)) + "\n" + task},
		}})
		if errors.Is(err, llm.ErrUnavailable) {
			return err
		}
		_, code, _ := strings.Cut(reply.Text, "```")
		_, code, _ = strings.Cut(code, "\n")
		if code, _, closed := strings.Cut(code, "\n```"); closed && err == nil {
			return s.write(s.File, code+"\n")
		}
		return nil
	})
	if s.exercise == nil && !s.verified() {
		err = errors.Join(err, s.write(s.File, s.broken))
	}
	return err
}

// attempt asks a peer until verify passes or its calls are used up, each time with the last failure.
func (e *eval) attempt(ctx context.Context, s *stage, p *proxy, ask func(task string) error) error {
	task := s.task
	for range e.attempts {
		if err := ask(task); err != nil || s.verified() {
			return err
		}
		for name, text := range s.readOnly { // which aider overwrites if the model says so
			if err := s.write(name, text); err != nil {
				return err
			}
		}
		failure, err := s.run(ctx, s.verify)
		if err == nil || ctx.Err() != nil || p.spent().Calls >= e.attempts {
			break
		}
		task = s.task + "\nThe test still fails:\n" + fence.Code("", diagnostic.Excerpt(failure, 1500))
	}
	return nil
}
