package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/shell"
)

// command is a program that reads a prompt and prints a reply.
type command []string

// claudeResult is what the Claude CLI prints for --output-format json.
type claudeResult struct {
	Type, Subtype, Result string
	IsError               bool            `json:"is_error"`
	StructuredOutput      json.RawMessage `json:"structured_output"`
	Usage                 anthropicUsage
}

// claudeResultIn also reads the list of all messages, which the CLI prints if the user's settings have "verbose".
func claudeResultIn(output []byte) (claudeResult, bool) {
	var messages []json.RawMessage
	if json.Unmarshal(output, &messages) != nil {
		messages = []json.RawMessage{output}
	}
	for _, message := range slices.Backward(messages) {
		var result claudeResult
		if json.Unmarshal(message, &result) == nil && result.Type == "result" {
			return result, true
		}
	}
	return claudeResult{}, false
}

func findCommand(m config.Model) (*server, error) {
	program, err := exec.LookPath(m.Command[0])
	if err == nil {
		program, err = filepath.Abs(program) // it will run in another folder
	}
	if err != nil {
		return nil, unavailable(`install it, or correct "command" in the config`, "the model's program %q was not found", m.Command[0])
	}
	info := Info{API: "command", Endpoint: program, Name: cmp.Or(m.Name, filepath.Base(program)), Context: cmp.Or(m.Context, anthropicContext), Present: true}
	return &server{Info: info, backend: append(command{program}, m.Command[1:]...)}, nil
}

func (c command) chat(ctx context.Context, q query, r *collector) error {
	// The Claude CLI would run the hooks and read the instructions of the folder it starts in.
	dir, err := os.MkdirTemp("", "mechanic-model-")
	if err != nil {
		return unavailable("check TMPDIR", "%v", err)
	}
	defer os.RemoveAll(dir)
	// With this key the CLI would bill the API in place of the user's subscription.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "ANTHROPIC_API_KEY=") })
	// An empty folder does not keep it from the user's own hooks and CLAUDE.md.
	env = append(env, "CLAUDE_CODE_SAFE_MODE=1")

	var prompt []string
	for _, m := range q.messages {
		if m.Role == Assistant {
			m.Content = "You replied:\n" + m.Content
		}
		prompt = append(prompt, m.Content)
	}
	r.status(statusWaiting)
	r.startTimeout()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout := &cappedOutput{stop: stop}
	ran, err := shell.Run(ctx, shell.Command{Args: c, Dir: dir, Env: env, Stdin: strings.NewReader(strings.Join(prompt, "\n\n")), Stdout: stdout})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	text := stdout.text.String()
	if result, ok := claudeResultIn(stdout.text.Bytes()); ok {
		if result.IsError || strings.HasPrefix(result.Subtype, "error") {
			return unavailable(c.hint(), "%s failed: %s", c.name(), cmp.Or(result.Result, result.Subtype))
		}
		r.usage.PromptTokens, r.usage.OutputTokens = result.Usage.Input, result.Usage.Output
		text = string(result.StructuredOutput)
		if text == "" || text == "null" {
			text = result.Result
		}
	}
	switch {
	case errors.Is(err, shell.ErrNotFound):
		return unavailable(c.hint(), "%s: %v", c.name(), err)
	case err != nil:
		return cmp.Or[error](r.add(text, ""), incomplete(c.hint(), "%s failed (%v): %s", c.name(), err, shell.LastLine(cmp.Or(ran.Output, text))))
	}
	r.stop = "stop"
	return r.add(text, "")
}

func (c command) name() string { return filepath.Base(c[0]) }
func (c command) hint() string { return "run " + c.name() + " by hand to see what it needs" }

// cappedOutput collects output, and stops the program that writes too much.
type cappedOutput struct {
	text bytes.Buffer
	stop context.CancelCauseFunc
}

func (c *cappedOutput) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxReply {
		c.stop(tooLong())
		return len(p), nil
	}
	return c.text.Write(p)
}
