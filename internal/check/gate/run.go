package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/check/sandbox"
	"mechanic/internal/config"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
)

// Run runs a command in the sandbox, in the copy, which the caller holds. Dir may be
// relative to the project, Env is added to the allow-list, and no Timeout means
// gates.timeout. The command sees nothing outside the copy: give it its script
// there or on Stdin. What it leaves may be a link, so read it with tree.Dir.
func (g *Gates) Run(ctx context.Context, cmd shell.Command) (shell.Result, error) {
	return g.run(ctx, cmd, g.sandboxed(ctx))
}

func (g *Gates) run(ctx context.Context, cmd shell.Command, confined bool, readable ...string) (shell.Result, error) {
	failed := shell.Result{Status: -1}
	temp, err := sandbox.NewTemp()
	if err != nil {
		return failed, err
	}
	defer temp.Remove()
	settings, err := settleIn(temp.Dir)
	if err != nil {
		return failed, err
	}

	cmd.Dir, cmd.Timeout = pathname.Abs(g.Tree.Root(), cmd.Dir), cmp.Or(cmd.Timeout, g.cfg.Gates.Timeout.Duration)
	cmd.Env = append(g.env(cmd.Dir, temp), cmd.Env...)
	// The shell finds the program on the command's PATH, and reports a missing one in the usual way.
	cmd.Line, cmd.Args = "", append([]string{"/bin/sh", "-c", `exec "$@"`, "sh"}, cmd.Argv()...)
	if confined {
		policy, err := g.policy(temp.Dir)
		if err != nil {
			return failed, err
		}
		policy.Allow(sandbox.Read, append(readable, settings)...)
		if cmd.Args, err = policy.Wrap(ctx, cmd.Dir, cmd.Args); err != nil {
			return failed, err
		}
	}
	return shell.Run(ctx, cmd)
}

// settleIn writes the one file that a gate's home holds, and returns its path. Without it pnpm 10 would
// fetch the version that the project pins. A variable would not do: pnpm blanks it for the scripts it runs.
func settleIn(home string) (string, error) {
	path := filepath.Join(home, ".config", "pnpm", "rc")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte("manage-package-manager-versions=false\n"), 0o600)
}

// env is all that a gate is told. Its home is its temporary folder.
func (g *Gates) env(dir string, temp sandbox.Temp) []string {
	var path []string
	for ; sandbox.Within(dir, g.Tree.Top()); dir = filepath.Dir(dir) {
		path = append(path, filepath.Join(dir, "node_modules", ".bin"))
	}
	tools := g.programs()
	env := slices.Concat([]string{
		"PATH=" + strings.Join(append(path, tools.path...), ":"), "HOME=" + temp.Dir, "XDG_CONFIG_HOME=" + filepath.Join(temp.Dir, ".config"),
		"CI=true", "NO_COLOR=1", "TERM=dumb",
		"npm_config_offline=true", "npm_config_update_notifier=false", // or npx waits for a registry
		"pnpm_config_pm_on_fail=ignore", "pnpm_config_verify_deps_before_run=false", // and so does pnpm, from 11
	}, temp.Env(), tools.env)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); g.admits(name) {
			env = append(env, entry)
		}
	}
	return env
}

func (g *Gates) admits(name string) bool {
	return slices.Contains(g.cfg.Gates.Env, name) || slices.Contains([]string{"LANG", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME"}, name)
}

// private are the folders that a gate must not see, wherever they lie.
func (g *Gates) private() []string {
	dirs := []string{pathname.Abs("", "~/"), config.StateRoot(), g.cfg.StateDir, config.UserDir(), g.Tree.Checkout()}
	for i, dir := range dirs {
		dirs[i] = pathname.Real(dir)
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "/" })
}

func (g *Gates) policy(temp string) (sandbox.Policy, error) {
	top, setup := g.Tree.Top(), g.Tree.Setup()
	policy := sandbox.Policy{}
	policy.Allow(sandbox.Read, g.programs().readable...)
	for _, dir := range setup.Linked {
		if !sandbox.Within(dir, g.cfg.Root) { // whose workspace links lead to the user's code, not the copy's
			policy[dir] = sandbox.Read
		}
	}
	// Dependencies are read-only because the next change is judged with them, and
	// because pnpm's are hard links to files that the user's own projects run.
	for _, dir := range setup.Dependencies {
		policy[filepath.Join(top, dir)] = sandbox.Read
	}
	policy.Allow(sandbox.Hidden, g.private()...)
	policy.Allow(sandbox.Write, top, g.Tree.Root())
	policy[temp] = sandbox.Scratch
	for _, cache := range setup.Caches() {
		policy[filepath.Join(top, cache)] = sandbox.Scratch
	}
	// A mount follows links, so one in the tree could bring anything into the sandbox.
	for path, access := range policy {
		if !sandbox.Within(path, top) {
			continue
		}
		if access == sandbox.Scratch {
			_ = os.Mkdir(path, 0o755) // it may be there already
		}
		if real, err := filepath.EvalSymlinks(path); err != nil || real != path {
			return nil, fmt.Errorf("%s is not a folder in the copy", path)
		}
	}
	return policy, nil
}

// The trial belongs to no caller, whose cancelling it would pass for a broken sandbox.
var trialResult = sync.OnceValue(func() error { return trySandbox(context.Background()) })

// Sandbox says why no sandbox works on this machine, or returns nil. It is tried once.
func Sandbox(context.Context) error { return trialResult() }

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
		return g.run(ctx, cmd, true, readable...)
	})
}
