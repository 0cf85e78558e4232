package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mechanic/internal/check/sandbox"
	"mechanic/internal/config"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree/files"
)

// site is a tree that commands run in: the copy or a snapshot.
type site struct {
	top, root string
	// checkout is the user's folder that top stands for.
	checkout string
	// modules are its node_modules folders, and venvs the Python environments that were installed in it.
	modules, venvs []string
	// extensions are those of its files. They say which languages' tools it is shown.
	extensions map[string]bool
	// goCache is where Go keeps what it builds there.
	goCache string
	// policy has the rules that only this site needs.
	policy               sandbox.Policy
	confined, background bool
}

// Run runs a command in the sandbox, in the copy, which the caller holds. Dir may be
// relative to the project, Env is added to the allow-list, and no Timeout means
// gates.timeout. The command sees nothing outside the copy: give it its script
// there or on Stdin. What it leaves may be a link, so read it with tree.Dir.
func (g *Gates) Run(ctx context.Context, cmd shell.Command) (shell.Result, error) {
	top, setup := g.Tree.Top(), g.Tree.Setup()
	at := site{
		top: top, root: g.Tree.Root(), checkout: g.Tree.Checkout(), extensions: g.extensions(),
		goCache: filepath.Join(filepath.Dir(top), goCacheName), policy: sandbox.Policy{}, confined: g.Sandboxed(),
	}
	for _, dir := range setup.Linked {
		if !pathname.IsAtOrUnder(dir, g.cfg.Root) { // whose workspace links lead to the user's code, not the copy's
			at.policy[dir] = sandbox.Read
		}
	}
	// Dependencies are read-only because the next change is judged with them, and
	// because pnpm's are hard links to files that the user's own projects run.
	for _, dir := range setup.Dependencies {
		dir = filepath.Join(top, dir)
		at.policy[dir] = sandbox.Read
		if filepath.Base(dir) == "node_modules" {
			at.modules = append(at.modules, dir)
		} else if isVenv(dir) {
			at.venvs = append(at.venvs, dir)
		}
	}
	at.policy.Allow(sandbox.Read, g.Tree.History()...)
	if dir := toolsDir(); dir != "" { // equivalence loads a DOM from there
		at.policy[dir] = sandbox.Read
	}
	for _, cache := range setup.Caches() {
		at.policy[filepath.Join(top, cache)] = sandbox.Scratch
	}
	return g.run(ctx, at, cmd)
}

func (g *Gates) findExtensions() map[string]bool {
	names, _ := files.Set{Root: g.cfg.Root}.List(context.Background()) // with none, a gate says what it lacks
	found := map[string]bool{}
	for _, name := range names {
		found[filepath.Ext(name)] = true
	}
	return found
}

func (g *Gates) run(ctx context.Context, at site, cmd shell.Command) (shell.Result, error) {
	failed := shell.Result{Status: -1}
	temp, err := sandbox.NewTemp()
	if err != nil {
		return failed, err
	}
	defer temp.Remove()
	cmd.Dir, cmd.Timeout = pathname.Abs(at.root, cmd.Dir), cmp.Or(cmd.Timeout, g.cfg.Gates.Timeout.Duration)
	tools := merge(nodeNeeds(at, cmd.Dir, temp.Dir), g.pythonNeeds(at, cmd.Dir, temp.Dir), g.goNeeds(at), g.programs(), builtinNeeds(cmd.Line, temp.Dir))
	if err := furnish(temp.Dir, tools.home); err != nil {
		return failed, err
	}

	cmd.Env = addEnv(g.env(tools, temp), cmd.Env)
	// The shell finds the program on the command's PATH, and reports a missing one in the usual way.
	start := `exec "$@"`
	if at.background {
		start = sandbox.LowerSession + start
	}
	// bubblewrap dies with its parent only once it has set up, so a run that is cancelled sooner would go on for ever.
	if cmd.Lifeline = at.confined && runtime.GOOS == "linux"; cmd.Lifeline {
		start = shell.HoldLifeline + start
	}
	cmd.Line, cmd.Args = "", append([]string{"/bin/sh", "-c", start, "sh"}, cmd.Argv()...)
	if at.confined {
		policy, err := g.policy(at, tools, temp.Dir)
		if err != nil {
			return failed, err
		}
		if cmd.Args, err = policy.Wrap(ctx, cmd.Dir, cmd.Args); err != nil {
			return failed, err
		}
	}
	if at.background {
		cmd.Args = sandbox.Nice(cmd.Args)
	}
	return shell.Run(ctx, cmd)
}

// merge keeps the order of each part's PATH.
func merge(parts ...needs) needs {
	all := needs{home: map[string]string{}}
	for _, part := range parts {
		all.path, all.env = append(all.path, part.path...), append(all.env, part.env...)
		all.readable = append(all.readable, part.readable...)
		all.writable, all.hidden = append(all.writable, part.writable...), append(all.hidden, part.hidden...)
		maps.Copy(all.home, part.home)
	}
	return all
}

// furnish writes the few files that a command's home holds.
func furnish(home string, contents map[string]string) error {
	for name, content := range contents {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil { // some are programs
			return err
		}
	}
	return nil
}

// env is all that a gate is told. Its home is its temporary folder.
func (g *Gates) env(tools needs, temp sandbox.Temp) []string {
	env := slices.Concat([]string{
		"PATH=" + strings.Join(tools.path, ":"), "HOME=" + temp.Dir, "XDG_CONFIG_HOME=" + filepath.Join(temp.Dir, ".config"),
		"CI=true", "NO_COLOR=1", "TERM=dumb",
		"npm_config_offline=true", "npm_config_update_notifier=false", // or npx waits for a registry
		"pnpm_config_pm_on_fail=ignore", "pnpm_config_verify_deps_before_run=false", // and so does pnpm, from 11
	}, temp.Env(), tools.env)
	return addEnv(env, slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !g.admits(name)
	}))
}

func (g *Gates) admits(name string) bool {
	return slices.Contains(g.cfg.Gates.Env, name) || slices.Contains([]string{"LANG", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME"}, name)
}

// listSeparators are for the variables that a command may add to, but not replace.
var listSeparators = map[string]string{"PYTHONPATH": ":", "NODE_OPTIONS": " "}

func addEnv(env, more []string) []string {
	for _, entry := range more {
		name, _, _ := strings.Cut(entry, "=")
		i := slices.IndexFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") })
		if separator, isList := listSeparators[name]; isList && i >= 0 {
			env[i] = entry + separator + env[i][len(name)+1:]
		} else {
			env = append(env, entry)
		}
	}
	return env
}

// findPrivate lists the folders that a gate must not see, wherever they lie.
func (g *Gates) findPrivate() []string {
	dirs := []string{pathname.Abs("", "~/"), config.StateRoot(), g.cfg.StateDir, config.UserDir(), g.Tree.Checkout()}
	for i, dir := range dirs {
		dirs[i] = pathname.Real(dir)
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "/" })
}

func (g *Gates) policy(at site, tools needs, temp string) (sandbox.Policy, error) {
	policy, private := sandbox.Policy{}, g.private()
	if at.checkout != "" {
		private = append(slices.Clip(private), at.checkout)
	}
	for _, path := range tools.readable {
		if !slices.ContainsFunc(private, func(dir string) bool { return pathname.IsAtOrUnder(dir, path) }) && !pathname.IsAtOrUnder(path, at.top) {
			policy[path] = sandbox.Read
		}
	}
	maps.Copy(policy, at.policy)
	policy.Allow(sandbox.Hidden, slices.Concat(private, tools.hidden)...)
	policy.Allow(sandbox.Write, at.top, at.root)
	policy.Allow(sandbox.Write, tools.writable...)
	policy[temp] = sandbox.Scratch
	for name := range tools.home {
		policy[filepath.Join(temp, name)] = sandbox.Read
	}
	// A mount follows links, so one in the tree could bring anything into the sandbox.
	for path, access := range policy {
		if !pathname.IsAtOrUnder(path, at.top) {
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
