// Package git runs the git program. Nothing here touches the user's index, branch or stash.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Repo is a folder that may lie in a repository. Paths are relative to that folder.
type Repo struct {
	Dir string
	Env []string // added to mechanic's environment
}

// Open names the repository around dir. Whether there is one shows on first use.
func Open(dir string) Repo { return Repo{Dir: dir} }

// Output runs git with stdin, which may be nil, and returns what it printed.
func (r Repo) Output(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	// A clone can hold a folder that looks like a bare repository, with settings that name commands.
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false"}, args)...)
	cmd.Dir, cmd.Stdin = r.Dir, stdin
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1", "LC_ALL=C")
	cmd.Env = append(cmd.Env, r.Env...)
	stdout, stderr := bytes.NewBuffer([]byte{}), new(bytes.Buffer)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return stdout.Bytes(), nil
}

// Run runs git and returns its output without the final newline.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	out, err := r.Output(ctx, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Resolve returns the commit that rev names.
func (r Repo) Resolve(ctx context.Context, rev string) (string, error) {
	return r.Run(ctx, "rev-parse", "--verify", "--end-of-options", rev+"^{commit}")
}

// Show returns a file as it is at rev, or in the index if rev is empty.
func (r Repo) Show(ctx context.Context, rev, path string) ([]byte, error) {
	return r.Output(ctx, nil, "cat-file", "blob", "--end-of-options", rev+":./"+path)
}

// CheckedOut returns a file of a commit as a checkout would write it, with its line endings and filters.
func (r Repo) CheckedOut(ctx context.Context, commit, path string) ([]byte, error) {
	return r.Output(ctx, nil, "cat-file", "--filters", "--end-of-options", commit+":./"+path)
}

// Head returns the commit that is checked out, and its branch unless HEAD is detached.
func (r Repo) Head(ctx context.Context) (branch, commit string, err error) {
	out, err := r.Run(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
	commit, rest, _ := strings.Cut(out, "\n")
	if ref, found := strings.CutPrefix(rest, "refs/heads/"); found {
		branch, _, _ = strings.Cut(ref, "\n")
	}
	return branch, commit, err
}

// HasBranch reports whether there is a local branch of that name.
func (r Repo) HasBranch(ctx context.Context, name string) bool {
	_, err := r.Run(ctx, "show-ref", "--verify", "--quiet", "refs/heads/"+name)
	return err == nil
}

// Descends reports whether commit is in the history of what is checked out.
func (r Repo) Descends(ctx context.Context, commit string) bool {
	_, err := r.Run(ctx, "merge-base", "--is-ancestor", commit, "HEAD")
	return err == nil
}

// Changed lists the files that differ between two commits.
func (r Repo) Changed(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.Run(ctx, "diff-tree", "-r", "--name-only", "--relative", "-z", "--end-of-options", from, to)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// Origin returns the address of the remote of that name, which may hold a credential, or "" if there is none.
func (r Repo) Origin(ctx context.Context) string {
	address, _ := r.Run(ctx, "config", "--get", "remote.origin.url")
	return address
}

// GitDir returns the repository's own folder.
func (r Repo) GitDir(ctx context.Context) (string, error) {
	return r.Run(ctx, "rev-parse", "--absolute-git-dir")
}

// Busy names the merge, rebase or the like that is under way in a GitDir, or returns "".
func Busy(dir string) string {
	for _, sign := range []struct{ file, name string }{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Stat(filepath.Join(dir, sign.file)); err == nil {
			return sign.name
		}
	}
	return ""
}

// Redact drops the parts of URLs in text that can hold a credential.
func Redact(text string) string {
	return regexp.MustCompile(`(://)(?:\S*@)?([^\s?']*)(?:\?[^\s']*)?`).ReplaceAllString(text, "$1$2")
}

// MergeBase returns the commit at which HEAD left the default branch, or else HEAD. Outside git it returns "".
func (r Repo) MergeBase(ctx context.Context) string {
	for _, branch := range []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master", "HEAD"} {
		if commit, err := r.Run(ctx, "merge-base", "HEAD", branch); err == nil {
			return commit
		}
	}
	return ""
}

// ChangedSince lists the files on disk that differ from a commit, new and deleted ones included.
// git diff may write to the index, and diff-index goes by times unless it has to count lines.
func (r Repo) ChangedSince(ctx context.Context, commit string) ([]string, error) {
	tracked, err := r.Run(ctx, "diff-index", "--numstat", "--relative", "-z", "--end-of-options", commit, "--")
	if err != nil {
		return nil, err
	}
	tracked = regexp.MustCompile(`(^|\x00)[-\d]+\t[-\d]+\t`).ReplaceAllString(tracked, "$1")
	untracked, err := r.Run(ctx, "ls-files", "--others", "--exclude-standard", "-z", "--exclude=node_modules")
	return strings.FieldsFunc(tracked+untracked, func(c rune) bool { return c == 0 }), err
}
