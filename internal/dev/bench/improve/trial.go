package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/config"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/model/reply"
)

// trial is the run of mechanic.
type trial struct {
	options
	dir string
}

func (t *trial) path(name string) string { return filepath.Join(t.dir, name) }

func (t *trial) save(name, content string) error {
	return os.WriteFile(t.path(name), []byte(content), 0o644)
}

// stage gives the project an origin of its own, so that nothing is pushed to the real one.
func (t *trial) stage(ctx context.Context) (err error) {
	if err := os.MkdirAll(t.out, 0o755); err != nil {
		return err
	}
	if t.dir, err = os.MkdirTemp(t.out, filepath.Base(t.project)+"-"); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"init", "-q", "--bare", "-b", "main", "origin"},
		{"-C", "origin", "fetch", "-q", "--update-shallow", t.project, "HEAD:refs/heads/main"},
		{"clone", "-q", t.path("origin"), "clone"},
	} {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = t.dir, append(os.Environ(), testenv.GitEnv...)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, out)
		}
	}
	return nil
}

func (t *trial) run(ctx context.Context, suggestions []suggestion) (rec record, err error) {
	model := llmtest.Start(llmtest.Options{Answer: func(req llmtest.Request) llmtest.Reply {
		if i := slices.IndexFunc(suggestions, func(s suggestion) bool { return s.answers(req.Prompt) }); i >= 0 {
			return llmtest.Reply{Text: suggestions[i].reply()}
		}
		return llmtest.Reply{Text: reply.NoChanges}
	}})
	approving := llmtest.Options{Answer: func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Text: `{"verdict": "APPROVE", "reason": "a stand-in approves everything", "confidence": 0.9}`}
	}}
	first, second := llmtest.Start(approving), llmtest.Start(approving)
	defer func() { err = errors.Join(err, model.Close(), first.Close(), second.Close()) }()
	settings := fmt.Sprintf(`{"probes": [], "notify": {"desktop": false}, "gates": %s, "reviewers": [{"endpoint": %q}, {"endpoint": %q}]}`, t.gates, first.URL, second.URL)
	if err := t.save(filepath.Join("clone", config.FileName), settings); err != nil {
		return rec, err
	}

	var stdout, questions strings.Builder
	cmd := exec.CommandContext(ctx, t.bin, "improve", "--yes", "--json")
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.path("clone"), &stdout, os.Stderr
	cmd.Env = slices.Concat(os.Environ(), testenv.GitEnv, []string{
		"MECHANIC_STATE_DIR=" + t.path("state"), "XDG_CONFIG_HOME=" + t.path("config"), "MECHANIC_TRUST=1", "LLM_ENDPOINT=" + model.URL,
	})
	exit := cmd.Run() // not 0 when something waits, which is a result too
	for _, req := range model.Requests() {
		questions.WriteString(req.Prompt + "\n====\n")
	}
	if err := cmp.Or(t.save("record.json", stdout.String()), t.save("questions.txt", questions.String())); err != nil {
		return rec, err
	}
	if rec, err = readRecord(stdout.String()); err != nil {
		return rec, errors.Join(err, exit)
	}
	rec.questions = questions.String()
	return rec, nil
}
