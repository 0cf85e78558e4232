package gitcopy

import (
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const dotGit = ".git"

// History lists the folders that git reads when it is run among the files. Nothing that is not trusted may write to them.
func (t *Tree) History() []string {
	standIn := filepath.Join(t.Top(), dotGit)
	if _, err := os.Lstat(standIn); err != nil {
		return nil
	}
	return []string{standIn, t.path("git/objects")}
}

// showHistory writes a .git among the files, for a build or a test that asks git. It has the commit and the tags,
// and borrows their objects. It has no remote, and nothing that is done to it reaches the copy's own repository.
func (t *Tree) showHistory(ctx context.Context, commit string, files layout, setup Setup) error {
	head, err := t.repo().Resolve(ctx, commit)
	if err != nil {
		return err
	}
	tags, err := t.repo().Output(ctx, nil, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
	if err != nil {
		return err
	}
	contents := map[string]string{
		"HEAD": head + "\n", "packed-refs": string(tags), "objects/info/alternates": t.path("git/objects") + "\n",
		"config": "[core]\n\trepositoryformatversion = 0\n", "info/attributes": verbatim, "info/exclude": setup.excludes(),
	}
	if len(head) == 2*sha256.Size {
		contents["config"] = "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n"
	}
	contents["config"] += t.skipFilled(ctx, head, files)
	for name, source := range map[string]string{"index": "index", "shallow": "git/shallow"} {
		if content, err := os.ReadFile(t.path(source)); err == nil { // only a shallow history has the second
			contents[name] = string(content)
		}
	}
	standIn := filepath.Join(t.Top(), dotGit)
	for _, dir := range []string{"refs", "info", "objects/info"} {
		if err := os.MkdirAll(filepath.Join(standIn, dir), 0o755); err != nil {
			return err
		}
	}
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(standIn, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// excludes keeps what setup left out of `git status`.
func (s Setup) excludes() string {
	var patterns strings.Builder
	special := regexp.MustCompile(`[*?\[\\ ]`)
	for _, name := range slices.Concat(s.Dependencies, s.Made) {
		patterns.WriteString("/" + special.ReplaceAllString(name, `\$0`) + "\n")
	}
	return patterns.String()
}
