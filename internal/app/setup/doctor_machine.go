package setup

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"mechanic/internal/check/gate"
	"mechanic/internal/config"
	"mechanic/internal/model/llm"
	"mechanic/internal/ops/notify"
	"mechanic/internal/ops/pm2"
	"mechanic/internal/shell"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
	"mechanic/internal/tree/watch"
)

func examineTools(ctx context.Context, cfg *config.Config) []Item {
	runsModule := slices.ContainsFunc(cfg.Nodes, func(n config.Node) bool { return n.Producer.Module != "" })
	return []Item{
		version(ctx, "git", needed(usesIssues(cfg) || cfg.Improve.Enabled), "check --since, issues and improvements"),
		version(ctx, "node", needed(runsModule || cfg.Improve.Enabled), "producers and improvements"),
	}
}

func version(ctx context.Context, program string, absent State, neededFor string) Item {
	ran, err := shell.Run(ctx, shell.Command{Args: []string{program, "--version"}, Timeout: 10 * time.Second})
	switch {
	case errors.Is(err, shell.ErrNotFound):
		return item(absent, program, "not on PATH; %s need it", neededFor).fix("install %s, or add its folder to PATH", program)
	case err != nil:
		return item(absent, program, "does not run: %s", cmp.Or(shell.LastLine(ran.Output), err.Error())).fix("install %s again", program)
	}
	return item(OK, program, "%s", strings.TrimPrefix(shell.LastLine(ran.Output), "git version "))
}

func examineModels(ctx context.Context, cfg *config.Config) (items []Item) {
	for key, model := range distinctModels(cfg) {
		reliedOn := key != "model" || len(cfg.Nodes) > 0 || model.Endpoint.Raw != ""
		items = append(items, examineModel(ctx, key, model, needed(reliedOn)))
	}
	return items
}

// distinctModels yields the main model and those that differ from it.
func distinctModels(cfg *config.Config) iter.Seq2[string, config.Model] {
	return func(yield func(string, config.Model) bool) {
		for key, model := range cfg.Models() {
			if (key == "model" || !reflect.DeepEqual(*model, cfg.Model)) && !yield(key, *model) {
				return
			}
		}
	}
}

func examineModel(ctx context.Context, key string, model config.Model, absent State) Item {
	info, err := askModel(ctx, model)
	switch {
	case err != nil:
		text, hint := llm.Explain(err)
		return item(absent, key, "%s", text).fix("%s", cmp.Or(hint, "start the server, or correct "+key+".endpoint"))
	case info.Loading:
		return item(Warning, key, "%s is still loading its model", info.Endpoint).fix("wait, and ask again")
	case !info.Present && info.API == "ollama":
		return item(absent, key, "Ollama at %s does not have %s", info.Endpoint, cmp.Or(info.Name, "a chat model")).
			fix("run: ollama pull %s", cmp.Or(info.Name, "NAME"))
	case !info.Present:
		return item(absent, key, "%s does not have %s", info.Endpoint, cmp.Or(info.Name, "a chat model")).
			fix("load it there, or set %s.name to a model that it has", key)
	}
	return item(OK, key, "%s at %s, with a context of %d tokens", cmp.Or(info.Name, "the loaded model"), cmp.Or(info.Endpoint, "a command"), info.Context)
}

func examineState(_ context.Context, cfg *config.Config) []Item {
	const name, move = "state", "set MECHANIC_STATE_DIR to a folder of yours outside the project"
	nearest, _ := files.SplitGlob(cfg.Root, cfg.StateDir)
	info, err := os.Stat(nearest)
	switch {
	case err != nil || !info.IsDir() || unix.Access(nearest, unix.W_OK|unix.X_OK) != nil:
		return []Item{item(Missing, name, "%s is not a folder that can be written", nearest).fix(move)}
	case pathname.Within(cfg.Root, nearest):
		return []Item{item(Warning, name, "%s is inside the project, where writes restart dev servers", cfg.StateDir).fix(move)}
	case nearest != cfg.StateDir:
		return []Item{item(OK, name, "will be kept in %s", cfg.StateDir)}
	case info.Mode().Perm()&0o077 != 0:
		return []Item{item(Warning, name, "other users can read %s", nearest).fix("chmod it to 700")}
	}
	return []Item{item(OK, name, "%s", nearest)}
}

func examinePM2(ctx context.Context, cfg *config.Config) []Item {
	const name = "pm2"
	reliedOn := cfg.Repair.Restart || slices.ContainsFunc(cfg.Probes, func(p config.Probe) bool { return p.Kind == "pm2" })
	processes, err := pm2.List(ctx, nil)
	switch notRunning := errors.Is(err, pm2.ErrNotRunning); {
	case errors.Is(err, pm2.ErrNotInstalled) && notRunning && !reliedOn:
		return []Item{item(OK, name, "not installed, and this config does not need it")}
	case errors.Is(err, pm2.ErrNotInstalled):
		return []Item{item(needed(reliedOn), name, "%v", err).fix("run: npm install --global pm2")}
	case notRunning:
		return []Item{item(needed(reliedOn), name, "%v", err).fix("start your apps, with pm2 resurrect or pm2 start; if they are running, set PM2_HOME")}
	case err != nil:
		return []Item{item(needed(reliedOn), name, "%v", err).fix("see that pm2 list works")}
	}
	total := len(processes)
	processes = slices.DeleteFunc(processes, func(p pm2.Process) bool { return !p.In(cfg.Root) })
	return []Item{item(OK, name, "running; processes from this project: %d of %d", len(processes), total)}
}

func examineNotify(_ context.Context, cfg *config.Config) []Item {
	const name = "notifications"
	var channels []string
	if program := notify.DesktopProgram(); cfg.Notify.Desktop && program != "" {
		if _, err := exec.LookPath(program); err != nil {
			return []Item{item(Warning, name, "%s is not on PATH", program).fix("install it (Debian has it in libnotify-bin), or set notify.desktop to false")}
		}
		channels = append(channels, "desktop")
	}
	if cfg.Notify.Slack.Value != "" {
		channels = append(channels, "Slack")
	}
	if cfg.Notify.Email.SMTP.Value != "" {
		channels = append(channels, "email")
	}
	if channels == nil {
		return []Item{item(Warning, name, "none would reach you outside the console").fix("set notify.slack or notify.email")}
	}
	return []Item{item(OK, name, "%s", strings.Join(channels, ", "))}
}

func examineConfig(_ context.Context, cfg *config.Config) []Item {
	read := slices.DeleteFunc(slices.Clone(cfg.Files), func(path string) bool { return !exists(path) })
	items := []Item{item(OK, "config", "%s", strings.Join(read, ", "))}
	if !exists(filepath.Join(cfg.Root, config.FileName)) {
		items[0] = item(Warning, "config", "%s has no %s, so no contract is followed", cfg.Root, config.FileName).fix("run: mechanic init")
	}
	for _, note := range slices.Concat(cfg.Notes, cfg.TrustNotice()) {
		detail, fix, _ := strings.Cut(note, "; ")
		items = append(items, item(Warning, "config", "%s", detail).fix("%s", fix))
	}
	return items
}

func examineSandbox(_ context.Context, cfg *config.Config) []Item {
	const name = "sandbox"
	if cfg.Gates.Sandbox == "off" {
		return []Item{item(Warning, name, "off, so model-written code runs with your network and your files").fix(`set gates.sandbox to "on"`)}
	}
	if err := gate.Sandbox(); err != nil {
		return []Item{item(Warning, name, "%v", err).fix("until that is put right, a diff for an issue or an improvement is run only once you approve it")}
	}
	return []Item{item(OK, name, "tried: tools and temporary files work in it, and another process's environment and port are out of reach")}
}

// examineFiles tries a write and the watcher, both of which depend on the file system.
func examineFiles(ctx context.Context, cfg *config.Config) []Item {
	parent := os.TempDir()
	if !sameVolume(parent, cfg.Root) {
		parent = cfg.Root
	}
	dir, err := os.MkdirTemp(parent, ".mechanic-doctor-*.tmp")
	if err != nil {
		return []Item{item(Warning, "writes", "cannot be tried: %v", err).fix("let this user write in %s", parent)}
	}
	defer os.RemoveAll(dir)
	return []Item{tryWrite(dir), tryWatcher(ctx, dir)}
}

func sameVolume(a, b string) bool {
	var statA, statB syscall.Stat_t
	return syscall.Stat(a, &statA) == nil && syscall.Stat(b, &statB) == nil && statA.Dev == statB.Dev
}

func tryWrite(dir string) Item {
	const name = "writes"
	if err := tree.TryExchange(dir); err != nil {
		return item(Warning, name, "two files cannot be exchanged (%v), so a save in the instant of a write could be lost", err).
			fix("keep the project on a local disk, such as APFS or ext4")
	}
	return item(OK, name, "tried: two files were exchanged in one step")
}

func tryWatcher(ctx context.Context, dir string) Item {
	const name, file, patience = "watcher", "saved.js", 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	w, err := watchASave(ctx, dir, file)
	if err != nil {
		return item(Warning, name, "cannot be tried: %v", err).fix("see that files can be made in %s", filepath.Dir(dir))
	}
	for batch := range w.Changes() {
		switch {
		case !slices.Contains(batch.Paths, file):
		case w.Status().Watched == 0:
			return item(Warning, name, "the system has no watch to spare, so a save is noticed a second or two late").
				fix("raise fs.inotify.max_user_watches and max_user_instances on Linux, or ulimit -n on macOS")
		default:
			return item(OK, name, "tried: a save was noticed")
		}
	}
	return item(Warning, name, "a save raised no event in %s, so a save may take a minute to be noticed", patience).fix("keep the project on a local disk")
}

// watchASave makes a file, watches it, and saves it. It is named as a root so that no ignore rule hides it.
func watchASave(ctx context.Context, dir, file string) (*watch.Watcher, error) {
	if err := os.WriteFile(filepath.Join(dir, file), nil, 0o600); err != nil {
		return nil, err
	}
	w, err := watch.Start(ctx, watch.Options{Set: files.Set{Root: dir, Roots: []string{file}}})
	if err != nil {
		return nil, err
	}
	return w, os.WriteFile(filepath.Join(dir, file), []byte("\n"), 0o600)
}
