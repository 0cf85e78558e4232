package gate

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"mechanic/internal/check/sandbox"
	"mechanic/internal/config"
	"mechanic/internal/shell"
)

// The trial belongs to no caller, whose cancelling it would pass for a broken sandbox.
var trialResult = sync.OnceValue(func() error { return trySandbox(context.Background()) })

// Sandbox says why no sandbox works on this machine, or returns nil. It is tried once.
func Sandbox() error { return trialResult() }

// trySandbox holds the trial in the copy of an empty project, so that it meets the rules that a gate does.
func trySandbox(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "mechanic")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cfg := config.Default()
	cfg.Root, cfg.StateDir = filepath.Join(dir, "project"), filepath.Join(dir, "state")
	if err := os.Mkdir(cfg.Root, 0o700); err != nil {
		return err
	}
	g := New(cfg, nil)
	if err := os.MkdirAll(g.Tree.Root(), 0o700); err != nil {
		return err
	}
	return sandbox.Try(ctx, func(ctx context.Context, cmd shell.Command, readable ...string) (shell.Result, error) {
		at := site{top: g.Tree.Top(), root: g.Tree.Root(), confined: true, policy: sandbox.Policy{}}
		at.policy.Allow(sandbox.Read, readable...)
		return g.run(ctx, at, cmd)
	})
}
