package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mechanic/internal/dev/llmtest"
	"mechanic/internal/shell"
)

// firstPrompt runs mechanic until it asks a model. If it never does, the prompt is empty, which counts as a miss.
func (b bench) firstPrompt(ctx context.Context, dir, edits string) (prompt string, err error) {
	binary, err := filepath.Abs(b.binary)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "locate")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	model := llmtest.Start(llmtest.Options{Answer: func(llmtest.Request) llmtest.Reply {
		stop()
		return llmtest.Reply{Text: "NO_CHANGES_NEEDED"}
	}})
	defer func() { err = errors.Join(err, model.Close()) }()

	cmd := shell.Command{Dir: dir, Timeout: 10 * time.Minute, Env: append(os.Environ(), "MECHANIC_TRUST=1",
		"MECHANIC_STATE_DIR="+filepath.Join(scratch, "state"), "XDG_CONFIG_HOME="+filepath.Join(scratch, "config"),
		"LLM_ENDPOINT="+model.URL, "LLM_MODEL="+llmtest.Model, "LLM_API_KEY=")}
	cmd.Args = []string{binary, "config", "set", "model.edits", edits}
	if result, err := shell.Run(ctx, cmd); err != nil {
		return "", fmt.Errorf("set model.edits: %w\n%s", err, result.Output)
	}
	cmd.Args = []string{binary, "fix", "--kind", "test", "--old", "--no-rules", "--dry-run"}
	result, ended := shell.Run(ctx, cmd)
	requests := model.Requests()
	if len(requests) == 0 {
		log.Printf("%s: no model was asked (%v)\n%s", dir, ended, result.Output)
		return "", nil
	}
	return requests[0].Prompt, b.keep(filepath.Base(dir)+"."+edits+".txt", requests[0].Prompt)
}

func (b bench) keep(name, prompt string) error {
	if b.prompts == "" {
		return nil
	}
	if err := os.MkdirAll(b.prompts, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.prompts, name), []byte(prompt), 0o644)
}

// codeIn returns the lines of each fenced block in a prompt. Of a request for a span, only the span counts, which comes last.
func codeIn(prompt, edits string) (blocks [][]string) {
	var block []string
	fence := ""
	for line := range strings.SplitSeq(prompt, "\n") {
		switch {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence, block = line[:len(line)-len(strings.TrimLeft(line, "`"))], nil
		case fence != "" && line == fence:
			fence, blocks = "", append(blocks, block)
		default:
			block = append(block, line)
		}
	}
	if edits == "span" {
		return blocks[max(len(blocks)-1, 0):]
	}
	return blocks
}
