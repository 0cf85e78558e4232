package gitcopy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/diff"
)

// ErrConflict means that a change was made from lines that its parent no longer has.
var ErrConflict = errors.New("the same lines have changed since the edit was made")

// Commit returns a new commit on parent that holds the changes and nothing else. It is
// made from their bytes and not from the tree, which need not be held. A change made
// from another version of a file is merged. Only SetBranch makes the commit last.
func (t *Tree) Commit(ctx context.Context, parent, message string, changes []diff.File) (string, error) {
	records, err := t.stage(ctx, parent, changes)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "mechanic-index")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	repo := t.repo("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	if _, err := repo.Run(ctx, "read-tree", "--end-of-options", parent); err != nil {
		return "", err
	}
	if _, err := repo.Output(ctx, strings.NewReader(records), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	tree, err := repo.Run(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return t.commitTree(ctx, tree, message, parent)
}

// commitTree makes a commit in the user's name.
func (t *Tree) commitTree(ctx context.Context, tree, message string, parents ...string) (string, error) {
	settings, err := t.settings(ctx)
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	message = strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n"
	commit, err := t.repo(settings.env()...).Output(ctx, strings.NewReader(message), args...)
	return strings.TrimSpace(string(commit)), err
}

// stage stores the changes' contents, and returns them as records for git's index.
func (t *Tree) stage(ctx context.Context, parent string, changes []diff.File) (string, error) {
	entries, err := t.list(ctx, parent)
	if err != nil {
		return "", err
	}
	var records strings.Builder
	staged := listing{} // a file may be changed twice
	for _, f := range changes {
		name := t.fromTop(f.Path)
		if !filepath.IsLocal(f.Path) || !entries.canHold(name) {
			return "", fmt.Errorf("commit %s: it is not a regular file of the project", f.Path)
		}
		old, again := staged[name]
		if !again {
			old = entries[name]
		}
		if staged[name], err = t.store(ctx, old, f); err != nil {
			return "", fmt.Errorf("commit %s: %w", f.Path, err)
		}
		// Mode 0 removes a path.
		fmt.Fprintf(&records, "%s %s\t%s\x00", cmp.Or(staged[name].mode, "0"), cmp.Or(staged[name].id, old.id), name)
	}
	return records.String(), nil
}

// canHold reports whether a file can be put at name. Git would silently replace a
// folder or a link on the way there, and silently leave out a path through ".git".
func (l listing) canHold(name string) bool {
	if l.hasFolder(name) {
		return false
	}
	for at := name; at != "."; at = path.Dir(at) {
		if e, taken := l[at]; taken && (at != name || !e.regular()) || strings.EqualFold(path.Base(at), ".git") {
			return false
		}
	}
	return true
}

func (l listing) hasFolder(dir string) bool {
	dir += "/"
	for name := range l {
		if strings.HasPrefix(name, dir) {
			return true
		}
	}
	return false
}

func (t *Tree) store(ctx context.Context, old treeEntry, f diff.File) (treeEntry, error) {
	now, err := t.content(ctx, old)
	if err != nil {
		return treeEntry{}, err
	}
	content, ok := f.After, diff.Same(now, f.Before) || diff.Same(now, f.After)
	if !ok && now != nil && f.Before != nil && f.After != nil {
		content, ok = diff.Merge(f.Before, now, f.After)
	}
	if !ok || now == nil && content == nil {
		return treeEntry{}, ErrConflict
	} else if f.After == nil {
		return treeEntry{}, nil
	}
	id, err := t.repo().Output(ctx, bytes.NewReader(content), "hash-object", "-w", "--stdin")
	return treeEntry{mode: cmp.Or(old.mode, "100644"), id: strings.TrimSpace(string(id))}, err
}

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
	return fmt.Sprintf("git fetch %s %s:%[2]s", shell.Quoted(t.path("git")), branch)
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
// pushed. The caller is the project's only writer, and uses the Tree no more.
func (t *Tree) Discard(ctx context.Context) (bool, error) {
	if t.exists() {
		if unpushed, err := t.run(ctx, "for-each-ref", "--count=1", heads); unpushed != "" || err != nil {
			return false, err
		}
	}
	// It is moved aside first, so that a kill cannot leave half a repository in its place.
	dir, aside := t.path(""), t.path("")+".discarded"
	if err := cmp.Or(t.remove(aside), os.Rename(dir, aside)); err != nil {
		return false, err
	}
	return true, t.remove(aside)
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
