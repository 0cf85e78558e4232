package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mechanic/internal/config"
	"mechanic/internal/dev/githubtest"
	"mechanic/internal/dev/llmtest"
	"mechanic/internal/dev/testenv"
	"mechanic/internal/task"
)

// trial is one run of mechanic on a case.
type trial struct {
	options
	fixCase
	dir string // holds what is saved, and under "work" the origin, the clone and the state

	upstream change
	calls    int
}

const repoName = "sample/project"

func (t *trial) work(name string) string { return filepath.Join(t.dir, "work", name) }

func (t *trial) run(ctx context.Context) (r result, err error) {
	if err := t.stage(ctx); err != nil {
		return r, err
	}
	standIns := &harness{}
	defer func() { err = errors.Join(err, standIns.close()) }()
	hub := githubtest.New(standIns)
	repo := hub.Repo(repoName, t.work("origin"))
	number := repo.Open(t.Title, t.body, t.Labels...)
	settings := fmt.Sprintf(`{"probes": [], "notify": {"desktop": false}, "issues": {"repo": %q, "api": %q}}`, repoName, hub.URL)
	if err := os.WriteFile(filepath.Join(t.work("clone"), config.FileName), []byte(settings), 0o644); err != nil {
		return r, err
	}
	var standIn *llmtest.Server
	if t.model == "" {
		standIn = llmtest.New(standIns, llmtest.Options{Answer: t.upstream.answer})
		t.model = standIn.URL
	}

	started := time.Now()
	rec, waits, err := t.solve(ctx, number)
	if err != nil {
		return r, err
	}
	r = judge(rec, t.upstream.source)
	r.Waits, r.Seconds = waits, int(time.Since(started).Seconds())
	if err := t.savePrompts(rec, standIn); err != nil {
		return r, err
	}
	if pulls := repo.Pulls(); len(pulls) > 0 {
		r.Pull = true
		if err := t.save("pull-request.md", pulls[0].Title+"\n\n"+pulls[0].Body); err != nil {
			return r, err
		}
		r.Upstream, err = t.testResult(ctx, pulls[0].Head)
	}
	return r, err
}

// stage makes an origin that ends at the fix's parent, with the tags up to there, and a clone of it with its submodules.
func (t *trial) stage(ctx context.Context) error {
	if err := cmp.Or(os.RemoveAll(t.work("")), os.MkdirAll(t.work(""), 0o755)); err != nil {
		return err
	}
	parent, err := git(ctx, t.Repo, "rev-parse", "--verify", "--end-of-options", t.Fix+"^")
	if err != nil {
		return err
	}
	parent = strings.TrimSpace(parent)
	for _, args := range [][]string{
		{"init", "-q", "--bare", "-b", "main", "origin"},
		{"-C", "origin", "fetch", "-q", "--update-shallow", t.Repo, parent + ":refs/heads/main"},
		{"clone", "-q", "--recurse-submodules", t.work("origin"), "clone"},
	} {
		if _, err := git(ctx, t.work(""), args...); err != nil {
			return err
		}
	}
	t.upstream, err = changeBetween(ctx, t.Repo, parent, t.Fix)
	return err
}

// solve runs mechanic on the issue, and approves whatever waits. It returns the task, and the reason for each wait.
func (t *trial) solve(ctx context.Context, number int) (rec record, waits []string, err error) {
	const mostApprovals = 4
	rec, err = t.mechanic(ctx, "issue", fmt.Sprint(number), "--yes")
	for err == nil && rec.State == task.Waiting && len(waits) < mostApprovals {
		waits = append(waits, rec.whyWaiting())
		rec, err = t.mechanic(ctx, "approve", rec.ID.String())
	}
	if err == nil {
		rec, err = t.mechanic(ctx, "show", rec.ID.String())
	}
	return rec, waits, err
}

// mechanic runs a command in the clone, saves its output, and returns the task that it printed.
func (t *trial) mechanic(ctx context.Context, args ...string) (record, error) {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, t.bin, append(args, "--json")...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.work("clone"), &stdout, &stderr
	cmd.Env = slices.Concat(os.Environ(), testenv.GitEnv, []string{
		"MECHANIC_STATE_DIR=" + t.work("state"), "XDG_CONFIG_HOME=" + t.work("config"), "MECHANIC_TRUST=1",
		"GITHUB_TOKEN=" + githubtest.Token, "LLM_ENDPOINT=" + t.model,
	})
	exit := cmd.Run() // not 0 for a task that did not succeed, which is a result too
	t.calls++
	name := fmt.Sprintf("%d-%s", t.calls, args[0])
	if err := cmp.Or(t.save(name+".json", stdout.String()), t.save(name+".log", stderr.String())); err != nil {
		return record{}, err
	}
	var printed struct{ Tasks []record }
	if err := json.Unmarshal([]byte(stdout.String()), &printed); err != nil || len(printed.Tasks) == 0 {
		return record{}, errors.Join(fmt.Errorf("mechanic %s printed no task: %s", args[0], strings.TrimSpace(stderr.String())), exit)
	}
	return printed.Tasks[0], nil
}

// savePrompts writes out each request that the stand-in saw or, with a real model, each attempt in the task's record.
func (t *trial) savePrompts(rec record, standIn *llmtest.Server) (err error) {
	save := func(i int, step, prompt, reply string) {
		err = cmp.Or(err, t.save(fmt.Sprintf("prompt-%d-%s.txt", i+1, step), prompt+"\n==== reply\n"+reply))
	}
	if standIn == nil {
		for i, a := range rec.Log {
			save(i, a.Step, a.Prompt, a.Reply)
		}
		return err
	}
	for i, req := range standIn.Requests() {
		save(i, askedFor(req.Prompt), req.Prompt, t.upstream.answer(req).Text)
	}
	return err
}

func (t *trial) save(name, content string) error {
	return os.WriteFile(filepath.Join(t.dir, name), []byte(content), 0o644)
}
