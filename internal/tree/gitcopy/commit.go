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
	settings, err := t.settings(ctx)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "mechanic-index")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	repo := t.repo(append(settings.env(), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))...)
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
	message = strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n"
	commit, err := repo.Output(ctx, strings.NewReader(message), "commit-tree", "-p", parent, tree)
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
