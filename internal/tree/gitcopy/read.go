package gitcopy

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mechanic/internal/text/diff"
	"mechanic/internal/tree/git"
)

// treeEntry is a file, link or submodule in a commit.
type treeEntry struct{ mode, id string }

func (e treeEntry) regular() bool { return strings.HasPrefix(e.mode, "100") }

// listing is a commit's entries, by their paths from the top of the repository.
type listing map[string]treeEntry

// list remembers a few commits, since a job reads many files from each.
func (t *Tree) list(ctx context.Context, commit string) (listing, error) {
	const hashLength, remembered = 40, 4
	t.listing.Lock()
	defer t.listing.Unlock()
	if known, ok := t.listings[commit]; ok {
		return known, nil
	}
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	entries, err := listTree(ctx, t.repo(), commit)
	if err != nil {
		return nil, err
	}
	if len(t.listings) == remembered {
		clear(t.listings)
	}
	if len(commit) >= hashLength && strings.Trim(commit, "0123456789abcdef") == "" { // only a hash always means the same commit
		t.listings[commit] = entries
	}
	return entries, nil
}

func listTree(ctx context.Context, repo git.Repo, commit string) (listing, error) {
	out, err := repo.Run(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	entries := listing{}
	for record := range strings.SplitSeq(out, "\x00") {
		if about, name, ok := strings.Cut(record, "\t"); ok {
			fields := strings.Fields(about)
			entries[name] = treeEntry{mode: fields[0], id: fields[2]}
		}
	}
	return entries, err
}

// fromTop turns a project's path into its repository's.
func (t *Tree) fromTop(name string) string { return path.Join(t.paths().prefix, name) }

// InProject turns a path from the top of the repository, as git and GitHub give it, into the project's.
func (t *Tree) InProject(name string) string {
	if inside, ok := strings.CutPrefix(name, t.paths().prefix); ok {
		return inside
	}
	outside, _ := filepath.Rel(t.paths().prefix, name) // both are relative
	return outside
}

// List returns the project's regular files at a commit, sorted.
func (t *Tree) List(ctx context.Context, commit string) ([]string, error) {
	blobs, err := t.Blobs(ctx, commit)
	var names []string
	for name := range blobs {
		if !strings.HasPrefix(name, "../") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

// Blobs returns the id of each regular file's content at a commit. The paths of
// those outside the project start with "../".
func (t *Tree) Blobs(ctx context.Context, commit string) (map[string]string, error) {
	entries, err := t.list(ctx, commit)
	blobs := make(map[string]string, len(entries))
	for name, e := range entries {
		if e.regular() {
			blobs[t.InProject(name)] = e.id
		}
	}
	return blobs, err
}

// Read returns a regular file at a commit, or nil if there is none.
func (t *Tree) Read(ctx context.Context, commit, name string) ([]byte, error) {
	entries, err := t.list(ctx, commit)
	if e := entries[t.fromTop(name)]; err == nil && e.regular() {
		return t.content(ctx, e)
	}
	return nil, err
}

func (t *Tree) content(ctx context.Context, e treeEntry) ([]byte, error) {
	if e == (treeEntry{}) {
		return nil, nil
	}
	return t.repo().Output(ctx, nil, "cat-file", "blob", e.id)
}

// Diff returns the files that differ between two commits, sorted. The paths of those
// outside the project start with "../". A changed link or submodule is an error,
// since no edit stands for it.
func (t *Tree) Diff(ctx context.Context, from, to string) ([]diff.File, error) {
	before, err := t.list(ctx, from)
	if err != nil {
		return nil, err
	}
	after, err := t.list(ctx, to)
	if err != nil {
		return nil, err
	}
	names, err := t.repo().Changed(ctx, from, to)
	if err != nil {
		return nil, err
	}
	var changes []diff.File
	for _, name := range names {
		f := diff.File{Path: t.InProject(name)}
		for content, e := range map[*[]byte]treeEntry{&f.Before: before[name], &f.After: after[name]} {
			if e != (treeEntry{}) && !e.regular() {
				return nil, fmt.Errorf("%s changed between %.7s and %.7s, and is a link or a submodule", f.Path, from, to)
			}
			if *content, err = t.content(ctx, e); err != nil {
				return nil, err
			}
		}
		changes = append(changes, f)
	}
	return changes, nil
}

// MergeBase returns the newest commit that a and b both descend from.
func (t *Tree) MergeBase(ctx context.Context, a, b string) (string, error) {
	return t.run(ctx, "merge-base", "--end-of-options", a, b)
}

// Logged is a commit as the log shows it.
type Logged struct{ Commit, Message string }

// LastLine is where a message has its trailer.
func (l Logged) LastLine() string { return l.Message[strings.LastIndexByte(l.Message, '\n')+1:] }

// Log returns the commits that to has and from lacks, oldest first.
func (t *Tree) Log(ctx context.Context, from, to string) ([]Logged, error) {
	out, err := t.run(ctx, "log", "--reverse", "-z", "--format=%H%n%B", "--end-of-options", from+".."+to, "--")
	var log []Logged
	for record := range strings.SplitSeq(out, "\x00") {
		if commit, message, ok := strings.Cut(record, "\n"); ok {
			log = append(log, Logged{commit, strings.TrimSpace(message)})
		}
	}
	return log, err
}
