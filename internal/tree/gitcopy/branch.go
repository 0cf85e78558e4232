package gitcopy

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
)

// The copy's own branches hold work that origin lacks, so they are never deleted automatically.
// Refs fetched from origin can be fetched again, so only the newest are kept.
const (
	heads          = "refs/heads/"
	remoteRefs     = "refs/remotes/origin/"
	remoteRefsKept = 20
)

// Branch returns the commit that one of the copy's own branches is at, or "" if there is no such branch.
func (t *Tree) Branch(ctx context.Context, name string) (string, error) {
	out, err := t.run(ctx, "for-each-ref", "--format=%(objectname)%09%(refname)", heads+name)
	return lookup(out, heads+name), err
}

// SetBranch puts one of the copy's own branches at a commit.
func (t *Tree) SetBranch(ctx context.Context, name, commit string) error {
	_, err := t.run(ctx, "update-ref", "--end-of-options", heads+name, commit)
	return err
}

// DropBranch removes one of the copy's own branches, if it is there.
func (t *Tree) DropBranch(ctx context.Context, name string) error {
	_, err := t.run(ctx, "update-ref", "-d", "--end-of-options", heads+name)
	return err
}

// FetchCommand is what a person runs in their checkout to get one of the copy's own branches.
func (t *Tree) FetchCommand(branch string) string {
	return fmt.Sprintf("git fetch '%s' %s:%[2]s", strings.ReplaceAll(t.path("git"), "'", `'\''`), branch)
}

// markPushed records that origin has a branch, and deletes the copy's own branch of that name.
func (t *Tree) markPushed(ctx context.Context, name, commit string) error {
	if _, err := t.run(ctx, "update-ref", "--end-of-options", remoteRefs+name, commit); err != nil {
		return err
	}
	t.pruneRemoteRefs(ctx, remoteRefs+name)
	return t.DropBranch(ctx, name)
}

// pruneRemoteRefs deletes the oldest refs fetched from origin, except spared. Git's gc then frees their objects.
func (t *Tree) pruneRemoteRefs(ctx context.Context, spared string) {
	out, _ := t.run(ctx, "for-each-ref", "--sort=-committerdate", "--format=%(refname)", remoteRefs)
	refs := strings.Fields(out)
	for _, ref := range refs[min(len(refs), remoteRefsKept):] {
		if ref != spared {
			_, _ = t.run(ctx, "update-ref", "-d", ref) // a failure is retried by the next prune
		}
	}
}

// Discard deletes the copy and reports true, unless it has a branch that was not
// markPushed. The caller is the project's only writer, and uses the Tree no more.
func (t *Tree) Discard(ctx context.Context) (bool, error) {
	if t.exists() {
		if unpushed, err := t.run(ctx, "for-each-ref", "--count=1", heads); unpushed != "" || err != nil {
			return false, err
		}
	}
	// It is moved aside first, so that a kill cannot leave half a repository in its place.
	dir, aside := t.path(""), t.path("")+".discarded"
	if err := cmp.Or(remove(aside), os.Rename(dir, aside)); err != nil {
		return false, err
	}
	return true, remove(aside)
}

// lookup finds a ref in lines of "value<tab>ref". Git matches patterns, so others may be there.
func lookup(lines, ref string) string {
	for line := range strings.SplitSeq(lines, "\n") {
		if value, ok := strings.CutSuffix(line, "\t"+ref); ok {
			return value
		}
	}
	return ""
}
