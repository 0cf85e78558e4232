// Package gitcopy is the copy in which work on a branch happens. It is a repository
// of its own under the state folder, so the user's checkout is only ever read. Its
// git folder lies beside the files and not among them, because the code that runs
// there is a model's, and git obeys what it finds in its folder. The .git among
// the files is a stand-in for builds to read.
//
// Paths are relative to the project, which may be a subfolder of its repository.
package gitcopy

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mechanic/internal/config"
	"mechanic/internal/text/pathname"
	"mechanic/internal/tree"
	"mechanic/internal/tree/files"
	"mechanic/internal/tree/git"
)

// Tree is one project's copy. It is safe for concurrent use.
type Tree struct {
	cfg   *config.Config
	paths func() paths
	lock  tree.Lock

	opening sync.Mutex
	opened  bool
	remote  sync.Mutex // two fetches would fight over one ref

	listing  sync.Mutex
	listings map[string]listing
}

// paths are the folders that a copy deals with, with their links resolved.
type paths struct {
	checkout string // the top of the user's work tree
	prefix   string // from there to the project: "" or "apps/web/"
	dir      string // holds everything that is the copy's
}

// New names a project's copy, which is made on first use.
func New(cfg *config.Config) *Tree {
	t := &Tree{cfg: cfg, lock: tree.NewLock(), listings: map[string]listing{}}
	t.paths = sync.OnceValue(func() paths {
		dir := filepath.Join(cfg.StateDir, "copy")
		_ = os.MkdirAll(dir, 0o700) // open says what is wrong, here or with the repository
		p := paths{checkout: cfg.Root, dir: pathname.Real(dir)}
		if out, err := git.Open(cfg.Root).Run(context.Background(), "rev-parse", "--show-toplevel", "--show-prefix"); err == nil {
			p.checkout, p.prefix, _ = strings.Cut(out, "\n")
		}
		return p
	})
	return t
}

// Root is the project's folder in the copy.
func (t *Tree) Root() string { return filepath.Join(t.Top(), t.paths().prefix) }

// Top is the repository's folder in the copy.
func (t *Tree) Top() string { return t.path("tree") }

// Checkout is the top of the user's own work tree.
func (t *Tree) Checkout() string { return t.paths().checkout }

func (t *Tree) path(name string) string { return filepath.Join(t.paths().dir, name) }

// repo is the copy's repository. It ignores the user's git config, so that no file
// in the tree can trigger their hooks, filters or monitor.
func (t *Tree) repo(env ...string) git.Repo {
	return git.Repo{Dir: t.paths().dir, Env: append([]string{
		"GIT_DIR=" + t.path("git"), "GIT_INDEX_FILE=" + t.path("index"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS=",
	}, env...)}
}

// verbatim keeps each file the same as its blob, so that an edit made on disk can be committed as it is.
const verbatim = "* -text -eol -filter -ident -working-tree-encoding\n"

// attributes is written last, so its presence shows that the repository is complete.
const attributes = "git/info/attributes"

func (t *Tree) exists() bool {
	_, err := os.Stat(t.path(attributes))
	return err == nil
}

// open makes the repository if need be, and tidies up after a kill.
func (t *Tree) open(ctx context.Context) error {
	t.opening.Lock()
	defer t.opening.Unlock()
	if t.opened {
		return nil
	}
	if !t.exists() {
		format, err := git.Open(t.cfg.Root).Run(ctx, "rev-parse", "--show-object-format")
		if err != nil {
			return fmt.Errorf("work on a branch needs a git repository, and %s is in none: %w", t.cfg.Root, err)
		}
		if _, err := t.repo().Run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(t.path(attributes)), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(t.path(attributes), []byte(verbatim), 0o600); err != nil {
			return err
		}
	}
	locks, err := files.Glob(t.path("git"), []string{"*.lock", "refs/**/*.lock"})
	for _, lock := range locks {
		os.Remove(filepath.Join(t.path("git"), lock))
	}
	t.opened = err == nil
	return err
}

// run runs git in the copy's repository.
func (t *Tree) run(ctx context.Context, args ...string) (string, error) {
	if err := t.open(ctx); err != nil {
		return "", err
	}
	return t.repo().Run(ctx, args...)
}

// inheritedSettings are the prefixes of the user's git settings that say who they are and how
// they reach origin. Any other could run a hook or a filter, or force a push.
var inheritedSettings = []string{
	"user.", "author.", "committer.", "credential.", "url.", "http.", "ssh.", "protocol.",
	"core.sshcommand", "core.askpass", "core.gitproxy",
	originURL, "remote.origin.pushurl", "remote.origin.proxy", "remote.origin.uploadpack", "remote.origin.receivepack",
}

const originURL = "remote.origin.url"

type (
	setting  struct{ key, value string }
	settings []setting
)

// settings are read where the user works, so that conditional includes apply, and
// read each time, so that no credential is ever stored in the copy.
func (t *Tree) settings(ctx context.Context) (settings, error) {
	out, err := git.Open(t.cfg.Root).Run(ctx, "config", "--list", "-z")
	found := settings{{"user.name", "mechanic"}, {"user.email", "mechanic@localhost"}, {"gc.autoDetach", "false"}}
	for record := range strings.SplitSeq(out, "\x00") {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		if slices.ContainsFunc(inheritedSettings, func(start string) bool { return strings.HasPrefix(key, start) }) {
			found = append(found, setting{key, value})
		}
	}
	return found, err
}

func (s settings) env() []string {
	env := []string{fmt.Sprint("GIT_CONFIG_COUNT=", len(s))}
	for i, one := range s {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, one.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, one.value))
	}
	return env
}

// HasRemote reports whether the project has an origin.
func (t *Tree) HasRemote(ctx context.Context) bool {
	s, _ := t.settings(ctx) // a broken config shows in whatever is done next
	return slices.ContainsFunc(s, func(one setting) bool { return one.key == originURL })
}
