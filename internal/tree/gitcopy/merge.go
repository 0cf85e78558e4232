package gitcopy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mechanic/internal/shell"
	"mechanic/internal/text/diff"
)

// Merge is one commit merged into another, with its conflicts still to be resolved.
type Merge struct {
	// Draft has both as its parents. Its files have git's conflict markers, with the common ancestor's lines.
	Draft     string   `json:"draft"`
	Conflicts []string `json:"conflicts,omitempty"`
	// Unmarked are the Conflicts that no markers can stand for, such as a file that one side deleted.
	Unmarked []string `json:"unmarked,omitempty"`
}

// ErrOldGit means that git cannot merge without a work tree.
var ErrOldGit = errors.New("merging needs git 2.38 or later")

// Merge merges theirs into ours. It needs no files, so the tree need not be held.
// The draft is on no branch, so git may discard it after two weeks.
func (t *Tree) Merge(ctx context.Context, ours, theirs string) (m Merge, err error) {
	const conflicted, badUsage = 1, 129
	if err := t.open(ctx); err != nil {
		return m, err
	}
	var out strings.Builder
	result, err := shell.Run(ctx, shell.Command{
		Args: []string{"git", "-c", "merge.conflictStyle=diff3", "merge-tree", "--write-tree", "-z", "--name-only", label(ours), label(theirs)},
		Dir:  t.paths().dir, Env: append(os.Environ(), t.repo().Env...), Stdout: &out,
	})
	switch {
	case result.Status == badUsage || strings.Contains(result.Output, "--write-tree"):
		return m, ErrOldGit
	case err != nil && (result.Status != conflicted || out.Len() == 0):
		return m, fmt.Errorf("git merge-tree: %w: %s", err, strings.TrimSpace(result.Output))
	}
	// The tree and the conflicted files come first, and then messages.
	listed, _, _ := strings.Cut(out.String(), "\x00\x00")
	fields := strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00")
	if m.Draft, err = t.commitTree(ctx, fields[0], "Draft of a merge", ours, theirs); err != nil {
		return m, err
	}
	for _, name := range fields[1:] {
		name = t.InProject(name)
		content, err := t.Read(ctx, m.Draft, name)
		if err != nil {
			return m, err
		}
		m.Conflicts = append(m.Conflicts, name)
		if len(ConflictsIn(content)) == 0 {
			m.Unmarked = append(m.Unmarked, name)
		}
	}
	return m, nil
}

// label shortens a commit for the markers, which a model has to copy.
func label(commit string) string { return fmt.Sprintf("%.12s", commit) }

// CommitMerge returns the merge commit, with the changes that resolve the draft's conflicts.
func (t *Tree) CommitMerge(ctx context.Context, m Merge, message string, changes []diff.File) (string, error) {
	resolved, err := t.Commit(ctx, m.Draft, message, changes)
	if err != nil {
		return "", err
	}
	return t.commitTree(ctx, resolved+"^{tree}", message, m.Draft+"^1", m.Draft+"^2")
}

// Conflict is the lines from one conflict marker to its closing one, counted from 0. To is not among them.
type Conflict struct{ From, To int }

// ConflictsIn finds the marked conflicts in a file.
func ConflictsIn(content []byte) (conflicts []Conflict) {
	from := -1
	for i, line := range diff.Shown(content) {
		if strings.HasPrefix(line, "<<<<<<< ") {
			from = i
		} else if strings.HasPrefix(line, ">>>>>>> ") && from >= 0 {
			conflicts, from = append(conflicts, Conflict{from, i + 1}), -1
		}
	}
	return conflicts
}

// IsConflictMarker reports whether a line could be one of git's conflict markers.
func IsConflictMarker(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	return slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, word)
}
